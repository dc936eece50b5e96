import WhistleStorage
import WhistleSystem

/// Remembers which import added each whistle and what has happened to it since, for an undo. It also remembers what
/// people imported and then deleted, so that importing the folder again does not bring it back.
struct ImportMemory {
    enum Event: String, SQLConvertible { case edited, published, answered }

    let context: Context

    private var transaction: any Transaction { context.transaction }

    /// Makes the whistle, as it now stands, part of this occasion's import.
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
        try transaction.execute("UPDATE whistle SET import_run = \(run), since_import = NULL WHERE seq = \(whistle)")
    }

    func note(_ event: Event, on whistle: Int) throws {
        try transaction.execute(
            "UPDATE whistle SET since_import = \(event) WHERE seq = \(whistle) AND import_run IS NOT NULL")
    }

    /// One of the caller's.
    func run(_ id: PastImport.ID) throws -> Int {
        try context.access.requireAccount()
        guard
            let run: Int = try transaction.value(
                "SELECT seq FROM import_run WHERE id = \(id) AND owner = \(context.access.caller)")
        else { throw Problem.noImport(id.rawValue) }
        return run
    }

    /// Call just before the row goes. An import goes with its last whistle.
    func rememberDeletion(of whistle: StoredWhistle) throws {
        try transaction.execute(
            """
            INSERT INTO deleted_import (owner, hash)
            SELECT owner, asset FROM whistle WHERE seq = \(whistle.seq) AND import_path IS NOT NULL ON CONFLICT DO NOTHING
            """)
        guard let run: Int = try transaction.value("SELECT import_run FROM whistle WHERE seq = \(whistle.seq)") else {
            return
        }
        try transaction.execute("UPDATE whistle SET import_run = NULL WHERE seq = \(whistle.seq)")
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

extension Problem {
    package static func noImport(_ typed: String) -> Problem {
        Problem(.notFound, "You have no import '\(typed)'.", hint: "`whistle imports` lists them.")
    }
}
