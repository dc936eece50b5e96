import WhistleKit

/// How far a job over many files has come, and how long the rest will take.
struct ProgressBar {
    private let start: ContinuousClock.Instant = .now

    func text(_ fraction: Double, done: Int, of total: Int) -> Text {
        let width: Int = 24
        let elapsed: Double = (ContinuousClock.now - start) / .seconds(1)
        let filled: Int = min(width, Int(fraction * Double(width)))
        let left: String = fraction > 0 ? ", \(TimeSpan.clock(elapsed * (1 / fraction - 1))) left" : ""
        let bar: Text =
            "\(String(repeating: "█", count: filled), .cyan)\(String(repeating: "░", count: width - filled), .dim)"
        return "\(bar) \(done) of \(total) files\(left)"
    }
}
