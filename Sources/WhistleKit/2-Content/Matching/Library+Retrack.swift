extension Library {
    /// Listens again to recordings whose contours the current tracker did not make. Progress is saved as it goes.
    func retrackStaleRecordings(only: AssetID? = nil, _ cancellation: Cancellation) throws {
        let stale: [AssetID] = try database.read { try MelodyTable(transaction: $0).stale(only: only) }
        for batch in stale.split(intoRunsOf: 50) {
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
        var limits = Limits()
        limits.minimumSeconds = 0
        limits.maximumSeconds = .greatestFiniteMagnitude
        limits.silenceDecibels = .min
        limits.maximumChannels = .max
        limits.minimumSampleRate = 1
        limits.maximumSampleRate = .max
        return limits
    }
}
