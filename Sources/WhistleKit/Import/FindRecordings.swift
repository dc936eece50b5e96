/// Says which files the caller already has, by their SHA-256, so that they need not be sent again.
/// It says nothing of anyone else's.
public struct FindRecordings: Request {
    public struct Found: Codable, Hashable, Sendable {
        /// The caller's first whistle with these bytes.
        public let whistle: Whistle.ID?
        /// Whether the library's copy of that whistle needs mending.
        public let isDamaged: Bool
        /// Whether the caller imported it before and then deleted it.
        public let wasDeleted: Bool
    }

    /// In the order asked.
    public typealias Response = [Found]
    public let hashes: [String]

    public init(hashes: [String]) { self.hashes = hashes }
}

extension FindRecordings: ReadOperation {
    func run(in context: Context) throws -> [Found] {
        try context.access.requireAccount()
        try context.limits.checkPage(hashes.count, of: "A search for recordings")
        return try hashes.map { hash in
            guard let id: AssetID = AssetID(rawValue: hash.lowercased()) else {
                throw Problem(.invalidInput, "'\(hash.prefix(80))' is not a SHA-256.", hint: "Give 64 hex digits.")
            }
            let own: Whistle.ID? = try context.whistles.ownWhistle(using: id)
            return try Found(
                whistle: own, isDamaged: own != nil && context.assets.isMarkedDamaged(id),
                wasDeleted: context.imports.wasDeleted(id))
        }
    }
}
