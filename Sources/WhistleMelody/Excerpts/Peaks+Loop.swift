import CMelodyScan

extension Peaks {
    /// A loop comes round at least this many times.
    private static let leastRounds: Int = 4
    private static let leastShareThatRecurs: Float = 0.8

    /// Whether nearly every strong peak comes again after the same short time, as a metronome's do.
    var isOneLoop: Bool { shareThatRecurs >= Peaks.leastShareThatRecurs }

    private var shareThatRecurs: Float {
        let peaks: [Peak] = all
        guard let period: Int32 = commonestPeriod, let end: Int32 = peaks.last?.frame else { return 0 }
        let strong: [Peak] = peaks.strongest(perSecond: 8).filter { $0.frame + period < end }
        var later: ArraySlice<Peak> = peaks[...]
        let recurring: Int = strong.count { peak in
            later = later.drop { $0.frame < peak.frame + period - 2 }
            return later.prefix { $0.frame <= peak.frame + period + 2 }.contains { abs($0.bin - peak.bin) < 1 }
        }
        return Float(recurring) / Float(max(1, strong.count))
    }

    /// The time, in frames, after which a pair of peaks most often comes again.
    private var commonestPeriod: Int32? {
        var lastSeen: [UInt32: Int32] = [:]
        var counts: [Int32: Int] = [:]
        let longest = Int32(min(16, seconds / Double(Peaks.leastRounds)) * Double(Peak.rate))
        for pair in PeakFormat.landmarks(in: bytes) {
            guard let before: Int32 = lastSeen.updateValue(pair.position, forKey: pair.cell) else { continue }
            if pair.position - before > 4, pair.position - before <= longest {
                counts[pair.position - before, default: 0] += 1
            }
        }
        return counts.max { ($0.value, $0.key) < ($1.value, $1.key) }?.key
    }
}
