/// Says which files the caller already has, by their SHA-256, so that they need not be sent again.
/// It says nothing of anyone else's.
package struct FindRecordings: Request {
    package struct Found: Codable, Hashable, Sendable {
        /// The caller's first whistle with these bytes.
        package let whistle: Whistle.ID?
        /// Whether the library's copy of that whistle needs mending.
        package let isDamaged: Bool
        /// Whether the caller imported it before and then deleted it.
        package let wasDeleted: Bool
    }

    /// In the order asked.
    package typealias Response = [Found]
    package let hashes: [String]

    package init(hashes: [String]) { self.hashes = hashes }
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
