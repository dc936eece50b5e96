/// Copies a library into other stores: the recordings first, so that stopping loses little, then the rows in one
/// transaction. The target cannot be opened until both have been verified.
struct LibraryCopier {
    typealias Side = (database: any Database, assets: any AssetStore)

    let source: Side
    let target: Side
    /// Whether the two sides have that in common, so that it stays where it is.
    var sharesDatabase: Bool = false
    var sharesAssets: Bool = false
    var allowsDamage: Bool = false

    func run(in area: StagingArea, _ cancellation: Cancellation, progress: (Int, Int) -> Void) throws -> MigrationReport
    {
        let inventory = try Inventory(source.database)
        let label: String = Occasion.new()
        try claimTarget(for: inventory.libraryID, label: label)
        let outcome: AssetCopy.Outcome = try AssetCopy(
            source: source.assets, target: sharesAssets ? nil : (target.assets, area), verifiesTarget: false
        )
        .run(inventory.assets, cancellation) { progress($0, inventory.assets.count) }
        // Read back, and copied again if what arrived is wrong.
        let damaged: [AssetID] =
            sharesAssets
            ? outcome.damaged
            : try AssetCopy(source: source.assets, target: (target.assets, area), verifiesTarget: true)
                .run(inventory.assets, cancellation) { progress($0, inventory.assets.count) }.damaged
        guard damaged.isEmpty || allowsDamage else {
            throw Problem(
                .damaged,
                "\(counted(damaged.count, "recording is", "recordings are")) missing or damaged, such as \(damaged[0].rawValue).",
                hint: "Mend the damage and run it again, or add --partial to go on regardless.")
        }
        func finish() throws {
            try target.database.write { transaction in
                guard try Set(transaction.values("SELECT hash FROM asset")).isSubset(of: inventory.assets.map(\.id))
                else {
                    throw LibraryCopier.moved
                }
                for id in damaged { try AssetTable(transaction: transaction).mark(id, damaged: true) }
                try transaction.execute("UPDATE library_identity SET id = \(inventory.libraryID)")
                try StoreLabel.set(label, at: target.assets, in: transaction)
                // A shared store still has the source's label, so until that changes the source is the library.
                if sharesAssets { try transaction.execute("UPDATE library_identity SET is_arriving = 1") }
            }
            try target.assets.setLabel(label)
            try target.database.write { try StoreLabel.set(label, at: target.assets, in: $0) }
        }
        var rows: Int = 0
        if sharesDatabase {
            try finish()
        } else {
            // A server's write is either in the copy, or waits until the source says that it has moved.
            try source.database.write { transaction in
                try transaction.excludeOtherWriters()
                rows = try copyRows(from: transaction, cancellation)
                try finish()
                try transaction.execute("UPDATE library_identity SET moved_to = \(target.database.name)")
            }
        }
        return MigrationReport(
            whistles: inventory.whistles, rows: rows, recordings: inventory.assets.count, copied: outcome.copied,
            copiedBytes: outcome.bytes,
            damaged: damaged.map(\.rawValue), database: target.database.name, assets: target.assets.name)
    }

    private static let moved: Problem = Problem(
        .busy, "The library changed while it was being copied.",
        hint: "Stop its servers, and run this again. Copied recordings are kept.")

    /// Only what is empty, or was left by an earlier try, or is the copy that the source took these recordings over from.
    private func claimTarget(for libraryID: String, label: String) throws {
        func occupied(_ name: String) -> Problem {
            Problem(
                .alreadyExists, "\(name) holds a library already, and nothing is replaced.",
                hint: "Name a new or empty one.")
        }
        let own = try StoreLabel(of: target.database)
        if !sharesDatabase {
            let isPredecessor: Bool = sharesAssets && own.movedTo != nil && own.libraryID == libraryID
            guard try own.isArriving || isPredecessor || target.database.read(LibraryCopier.isUnused) else {
                throw occupied(target.database.name)
            }
        }
        if !sharesAssets {
            let found: String? = try target.assets.label()
            let isResuming: Bool =
                found?.hasPrefix("arriving \(libraryID)") == true && (sharesDatabase || own.isArriving)
            let isOwnFolder: Bool = sharesDatabase && target.assets.isLocal
            guard try isResuming || isOwnFolder || ((found == nil || found == own.label) && target.assets.all().isEmpty)
            else { throw occupied(target.assets.name) }
        }
        if !sharesDatabase {
            _ = try target.database.write { try $0.execute("UPDATE library_identity SET is_arriving = 1") }
        }
        if !sharesAssets { try target.assets.setLabel("arriving \(libraryID) \(label)") }
    }

    /// Opening a database, or serving it, leaves only its host's account and the starter book.
    private static func isUnused(_ transaction: any Transaction) throws -> Bool {
        try !transaction.exists("SELECT 1 FROM change") && !transaction.exists("SELECT 1 FROM whistle")
            && transaction.count("SELECT count(*) FROM person") <= 1
            && transaction.count("SELECT count(*) FROM book") <= 1
    }

    private func copyRows(from source: any Transaction, _ cancellation: Cancellation) throws -> Int {
        let layout: RowCopy = try Schema.layout
        try target.database.write { try layout.copy(from: source, to: $0) }
        try cancellation.check()
        let wanted = try layout.fingerprints(of: source)
        let found = try target.database.read(layout.fingerprints)
        guard wanted.allSatisfy({ name, print in found[name].map { $0 == print } ?? false }) else {
            throw LibraryCopier.moved
        }
        return wanted.values.reduce(0) { $0 + $1.rows }
    }
}
