/// A clip's peaks as a picture, to be read wherever a record's peaks would fall.
///
/// Each bin has a mean of zero over time, so a hum of the mains or a held note is no evidence of anything.
struct PeakMap: Sendable {
    /// The readings for one peak at sixteen offsets in a row.
    typealias Readings = SIMD16<Float>

    private static let margin: Int = Readings.scalarCount
    /// One coincidence, however loud, must not make a match.
    private static let highestReading: Float = 4
    private static let halfWidthInBins: Float = 1.5
    private static let shareInNextFrame: Float = 0.7

    private let frames: Range<Int>
    private let rowLength: Int
    /// By bin, and then by frame.
    private var values: [Float]

    init(_ peaks: [Peak], frames: Range<Int>) {
        self.frames = frames
        rowLength = frames.count + 2 * PeakMap.margin
        values = Array(repeating: 0, count: SpectrumAnalyser.binCount * rowLength)
        for peak in peaks { draw(peak) }
        standardise()
    }

    /// From eight frames before this one to seven after. Nil outside the clip's range of frequencies.
    func readings(bin: Int, frame: Int) -> Readings? {
        guard Peak.bins.contains(bin), frames.contains(frame) else { return nil }
        let start: Int = place(bin: bin, frame: frame) - Readings.scalarCount / 2
        return values.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: 4 * start, as: Readings.self) }
    }

    private func place(bin: Int, frame: Int) -> Int { bin * rowLength + frame - frames.lowerBound + PeakMap.margin }

    private mutating func draw(_ peak: Peak) {
        let height: Float = (4 + Float(peak.strength)) * (4 + Float(peak.strength))
        for bin in (Int(peak.bin) - 1..<Int(peak.bin) + 3).clamped(to: Peak.bins) {
            let distance: Float = (Float(bin) - peak.bin) / PeakMap.halfWidthInBins
            for step in -1...1 where frames.contains(Int(peak.frame) + step) {
                let index: Int = place(bin: bin, frame: Int(peak.frame) + step)
                let share: Float = (step == 0 ? 1 : PeakMap.shareInNextFrame) * (1 - distance * distance)
                values[index] = max(values[index], height * share)
            }
        }
    }

    private mutating func standardise() {
        let count = Float(frames.count)
        let rows: [Range<Int>] = Peak.bins.map { place(bin: $0, frame: frames.lowerBound) }.map {
            $0..<$0 + frames.count
        }
        let spreads: [(mean: Float, deviation: Float)] = rows.map { row in
            var sum: Float = 0
            var squares: Float = 0
            for value in values[row] {
                sum += value
                squares += value * value
            }
            return (sum / count, max(0, squares / count - sum * sum / (count * count)).squareRoot())
        }
        // Without this, one faint peak in an empty bin would count for as much as a strong one.
        let leastDeviation: Float = 0.3 * (spreads.map(\.deviation).mean ?? 0) + 1e-3
        values.withUnsafeMutableBufferPointer { values in
            for (row, spread) in zip(rows, spreads) {
                let scale: Float = 1 / (spread.deviation + leastDeviation)
                for index in row { values[index] = min(PeakMap.highestReading, (values[index] - spread.mean) * scale) }
            }
        }
    }
}
