import WhistleStorage
import WhistleSystem

/// Remembers which import added each whistle and what has happened to it since, for an undo. It also remembers what
/// people imported and then deleted, so that importing the folder again does not bring it back.
struct ImportMemory {
    private enum Use: String, SQLConvertible { case edited, published, answered }

    let context: Context

    private var transaction: any Transaction { context.transaction }

    /// Makes a new whistle part of this occasion's import.
    func enrol(_ whistle: Int, source: String) throws {
        let find: SQL =
            "SELECT seq FROM import_run WHERE owner = \(context.access.caller) AND occasion = \(context.occasion)"
        let run: Int =
            try transaction.value(find)
            ?? transaction.insertNumbered(
                into: "import_run",
                [
                    "id": PastImport.ID(), "owner": context.access.author(), "occasion": context.occasion,
                    "source": source, "created_at": context.now,
                ])
        try transaction.execute("UPDATE whistle SET import_run = \(run) WHERE seq = \(whistle)")
    }

    func follow(_ events: [Event]) throws {
        var added: Set<Int> = []
        var uses: [Int: Use] = [:]
        for event in events {
            switch event {
            case .whistle(let seq, .added): added.insert(seq)
            case .whistle(let seq, .moved(from: .private, _)), .whistle(let seq, .shared): uses[seq] = .published
            case .whistle(let seq, .edited): uses[seq] = .edited
            case .whistle(_, .deleted(let whistle)): try rememberDeletion(of: whistle)
            case .suggestion(_, let seq, .backed), .suggestion(_, let seq, .judged): uses[seq] = .answered
            case .message(let seq, .added):
                let find: SQL = "SELECT whistle, clip FROM message WHERE seq = \(seq) AND channel IS NULL"
                guard let comment: Row = try transaction.rows(find).first else { continue }
                uses[try comment["whistle"]] = .answered
                if let clip: Int = try comment["clip"] { uses[clip] = .published }
            case .whistle, .suggestion, .message, .channel, .person, .notice: break
            }
        }
        // What came with a whistle, such as a sheet's answer, is part of its import.
        for (seq, use) in uses where !added.contains(seq) {
            try transaction.execute(
                "UPDATE whistle SET since_import = \(use) WHERE seq = \(seq) AND import_run IS NOT NULL")
        }
    }

    /// An import goes with its last whistle.
    private func rememberDeletion(of whistle: Event.DeletedWhistle) throws {
        if whistle.staysOutOfImports {
            try transaction.execute(
                """
                INSERT INTO deleted_import (owner, hash)
                SELECT seq, \(whistle.asset) FROM person WHERE seq = \(whistle.owner) ON CONFLICT DO NOTHING
                """)
        }
        guard let run: Int = whistle.importRun else { return }
        try transaction.execute(
            "DELETE FROM import_run WHERE seq = \(run) AND NOT EXISTS (SELECT 1 FROM whistle WHERE import_run = \(run))"
        )
    }

    func wasDeleted(_ asset: AssetID) throws -> Bool {
        try transaction.exists(
            "SELECT 1 FROM deleted_import WHERE owner = \(context.access.caller) AND hash = \(asset)")
    }

    func forget(_ asset: AssetID) throws {
        try transaction.execute("DELETE FROM deleted_import WHERE owner = \(context.access.caller) AND hash = \(asset)")
    }
}

extension Context {
    var imports: ImportMemory { ImportMemory(context: self) }
}
