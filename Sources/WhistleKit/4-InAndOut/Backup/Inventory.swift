/// What a copy of a library's database says that the library holds.
struct Inventory {
    let assets: [AssetCopy.Item]
    let whistles: Int
    let libraryID: String

    init(_ database: any Database) throws {
        if let flaw: String = try database.findDamage().first {
            throw Problem(
                .damaged, "The database is damaged: \(flaw)", hint: "Nothing was copied. Restore an earlier snapshot.")
        }
        (assets, whistles, libraryID) = try database.read { transaction in
            try (
                AssetTable(transaction: transaction).all(),
                transaction.count("SELECT count(*) FROM whistle"),
                transaction.value("SELECT id FROM library_identity") ?? ""
            )
        }
    }
}
