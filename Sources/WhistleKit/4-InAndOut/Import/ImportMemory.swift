/// Remembers which import added each whistle and what has happened to it since, for an undo. It also remembers what
/// people imported and then deleted, so that importing the folder again does not bring it back.
struct ImportMemory {
    private enum Use: String, SQLConvertible { case edited, published, answered }

    let context: Context

    private var transaction: any Transaction { context.transaction }

    /// Makes a new whistle part of this occasion's import.
    func enrol(_ whistle: Int, source: String) throws {
        try transaction.execute("UPDATE whistle SET import_run = \(begin(from: source)) WHERE seq = \(whistle)")
    }

    /// Returns this occasion's import, which is made if it is new.
    @discardableResult
    func begin(from source: String) throws -> Int {
        let find: SQL =
            "SELECT seq FROM import_run WHERE owner = \(context.access.caller) AND occasion = \(context.occasion)"
        return try transaction.value(find)
            ?? transaction.insertNumbered(
                into: "import_run",
                [
                    "id": PastImport.ID(), "owner": context.access.author(), "occasion": context.occasion,
                    "source": source, "created_at": context.now,
                ])

    }

    func follow(_ events: [Event]) throws {
        var added: Set<Int> = []
        var uses: [Int: Use] = [:]
        var owners: Set<Int> = []
        for event in events {
            switch event {
            case .whistle(let seq, .added): added.insert(seq)
            case .whistle(let seq, .moved(from: .private, _)), .whistle(let seq, .shared): uses[seq] = .published
            case .whistle(let seq, .edited): uses[seq] = .edited
            case .whistle(_, .deleted(let whistle)):
                try rememberDeletion(of: whistle)
                owners.insert(whistle.owner)
            case .suggestion(_, let seq, .backed), .suggestion(_, let seq, .judged): uses[seq] = .answered
            case .message(let seq, .added):
                let find: SQL = "SELECT whistle, clip FROM message WHERE seq = \(seq) AND channel IS NULL"
                guard let comment: Row = try transaction.rows(find).first else { continue }
                uses[try comment["whistle"]] = .answered
                if let clip: Int = try comment["clip"] { uses[clip] = .published }
            case .whistle, .suggestion, .message, .channel, .person, .notice: break
            }
        }
        try owners.forEach(dropFinished)
        // What came with a whistle, such as a sheet's answer, is part of its import.
        for (seq, use) in uses where !added.contains(seq) {
            try transaction.execute(
                "UPDATE whistle SET since_import = \(use) WHERE seq = \(seq) AND import_run IS NOT NULL")
        }
    }

    /// Of an import `r`: the steps by which its sheet changed whistles that were there before it.
    static let sheetSteps: SQL = """
        FROM edit e JOIN edit_step x ON x.edit = e.seq
        WHERE e.owner = r.owner AND e.occasion = r.occasion AND e.is_undone = 0 AND x.changed <> ''
        """

    /// An import goes once there is nothing left of it to undo.
    func dropFinished(of owner: Int) throws {
        try transaction.execute(
            """
            DELETE FROM import_run WHERE seq IN (SELECT seq FROM import_run r WHERE owner = \(owner)
            AND NOT EXISTS (SELECT 1 FROM whistle WHERE import_run = r.seq) AND NOT EXISTS (SELECT 1 \(Self.sheetSteps)))
            """)
    }

    private func rememberDeletion(of whistle: Event.DeletedWhistle) throws {
        for hash in whistle.leftOutOfImports {
            try transaction.execute(
                """
                INSERT INTO deleted_import (owner, hash)
                SELECT seq, \(hash) FROM person WHERE seq = \(whistle.owner) ON CONFLICT DO NOTHING
                """)
        }

    }

    /// By the hash of a file, or of its sound.
    func wasDeleted(_ hash: String) throws -> Bool {
        try transaction.exists(
            "SELECT 1 FROM deleted_import WHERE owner = \(context.access.caller) AND hash = \(hash)")
    }

    func forget(_ asset: AssetID) throws {
        let sound: SQL = "SELECT sound FROM asset WHERE hash = \(asset)"
        try transaction.execute(
            "DELETE FROM deleted_import WHERE owner = \(context.access.caller) AND hash IN (\(asset), (\(sound)))")
    }
}

extension Context {
    var imports: ImportMemory { ImportMemory(context: self) }
}
