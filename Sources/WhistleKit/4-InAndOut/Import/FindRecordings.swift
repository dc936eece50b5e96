/// Says which files the caller already has, by their SHA-256, so that they need not be sent again.
/// It says nothing of anyone else's.
package struct FindRecordings: Request {
    package struct Found: Codable, Hashable, Sendable {
        /// The caller's first whistle with these bytes, or else the one whose file became these when it was retagged.
        package let whistle: Whistle.ID?
        /// Whether the library's copy of that whistle needs mending.
        package let isDamaged: Bool
        /// Whether the caller imported it before and then deleted it.
        package let wasDeleted: Bool
        /// Where that whistle's file was last seen; nil if it was not imported.
        var file: MemoFile?
    }

    /// In the order asked.
    package typealias Response = [Found]
    package let hashes: [String]

    package init(hashes: [String]) { self.hashes = hashes }
}

/// The file that a whistle was imported from, as an import last saw it.
struct MemoFile: Codable, Hashable, Sendable {
    let whistle: Whistle.ID
    let folder: String
    let path: String
    let hash: String

    static let columns: SQL = "w.id, w.import_folder, w.import_path, coalesce(w.file_hash, w.asset) AS hash"

    init?(_ row: Row) throws {
        guard let folder: String = try row["import_folder"], let path: String = try row["import_path"] else {
            return nil
        }
        self.folder = folder
        self.path = path
        whistle = try row["id"]
        hash = try row["hash"]
    }
}

extension FindRecordings: ReadOperation {
    func run(in context: Context) throws -> [Found] {
        try context.access.requireAccount()
        try context.limits.checkPage(hashes.count, of: "A search for recordings")
        return try hashes.map { try FindRecordings.find(AssetID(typed: $0), in: context) }
    }

    static func find(_ id: AssetID, in context: Context) throws -> Found {
        func first(_ condition: SQL) throws -> Row? {
            try context.transaction.rows(
                "SELECT \(MemoFile.columns) FROM whistle w WHERE \(condition) AND \(context.access.owns) ORDER BY w.seq LIMIT 1"
            ).first
        }
        let original: Row? = try first("w.asset = \(id)")
        let own: Row? = try original ?? first("w.file_hash = \(id)")
        return try Found(
            whistle: own?["id"], isDamaged: original != nil && context.assets.isMarkedDamaged(id),
            wasDeleted: own == nil && context.imports.wasDeleted(id.rawValue), file: own.flatMap(MemoFile.init))
    }
}

extension AssetID {
    init(typed hash: String) throws {
        guard let id: AssetID = AssetID(rawValue: hash.lowercased()) else {
            throw Problem(.invalidInput, "'\(hash.prefix(80))' is not a SHA-256.", hint: "Give 64 hex digits.")
        }
        self = id
    }
}
