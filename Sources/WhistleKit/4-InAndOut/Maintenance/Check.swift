/// What `check` found.
public struct CheckReport: Codable, Hashable, Sendable {
    /// One thing that is wrong with a library, and how to repair it.
    public struct Damage: Codable, Hashable, Sendable {
        public let message: String
        public let repair: String
        /// The whistles that it affects, where that is known.
        public let whistles: [Whistle.ID]
    }

    /// Empty for a sound library.
    public let damage: [Damage]
    public let assets: Int
    public let bytes: Int
    /// Files that nothing uses. They are not damage.
    public let spare: SpareFiles
}

extension Library {
    /// Verifies the database, and the hash of every recording, whoever owns it.
    /// Damaged recordings are noted, so that importing their files again mends them.
    public func check() async throws -> CheckReport {
        try await offload { cancellation in
            let structure: [CheckReport.Damage] = try database.findDamage().map {
                CheckReport.Damage(
                    message: "The database is damaged: \($0)",
                    repair:
                        "Restore a backup with `whistle restore`, or salvage it with `sqlite3 whistle.sqlite .recover`.",
                    whistles: [])
            }
            // Rows from a damaged database cannot say which files are wrong or spare.
            guard structure.isEmpty else {
                return CheckReport(damage: structure, assets: 0, bytes: 0, spare: SpareFiles())
            }

            let stored: [(id: AssetID, bytes: Int)] = try database.read { try AssetTable(transaction: $0).all() }
            var suspects: [AssetID] = []
            for batch in stored.map(\.id).split(intoRunsOf: 200) {
                suspects += try batch.parallelMap { id in Result { try flaw(in: id, cancellation) == nil ? nil : id } }
                    .compactMap { try $0.get() }
            }
            try cancellation.check()
            return CheckReport(
                damage: try suspects.compactMap { try confirmDamage(to: $0, cancellation) }, assets: stored.count,
                bytes: stored.reduce(0) { $0 + $1.bytes }, spare: try spareFiles(removing: false))
        }
    }

    /// Completes "The recording …", or is nil when the bytes are right.
    private func flaw(in id: AssetID, _ cancellation: Cancellation) throws -> String? {
        do {
            guard let file: File = try assets.open(id) else { return "is missing." }
            return try AssetID(of: file, cancellation: cancellation) == id ? nil : "has changed on disk."
        } catch  where assets.isLocal {
            // A store that is away, or refuses this machine, says nothing of its recordings.
            return "cannot be read. \(Problem(error).message)"
        }
    }

    /// Looks again, since the first look may have raced with a delete. An asset whose whistle exists both before
    /// and after the second look was in use throughout it.
    private func confirmDamage(to id: AssetID, _ cancellation: Cancellation) throws -> CheckReport.Damage? {
        func users() throws -> [Row] {
            try database.read { try $0.rows("SELECT * FROM whistle WHERE asset = \(id) ORDER BY seq") }
        }
        let before: [Whistle.ID] = try users().map { try $0["id"] }
        guard let flaw: String = try flaw(in: id, cancellation) else { return nil }
        let rows: [Row] = try users().filter { before.contains(try $0["id"]) }
        guard let origin: Origin = try rows.first.map(Origin.init) else { return nil }
        tidyUp { try database.write { try AssetTable(transaction: $0).mark(id, damaged: true) } }

        let whistles: [Whistle.ID] = try rows.map { try $0["id"] }
        return CheckReport.Damage(
            message: "The recording of \(Spelling.list(whistles.map(\.rawValue), joinedBy: "and")) \(flaw)",
            repair: "Run `whistle import` on the same file\(origin.location.map { " ('\($0)')" } ?? ""). "
                + "Its SHA-256 is \(id.rawValue). If no copy is left, delete the whistle.",
            whistles: whistles)
    }
}
