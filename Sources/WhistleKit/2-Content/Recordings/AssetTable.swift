import FoundationEssentials

/// The rows that describe stored bytes, and the pins that protect bytes which have no row yet.
struct AssetTable {
    let transaction: any Transaction
    /// Long enough to store a batch on a slow disk. A dead process's pins are dropped sooner, by `gc`.
    private static let leaseSeconds: Double = 3600
    /// A removal starts only in the first `removingSeconds` of its mark. The rest is for a slow request, and for clocks that differ.
    private static let markSeconds: Double = 300
    static let removingSeconds: Double = 60

    /// Sealed bytes have no measurement, and no tracker will ever hear them.
    func add(_ staged: StagedAsset, _ measurement: AudioMeasurement?) throws {
        let insert: SQL = .insert(
            into: "asset",
            [
                "hash": staged.id, "bytes": staged.size, "format": measurement?.format ?? "sealed",
                "frames": measurement?.frames ?? 0, "sample_rate": measurement?.layout.sampleRate ?? 1,
                "channels": measurement?.layout.channels ?? 0, "waveform": measurement?.waveform ?? [],
                "tracker_version": measurement == nil ? Int.max : 0, "sound": measurement?.sound,
            ])
        try transaction.execute("\(insert) ON CONFLICT (hash) DO NOTHING")
    }

    /// For one that was stored before sounds were hashed.
    func save(sound: String, of id: AssetID) throws {
        try transaction.execute("UPDATE asset SET sound = \(sound) WHERE hash = \(id)")
    }

    /// Removes the row if no whistle uses it, and returns whether it did.
    func removeIfUnused(_ id: AssetID) throws -> Bool {
        try transaction.execute(
            "DELETE FROM asset WHERE hash = \(id) AND NOT EXISTS (SELECT 1 FROM whistle WHERE asset = \(id))") > 0
    }

    func contains(_ id: AssetID) throws -> Bool { try transaction.exists("SELECT 1 FROM asset WHERE hash = \(id)") }

    func all() throws -> [(id: AssetID, bytes: Int)] {
        try transaction.rows("SELECT hash, bytes FROM asset ORDER BY hash").map { try ($0["hash"], $0["bytes"]) }
    }

    func isMarkedDamaged(_ id: AssetID) throws -> Bool {
        try transaction.value("SELECT is_damaged FROM asset WHERE hash = \(id)") ?? false
    }

    func mark(_ id: AssetID, damaged: Bool) throws {
        try transaction.execute("UPDATE asset SET is_damaged = \(damaged) WHERE hash = \(id)")
    }

    func pin(_ id: AssetID, holder: String) throws {
        try transaction.execute(
            .insert(into: "asset_pin", ["hash": id, "holder": holder, "expires_at": Date() + AssetTable.leaseSeconds]))
    }

    /// Stops any bytes from being freed, for a backup. Doing it again renews the lease.
    func pinEverything(holder: String) throws {
        try unpin(holder: holder)
        try transaction.execute(
            .insert(into: "asset_pin", ["hash": "*", "holder": holder, "expires_at": Date() + AssetTable.leaseSeconds]))
    }

    /// Returns how many pins the holder still had.
    @discardableResult
    func unpin(holder: String) throws -> Int {
        try transaction.execute("DELETE FROM asset_pin WHERE holder = \(holder)")
    }

    /// Deleting an expired pin is what tells its holder, should it wake, that the bytes may be gone.
    func dropExpiredPins() throws {
        for table: SQL in ["asset_pin", "asset_mark"] {
            try transaction.execute("DELETE FROM \(table) WHERE expires_at < \(Date())")
        }
    }

    /// Says that the bytes are about to go, unless someone else has. Returns whether it did.
    func markForRemoval(_ id: AssetID, holder: String) throws -> Bool {
        let insert: SQL = .insert(
            into: "asset_mark", ["hash": id, "holder": holder, "expires_at": Date() + AssetTable.markSeconds])
        return try transaction.execute("\(insert) ON CONFLICT DO NOTHING") > 0
    }

    func isBeingRemoved(_ id: AssetID) throws -> Bool {
        try transaction.exists("SELECT 1 FROM asset_mark WHERE hash = \(id) AND expires_at >= \(Date())")
    }

    /// Whether neither a row nor an upload in flight needs these bytes.
    func isSpare(_ id: AssetID) throws -> Bool {
        try !contains(id) && !transaction.exists("SELECT 1 FROM asset_pin WHERE hash IN (\(id), '*')")
    }
}

extension Context {
    var assets: AssetTable { AssetTable(transaction: transaction) }
}
