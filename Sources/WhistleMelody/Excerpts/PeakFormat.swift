import CMelodyScan

/// Files pairs of a sound's strongest peaks, by the first's pitch and the steps in pitch and time to the second.
package enum PeakFormat: LandmarkFormat {
    package static let version: Int = 1
    package static let cellCount: Int = pitchCells * intervalCells * gapCells
    package static let sizes: IndexSizes = IndexSizes(
        leastWorkToStart: 60_000, leastWorkToExtend: 60_000, entriesPerSegment: 12_000_000)

    private static let peaksPerSecond: Int = 12
    /// In frames.
    private static let gaps: ClosedRange<Int32> = 2...41
    /// In steps of pitch, as are the next two.
    private static let widestInterval: Int16 = 307
    /// The first pitch is filed coarsely, so that few speeds need be tried. An interval hardly moves with the speed.
    private static let pitchStep: Int = 8
    private static let intervalStep: Int = 5
    /// An echo moves a peak by a frame or two.
    private static let gapStep: Int = 3
    private static let pitchCells: Int = Peak.pitchCount / pitchStep
    private static let intervalCells: Int = 2 * Int(widestInterval) / intervalStep + 1
    private static let gapCells: Int = Int(gaps.upperBound) / gapStep + 1

    /// Each peak is paired with the two strongest that follow it, which are the likeliest to be heard in a noisy room.
    package static func landmarks(in content: [UInt8]) -> [landmark] {
        let peaks: [Peak] = Peaks(bytes: content).all.strongest(perSecond: peaksPerSecond)
        var landmarks: [landmark] = []
        for index in peaks.indices {
            // Each is a rank above a distance, so that the best two can be kept without branching.
            var best: Int = 0
            var second: Int = 0
            forEachPartner(of: index, in: peaks) { later in
                let ranked: Int = peaks[later].rank << 8 | (later - index)
                second = max(second, min(best, ranked))
                best = max(best, ranked)
            }
            if best > 0 { landmarks.append(pair(peaks[index], peaks[index + best & 0xFF])) }
            if second > 0 { landmarks.append(pair(peaks[index], peaks[index + second & 0xFF])) }
        }
        return landmarks
    }

    /// Every pair, since a query cannot tell which of them its record chose.
    static func allPairs(of peaks: [Peak]) -> [landmark] {
        var landmarks: [landmark] = []
        for index in peaks.indices {
            forEachPartner(of: index, in: peaks) { landmarks.append(pair(peaks[index], peaks[$0])) }
        }
        return landmarks
    }

    /// Drones, loops and the harmonics of a hum go to the fullest cells. A limit on the votes keeps every query quick.
    package static func rules(among entryCount: Int, of total: Int) -> landmark_rules {
        let allowance: Int = max(300, total / cellCount)
        return landmark_rules(
            bucket_bits: 2, least_votes: entryCount > 6_000_000 ? 4 : entryCount > 500_000 ? 3 : 2,
            votes_per_landmark: 20 + allowance * entryCount / max(1, total),
            usual_count: 600, votes_to_stay: 16)
    }

    @inline(__always)
    private static func forEachPartner(of index: Int, in peaks: [Peak], _ visit: (Int) -> Void) {
        let first: Peak = peaks[index]
        for later in index + 1..<peaks.count {
            let gap: Int32 = peaks[later].frame - first.frame
            if gap > gaps.upperBound { return }
            if gap >= gaps.lowerBound, abs(peaks[later].pitch - first.pitch) <= widestInterval { visit(later) }
        }
    }

    private static func pair(_ first: Peak, _ second: Peak) -> landmark {
        let interval: Int = Int(second.pitch - first.pitch + widestInterval) / intervalStep
        let gap: Int = Int(second.frame - first.frame) / gapStep
        let cell: Int = (interval * gapCells + gap) * pitchCells + Int(first.pitch) / pitchStep
        return landmark(cell: UInt32(cell), position: first.frame)
    }
}
