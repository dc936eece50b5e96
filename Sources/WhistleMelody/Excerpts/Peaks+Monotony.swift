import CMelodyScan

extension Peaks {
    /// A loop comes round at least this many times.
    private static let leastRounds: Int = 4
    private static let nearlyAll: Float = 0.8

    /// Whether it is one loop, as a metronome is, or one chord, as a drone is.
    var isMonotonous: Bool {
        let peaks: [Peak] = all
        let strong: [Peak] = peaks.strongest(perSecond: 8)
        return max(shareThatLoops(of: strong, among: peaks), shareThatDrones(of: strong, among: peaks))
            >= Peaks.nearlyAll
    }

    /// Those that come again after the same short time.
    private func shareThatLoops(of strong: [Peak], among peaks: [Peak]) -> Float {
        guard let period: Int32 = commonestPeriod, let end: Int32 = peaks.last?.frame else { return 0 }
        var later: ArraySlice<Peak> = peaks[...]
        return strong.filter { $0.frame + period < end }.share { peak in
            later = later.drop { $0.frame < peak.frame + period - 2 }
            return later.prefix { $0.frame <= peak.frame + period + 2 }.contains { abs($0.bin - peak.bin) < 1 }
        }
    }

    /// Those whose frequency sounds in nearly every second.
    private func shareThatDrones(of strong: [Peak], among peaks: [Peak]) -> Float {
        let seconds: [ArraySlice<Peak>] = peaks.seconds
        var secondsByBin: [Int: Float] = [:]
        for second in seconds {
            for bin in Set(second.flatMap { [Int($0.bin), Int($0.bin) + 1] }) { secondsByBin[bin, default: 0] += 1 }
        }
        // In a few seconds, any sound would seem to be there all the time.
        let least: Float = max(5, Peaks.nearlyAll * Float(seconds.count))
        return strong.share { secondsByBin[Int($0.bin + 0.5), default: 0] >= least }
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

extension [Peak] {
    fileprivate func share(where holds: (Peak) -> Bool) -> Float {
        Float(count(where: holds)) / Float(Swift.max(1, count))
    }
}
