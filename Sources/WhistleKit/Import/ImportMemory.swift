/// Remembers what people imported and then deleted, so that importing the folder again does not bring it back.
struct ImportMemory {
    let context: Context

    func rememberDeletion(of whistle: StoredWhistle) throws {
        try context.transaction.execute(
            """
            INSERT INTO deleted_import (owner, hash)
            SELECT owner, asset FROM whistle WHERE seq = \(whistle.seq) AND import_path IS NOT NULL ON CONFLICT DO NOTHING
            """)
    }

    func wasDeleted(_ asset: AssetID) throws -> Bool {
        try context.transaction.exists(
            "SELECT 1 FROM deleted_import WHERE owner = \(context.access.caller) AND hash = \(asset)")
    }

    func forget(_ asset: AssetID) throws {
        try context.transaction.execute(
            "DELETE FROM deleted_import WHERE owner = \(context.access.caller) AND hash = \(asset)")
    }
}
