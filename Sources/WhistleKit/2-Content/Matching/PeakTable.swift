/// The peaks of whistles' recordings. They are found only when a search needs them, so an import pays nothing.
struct PeakTable {
    let transaction: any Transaction

    /// All that a search for the recording uses. Nil until they have been found.
    func peaks(of asset: AssetID) throws -> Peaks? {
        try transaction.value("SELECT clip FROM asset_peaks WHERE asset = \(asset)").map(Peaks.init(bytes:))
    }

    /// Notes that a whistle is solved, so that later clips are to be compared with it.
    func want(forWhistle seq: Int) throws {
        try transaction.execute(
            """
            INSERT INTO peaks_wanted (asset) SELECT asset FROM whistle w
            WHERE seq = \(seq) AND NOT EXISTS (SELECT 1 FROM asset_peaks WHERE asset = w.asset) ON CONFLICT DO NOTHING
            """)
    }

    /// With nil, it only stops wanting them.
    fileprivate func save(_ peaks: Peaks?, for asset: AssetID) throws {
        try transaction.execute("DELETE FROM peaks_wanted WHERE asset = \(asset)")
        guard let peaks, try AssetTable(transaction: transaction).contains(asset) else { return }
        let insert: SQL = .insert(
            into: "asset_peaks",
            ["asset": asset, "stamp": Int.randomStamp(), "content": peaks.reference.bytes, "clip": peaks.bytes])
        try transaction.execute("\(insert) ON CONFLICT DO NOTHING")
    }
}

extension Context {
    var peaks: PeakTable { PeakTable(transaction: transaction) }
}

extension Library {
    private static let canBeHeard: SQL = "a.format <> 'sealed' AND a.is_damaged = 0"

    /// Listens to a recording that is about to be searched for, unless that has been done.
    func findPeaks(of asset: AssetID, _ cancellation: Cancellation) throws {
        let isDue: SQL = """
            SELECT 1 FROM asset a
            WHERE hash = \(asset) AND \(Library.canBeHeard) AND NOT EXISTS (SELECT 1 FROM asset_peaks WHERE asset = a.hash)
            """
        if try database.read({ try $0.exists(isDue) }) { try findPeaks(of: [asset], cancellation) }
    }

    /// Listens to solved whistles that have no peaks yet. What there is no time for waits for the next search.
    func findPeaksOfAnswers(forSeconds seconds: Double, _ cancellation: Cancellation) throws {
        let deadline: Double = uptime() + seconds
        let wanted: SQL = """
            SELECT p.asset FROM peaks_wanted p JOIN asset a ON a.hash = p.asset
            WHERE \(Library.canBeHeard) ORDER BY p.seq DESC LIMIT \(4 * processorCount)
            """
        while uptime() < deadline, case let batch:[AssetID] = try database.read({ try $0.values(wanted) }),
            !batch.isEmpty
        {
            guard try findPeaks(of: batch, cancellation) else { return }
        }
    }

    /// False after a failure that may pass, such as a store that is away. A search then goes on without those peaks.
    @discardableResult
    private func findPeaks(of batch: [AssetID], _ cancellation: Cancellation) throws -> Bool {
        let results: [Result<Peaks?, any Error>] = batch.parallelMap { asset in
            Result {
                guard let file: File = try assets.open(asset) else { return nil }
                do { return try decoder.peaks(of: file, cancellation: cancellation) } catch let problem as Problem
                    where problem.code == .unreadableAudio
                {
                    options.onWarning(problem)
                    return nil
                }
            }
        }
        try cancellation.check()
        var saved: Int = 0
        for (asset, result) in zip(batch, results) {
            tidyUp {
                let peaks: Peaks? = try result.get()
                try database.write { try PeakTable(transaction: $0).save(peaks, for: asset) }
                saved += 1
            }
        }
        return saved == batch.count
    }
}
