import FoundationEssentials

/// The melody heard in each asset, under the version of the tracker that heard it.
struct MelodyTable {
    let transaction: any Transaction
    var openedAt: Date = Date()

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

extension MelodyTable: MelodySource {
    func fingerprint() throws -> Int { try transaction.count("SELECT sum(stamp) FROM asset_melody") }

    func items() throws -> [MelodyIndex.Item] {
        try transaction.rows("SELECT seq, stamp FROM asset_melody").map {
            try MelodyIndex.Item(key: $0["seq"], stamp: $0["stamp"], group: 0)
        }
    }

    func melody(of item: MelodyIndex.Item) throws -> Melody {
        Melody(bytes: try transaction.value("SELECT notes FROM asset_melody WHERE seq = \(item.key)") ?? [])
    }
}

extension Int {
    /// Large enough not to collide, and small enough that millions can be summed.
    static func randomStamp() -> Int { .random(in: 1..<1 << 38) }
}

extension Library {
    /// Listens again to recordings whose contours the current tracker did not make. Progress is saved as it goes.
    func retrackStaleRecordings(only: AssetID? = nil, _ cancellation: Cancellation) throws {
        let stale: [AssetID] = try database.read { try MelodyTable(transaction: $0).stale(only: only) }
        for start in stride(from: 0, to: stale.count, by: 50) {
            let batch: [AssetID] = Array(stale[start...].prefix(50))
            let results: [Result<Analysis?, any Error>] = batch.parallelMap { asset in
                Result {
                    try assets.open(asset).map { try decoder.inspect($0, limits: .none, cancellation: cancellation) }
                }
            }
            try cancellation.check()
            for (asset, result) in zip(batch, results) {
                // One that cannot be decoded now is left out of matching, and tried again next time.
                tidyUp {
                    guard let analysis: Analysis = try result.get() else { return }
                    try database.write { try MelodyTable(transaction: $0).save(analysis, for: asset) }
                }
            }
        }
    }
}

extension Limits {
    /// For what is already stored, whatever the limits have since become.
    package static var none: Limits {
        var limits: Limits = Limits()
        (limits.minimumSeconds, limits.maximumSeconds, limits.silenceDecibels) = (0, .greatestFiniteMagnitude, .min)
        (limits.maximumChannels, limits.minimumSampleRate, limits.maximumSampleRate) = (.max, 1, .max)
        return limits
    }
}
