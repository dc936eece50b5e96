import FoundationEssentials
import WhistleMelody
import WhistleStorage
import WhistleSystem

/// Lets a machine's index of recordings catch up from the change feed, without listing every recording.
extension MelodyTable: MelodyFeed {
    /// The change, a check that it is the same history, and how many recordings await the current tracker.
    func place() throws -> String { try place(at: transaction.latestChange()) }

    func changes(since place: String) throws -> (added: [MelodyIndex.Item], removed: Int)? {
        guard let seq: Int = seq(in: place), try place == self.place(at: seq) else { return nil }
        let since: SQL = "c.seq > \(seq) AND c.kind = \(RecordKind.whistle) AND c.is_granted = 0"
        let added: [Row] = try transaction.rows(
            """
            SELECT DISTINCT m.seq, m.stamp FROM change c CROSS JOIN whistle w CROSS JOIN asset_melody m
            WHERE \(since) AND c.visibility_before IS NULL AND w.id = c.record AND m.asset = w.asset
            """)
        return try (
            added.map { try MelodyIndex.Item(key: $0["seq"], stamp: $0["stamp"], group: 0) },
            transaction.count("SELECT count(*) FROM change c WHERE \(since) AND c.visibility_after IS NULL")
        )
    }

    /// A place that was ahead before this transaction began is from another history, such as that before a restore.
    func wasOvertaken(at place: String, on date: Date) throws -> Bool {
        try date > openedAt && seq(in: place) ?? 0 > transaction.latestChange()
    }

    private func seq(in place: String) -> Int? { Int(place.prefix { $0 != " " }) }

    private func place(at seq: Int) throws -> String {
        let record: String? = try transaction.value("SELECT record || ' ' || made_at FROM change WHERE seq = \(seq)")
        return
            "\(seq) \(record ?? "none") \(PitchTracker.version) \(try transaction.count("SELECT count(*) FROM asset WHERE tracker_version < \(PitchTracker.version)"))"
    }
}
