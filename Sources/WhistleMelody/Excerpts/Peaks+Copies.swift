import WhistleSystem

extension Peaks {
    /// A copy in a lossy format keeps 70 to 90% of a record's peaks.
    private static let leastShare: Double = 0.6
    /// Two records may start alike, so every part must agree, though a short one is noisier.
    private static let leastShareOfAPart: Double = 0.35
    private static let parts: Int = 8
    /// An encoder's delay can move a whole record by a few frames.
    private static let shiftsOfACopy: ClosedRange<Int32> = -3...3
    private static let peaksCompared: Int = 400

    /// Those of a part of the sound, timed from its start.
    package func part(_ seconds: Range<Double>) -> Peaks {
        let first = Int(seconds.lowerBound * Double(Peak.rate))
        let end = Int(min(seconds.upperBound, Melody.mostSeconds + 1) * Double(Peak.rate))
        return Peaks(
            within(first..<max(first, end)).map {
                Peak(frame: $0.frame - Int32(first), pitch: $0.pitch, strength: $0.strength)
            })
    }

    /// The place of the first that is this very record from start to end.
    package func firstCopy(among others: [Peaks]) -> Int? {
        if others.isEmpty { return nil }
        func key(_ frame: Int32, _ pitch: Int16) -> Int { Int(frame) * 2 * Peak.pitchCount + Int(pitch) }
        var near: Set<Int> = []
        for peak in all {
            for frame in peak.frame - 1...peak.frame + 1 {
                for pitch in peak.pitch - 1...peak.pitch + 1 { near.insert(key(frame, pitch)) }
            }
        }
        return others.firstIndex { other in
            let peaks: [Peak] = other.all
            let sample: [Peak] = stride(from: 0, to: peaks.count, by: 1 + peaks.count / Peaks.peaksCompared).map {
                peaks[$0]
            }
            let parts: [[Peak]] = sample.split(intoRunsOf: 1 + sample.count / Peaks.parts)
            return Peaks.shiftsOfACopy.contains { shift in
                func share(_ peaks: [Peak]) -> Double {
                    Double(peaks.count { near.contains(key($0.frame + shift, $0.pitch)) }) / Double(peaks.count)
                }
                return share(sample) > Peaks.leastShare
                    && parts.allSatisfy { $0.count < 10 || share($0) > Peaks.leastShareOfAPart }
            }
        }
    }
}
