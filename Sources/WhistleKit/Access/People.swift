/// The people that a library knows. Names that differ only in case or accents are one person.
struct People {
    let transaction: any Transaction

    func find(_ name: String) throws -> Int? {
        try transaction.value("SELECT seq FROM person WHERE name_key = \(name.trimmed.folded)")
    }

    func findOrAdd(_ name: String, limits: Limits) throws -> Int {
        let name: String = try limits.requiredTitle(name, called: "user's name")
        return try find(name) ?? transaction.insertNumbered(into: "person", ["name": name, "name_key": name.folded])
    }
}
