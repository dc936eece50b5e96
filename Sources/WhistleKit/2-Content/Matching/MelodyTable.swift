/// The melody heard in each asset, under the version of the tracker that heard it.
struct MelodyTable {
    let transaction: any Transaction

    func save(_ analysis: Analysis, for asset: AssetID) throws {
        let isStale: SQL = "hash = \(asset) AND tracker_version <> \(PitchTracker.version)"
        guard try transaction.execute("UPDATE asset SET tracker_version = \(PitchTracker.version) WHERE \(isStale)") > 0
        else { return }
        try transaction.execute("DELETE FROM asset_melody WHERE asset = \(asset)")
        try transaction.execute(
            .insert(
                into: "asset_melody",
                [
                    "asset": asset, "stamp": Int.randomStamp(), "notes": analysis.melody.bytes,
                    "contour": analysis.contour.bytes,
                ]))
    }

    func melody(of asset: AssetID) throws -> Melody {
        Melody(bytes: try transaction.value("SELECT notes FROM asset_melody WHERE asset = \(asset)") ?? [])
    }

    /// Assets that an earlier tracker heard, or none did. A damaged one waits until it is mended.
    func stale(only: AssetID?) throws -> [AssetID] {
        let scope: SQL = only.map { "AND hash = \($0)" } ?? ""
        return try transaction.values(
            "SELECT hash FROM asset WHERE tracker_version < \(PitchTracker.version) AND is_damaged = 0 \(scope)")
    }
}

extension Int {
    /// Tells a melody from another under the same key.
    static func randomStamp() -> Int { .random(in: 1..<1 << 38) }
}

extension Context {
    var melodies: MelodyTable { MelodyTable(transaction: transaction) }
}
