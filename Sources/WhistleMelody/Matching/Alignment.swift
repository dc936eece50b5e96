import CMelodyScan

/// A query laid frame by frame against the part of a reference that it fits best.
struct Alignment {
    let query: [Line.Frame]
    /// At the tempo that fitted.
    let reference: [Line.Frame]
    /// For each frame of the query, its frame of the reference; `reference.count` once the reference has run out.
    let path: [Int]
    /// The mean error, in semitones.
    let cost: Float

    /// The rows that lie within the reference.
    var rows: Range<Int> { 0..<(path.firstIndex { $0 >= reference.count } ?? path.count) }

    /// The reference's frame where the query starts.
    var first: Int { min(path[0], reference.count - 1) }

    /// Where in the reference the query begins.
    var offsetSeconds: Double { Double(reference[first].origin) / Double(Line.rate) }

    /// Whether the query met the same notes in both references, as it does in two settings of one tune.
    func meetsSameNotes(as other: Alignment) -> Bool {
        path == other.path && cost == other.cost || distance(to: other) < 0.25
    }

    /// How far apart the notes are that the query met in two references, in semitones up to 2.
    func distance(to other: Alignment) -> Float {
        let shared: Range<Int> = rows.clamped(to: other.rows)
        guard shared.count > path.count / 2 else { return 2 }
        let gaps: [Float] = shared.map { reference[path[$0]].pitch - other.reference[other.path[$0]].pitch }
        let key: Float = gaps.quantile(0.5) ?? 0
        return gaps.map { min(2, abs($0 - key)) }.mean ?? 2
    }
}
