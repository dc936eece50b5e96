/// The best local alignment of a query's letters with a song's (Smith-Waterman, with affine gaps).
///
/// One gap may pass over letters on both sides, so a wrong word costs little more than a missing one.
struct LetterAlignment {
    /// In hundredths of a letter, since whole numbers make the inner loop quicker.
    typealias Points = Int32

    struct Sought {
        let letter: Skeleton.Letter
        let worth: Points
    }

    private(set) var points: Points = 0
    /// Just past the last of the song's letters that it covers.
    private(set) var end: Int = 0

    static let pointsPerLetter: Points = 100
    private static let gapOpening: Points = 150
    /// Passing over a letter costs its worth divided by this.
    private static let gapDiscount: Points = 4

    private struct Cell {
        let sought: Sought
        let skipCost: Points
        /// Of the best alignment that ends here.
        var best: Points = 0
        /// The same, with a gap already paid for.
        var inGap: Points = 0
    }

    init(of query: [Sought], with letters: [Skeleton.Letter]) {
        var cells: [Cell] = query.map { Cell(sought: $0, skipCost: $0.worth / Self.gapDiscount) }
        for (place, letter) in letters.enumerated() {
            let skipCost: Points = Points(Skeleton.weight(of: letter)) * Self.pointsPerLetter / Self.gapDiscount
            let highest: Points = cells.withUnsafeMutableBufferPointer {
                Self.advance($0, over: letter, skipCost: skipCost)
            }
            if highest > points { (points, end) = (highest, place + 1) }
        }
    }

    /// Moves every cell on by one of the song's letters, and returns the highest. A query is too short to overflow.
    private static func advance(
        _ cells: UnsafeMutableBufferPointer<Cell>, over letter: Skeleton.Letter, skipCost: Points
    ) -> Points {
        var diagonal: Points = 0
        var inGap: Points = 0
        var highest: Points = 0
        for index in cells.indices {
            let cell: Cell = cells[index]
            let paired: Points = diagonal &+ (cell.sought.letter == letter ? cell.sought.worth : 0 &- cell.sought.worth)
            let skipped: Points = max(cell.inGap &- skipCost, inGap &- cell.skipCost)
            let best: Points = max(max(0, paired), skipped)
            inGap = max(skipped, max(0, paired) &- gapOpening)
            diagonal = cell.best
            cells[index].best = best
            cells[index].inGap = inGap
            highest = max(highest, best)
        }
        return highest
    }
}
