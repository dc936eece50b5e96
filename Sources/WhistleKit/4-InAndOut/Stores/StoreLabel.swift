/// Ties a database to the one store that holds its recordings, by a random label that both keep. With the wrong store,
/// recordings would look lost, and `gc` would take another library's for spare.
struct StoreLabel: Sendable {
    let libraryID: String
    /// Nil for a library that has only ever been a folder.
    let label: String?
    let assetsAt: String?
    /// Set in the copy that a migration left behind.
    let movedTo: String?
    /// Whether a migration or a restore is still filling it.
    let isArriving: Bool
    private let migrationCount: Int

    init(of database: any Database) throws { self = try database.read(StoreLabel.init(in:)) }

    private init(in transaction: any Transaction) throws {
        guard
            let row: Row = try transaction.rows(
                "SELECT *, (SELECT count(*) FROM migration) AS migrations FROM library_identity"
            ).first
        else {
            throw Problem(.damaged, "The library's database has lost its identity.", hint: "Restore a backup.")
        }
        libraryID = try row["id"]
        label = try row["pairing"]
        assetsAt = try row["assets_at"]
        isArriving = try row["is_arriving"]
        movedTo = try row["moved_to"]
        migrationCount = try row["migrations"]
    }

    /// So that a program which opened the library before it was migrated, upgraded or replaced saves nothing by mistake.
    func requireUnchanged(in transaction: any Transaction) throws {
        let now = try StoreLabel(in: transaction)
        guard (now.libraryID, now.label, now.movedTo, now.migrationCount) != (libraryID, label, movedTo, migrationCount)
        else { return }
        throw Problem(
            .busy, "The library has been migrated, upgraded or replaced while it was in use.",
            hint: "Nothing more is saved here. Start Whistle again, on the library that you mean.")
    }

    /// A new database and an empty store are paired on sight.
    static func require(_ database: any Database, _ assets: any AssetStore, areInFolder: Bool) throws {
        let found: String? = try assets.label()
        let own = try StoreLabel(of: database)
        if let place: String = own.movedTo {
            throw Problem(
                .invalidInput,
                "The library in \(database.name) has been migrated to \(place), and this is its old copy.",
                advice:
                    """
                    Check WHISTLE_DATABASE, WHISTLE_ASSETS and --library. \
                    To use the old copy as a library of its own, run \(command: "whistle migrate --reopen").
                    """
            )
        }
        if own.isArriving, found != nil, found == own.label {
            // A migration was stopped just before its last step.
            return try database.write { try StoreLabel.set(found, at: assets, in: $0) }
        }
        guard !own.isArriving else {
            throw Problem(
                .busy, "A migration or a restore into \(database.name) has not finished.",
                hint: "Wait for it, or run the same command again.")
        }
        if own.label == nil && found == nil && areInFolder { return }
        if let label: String = own.label, found?.hasSuffix(label) == true { return }
        let isEmpty: Bool = try !database.read { try $0.exists("SELECT 1 FROM asset") }
        // Another server may be doing the same, so the label is whichever reached the database first.
        if isEmpty, found == nil, try assets.all().isEmpty {
            _ = try database.write {
                try $0.execute(
                    "UPDATE library_identity SET pairing = \(Occasion.new()), assets_at = \(assets.name) WHERE pairing IS NULL"
                )
            }
            let first = try StoreLabel(of: database)
            if first.assetsAt == assets.name, let label: String = first.label { return try assets.setLabel(label) }
        }
        if let label: String = try StoreLabel(of: database).label, try assets.label() == label { return }
        throw Problem(
            .invalidInput,
            """
            \(assets.name) does not hold the recordings of \
            \(database.name)\(own.assetsAt.flatMap { $0 == assets.name ? nil : ", which were last at " + $0 } ?? "").
            """,
            advice:
                "Check WHISTLE_DATABASE, WHISTLE_ASSETS and --library. \(command: "whistle migrate") moves a library from one to another."
        )
    }

    static func set(_ label: String?, at assets: (any AssetStore)?, in transaction: any Transaction) throws {
        try transaction.execute(
            "UPDATE library_identity SET pairing = \(label), assets_at = \(assets?.name), moved_to = NULL, is_arriving = 0"
        )
    }
}
