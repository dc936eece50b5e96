import Glibc

/// A point of a spectrogram that stands above those around it.
struct Peak: Equatable, Sendable {
    /// Forty to a second.
    let frame: Int32
    /// Its frequency, as one of `pitchCount` steps.
    let pitch: Int16
    /// From 1 to 7, in steps of two decibels.
    let strength: UInt8

    static let rate: Int = Contour.rate
    static let pitchCount: Int = 1024
    static let strengths: ClosedRange<UInt8> = 1...7
    /// From 250 to 4,300 Hz. A small loudspeaker gives little below that.
    static let bins: Range<Int> = 26..<440

    /// Steps are even in the logarithm of the bin plus this, so they are wider where a change of speed moves a peak further.
    private static let bend: Float = 41
    private static let stepsPerLog: Float = 512
    private static let lowestBin: Float = Float(bins.lowerBound) - 0.5
    private static let binsByPitch: [Float] = (0..<pitchCount).map {
        (lowestBin + bend) * exp((Float($0) + 0.5) / stepsPerLog) - bend
    }

    /// It may be outside the range that a peak can have.
    static func pitch(ofBin bin: Float) -> Int {
        Int((stepsPerLog * log((bin + bend) / (lowestBin + bend))).rounded(.down))
    }

    var bin: Float { Peak.binsByPitch[Int(pitch)] }

    /// Orders peaks by strength, with no leaning to high or low among equals.
    var rank: Int { Int(strength) * Peak.pitchCount + Int(pitch) * 389 % Peak.pitchCount }
}

/// These take peaks in order of their frames, and keep that order.
extension [Peak] {
    /// The strongest of each second, among those that have no stronger neighbour.
    func thinned(toPerSecond most: Int) -> [Peak] {
        var isKept: [Bool] = [Bool](repeating: true, count: count)
        for first in indices {
            for second in first + 1..<count {
                guard self[second].frame - self[first].frame <= 3 else { break }
                guard abs(self[second].bin - self[first].bin) <= 5 else { continue }
                isKept[self[second].rank > self[first].rank ? first : second] = false
            }
        }
        return indices.compactMap { isKept[$0] ? self[$0] : nil }.strongest(perSecond: most)
    }

    func strongest(perSecond most: Int) -> [Peak] {
        seconds.flatMap { second -> [Peak] in
            guard second.count > most else { return Array(second) }
            let least: Int = second.map(\.rank).sorted()[second.count - most]
            return Array(second.filter { $0.rank >= least }.prefix(most))
        }
    }

    /// The peaks of each second that has any.
    var seconds: [ArraySlice<Peak>] {
        var runs: [ArraySlice<Peak>] = []
        var rest: ArraySlice<Peak> = self[...]
        while let first: Peak = rest.first {
            let end: Int = (Int((Float(first.frame) / Float(Peak.rate)).rounded(.down)) + 1) * Peak.rate
            runs.append(rest.prefix { $0.frame < end })
            rest = rest.dropFirst(runs[runs.count - 1].count)
        }
        return runs
    }
}
