/// A record's peaks laid over a clip, at the best of sixteen neighbouring offsets.
struct Overlay {
    /// The sum of the readings over the square root of their count, which chance keeps near zero.
    let score: Float

    private let record: [Peak]
    private let map: PeakMap
    /// Roughly, the record's frame at the clip's frame zero.
    private let middle: Int
    private let alteration: Alteration
    /// Which of the sixteen fits best.
    private let lane: Int

    /// A few peaks could all agree by luck, so the count is never taken to be less.
    private static let leastCount: Int = 40
    /// A note's harmonics all agree or none do, and two songs often share a note. So a moment can add only so much.
    private static let momentFrames: Int32 = 4
    private static let mostForMoment: Float = 3
    /// Music that starts sooner than this after the clip does is taken to start with it.
    private static let leastLateness: Int = 3 * Peak.rate

    init(_ record: [Peak], on map: PeakMap, middle: Int, alteration: Alteration) {
        self.record = record
        self.map = map
        self.middle = middle
        self.alteration = alteration
        var sums: PeakMap.Readings = .zero
        var moment: (number: Int32, sums: PeakMap.Readings) = (0, .zero)
        var count: Int = 0
        func endMoment() {
            sums += moment.sums.replacing(with: Overlay.mostForMoment, where: moment.sums .> Overlay.mostForMoment)
        }
        for peak in record {
            guard let readings: PeakMap.Readings = map.readings(under: peak, middle, alteration) else { continue }
            if peak.frame / Overlay.momentFrames != moment.number {
                endMoment()
                moment = (peak.frame / Overlay.momentFrames, .zero)
            }
            moment.sums += readings
            count += 1
        }
        endMoment()
        let highest: Float = sums.max()
        lane = sums.indices.first { sums[$0] == highest } ?? 0
        score = highest / Float(max(count, Overlay.leastCount)).squareRoot()
    }

    /// The record's frame at the clip's first, or where the two begin to agree if that is much later.
    func start(ofClipFrom first: Int) -> Int {
        let lateness: Int = lane - PeakMap.Readings.scalarCount / 2
        let start: Int = middle + Int((Float(first - lateness) * alteration.tempo).rounded())
        let readings: [(frame: Int32, value: Float)] = record.compactMap { peak in
            map.readings(under: peak, middle, alteration).map { (peak.frame, $0[lane]) }
        }
        // The running total of what exceeds half the mean falls until the agreement begins.
        let toll: Float = (readings.map(\.value).mean ?? 0) / 2
        var total: Float = 0
        var lowest: (total: Float, frame: Int) = (0, start)
        for reading in readings {
            if total < lowest.total { lowest = (total, Int(reading.frame)) }
            total += reading.value - toll
        }
        return lowest.frame - start >= Overlay.leastLateness ? lowest.frame : start
    }
}

extension PeakMap {
    @inline(__always)
    fileprivate func readings(under peak: Peak, _ middle: Int, _ alteration: Alteration) -> Readings? {
        // Adding before the conversion rounds negative frames as it does positive ones, with no call to the library.
        let frame: Int = Int(Float(Int(peak.frame) - middle) / alteration.tempo + 4096.5) - 4096
        return readings(bin: Int(peak.bin * alteration.pitch + 0.5), frame: frame)
    }
}
