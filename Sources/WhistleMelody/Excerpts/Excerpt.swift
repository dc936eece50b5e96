import Glibc

/// Some seconds of a clip, to be looked for in records by their peaks.
package struct Excerpt: Sendable {
    package struct Fit: Sendable {
        /// Where in the record the clip's music begins.
        package let offsetSeconds: Double
        /// How far the agreement is above chance, in standard deviations.
        package let score: Float
        /// That this is the very recording.
        package let logOdds: Float
    }

    private static let longest: Int = 12 * Peak.rate
    private static let longestStep: Int = 10 * Peak.rate
    private static let leastPeaks: Int = 20
    private static let peaksLookedUpPerSecond: Int = 60
    /// Fewer, since they are looked up again for each alteration.
    private static let peaksLookedUpPerSecondIfAltered: Int = 12
    /// The score that is as likely to be chance as not, among a million pairs of peaks, which is some 200 records.
    private static let evenScore: Float = 5.9
    /// The best score by chance rises by this much for e times as many pairs.
    private static let chancePerLog: Float = 0.27
    /// An altered clip has some hundreds of times as many ways to be lucky.
    private static let chanceOfAltering: Float = 1.2
    private static let logOddsPerDeviation: Float = 2.6
    /// A match that is less likely is not worth a mention.
    private static let leastLogOdds: Float = -1.5

    /// Their frames count from its middle, so that an error in the speed moves both ends least.
    private let peaks: [Peak]
    private let frames: Range<Int>
    private let map: PeakMap
    private let isAltered: Bool
    private var alterations: [Alteration] { isAltered ? Alteration.all : [.none] }

    /// Overlapping parts that cover a clip, each made when it is reached.
    /// With `isAltered`, they are looked for at other speeds, tempos and keys.
    package static func all(in clip: Peaks, isAltered: Bool) -> some Sequence<Excerpt> {
        let total: Int = Int(min(clip.seconds, Peaks.mostClipSeconds) * Double(Peak.rate)) + 2
        let length: Int = min(total, longest)
        let steps: Int = (total - length + longestStep - 1) / longestStep
        return (0...steps).lazy.map { $0 * (total - length) / max(1, steps) }.compactMap {
            Excerpt(of: clip, in: $0..<$0 + length, isAltered: isAltered)
        }
    }

    private init?(of clip: Peaks, in part: Range<Int>, isAltered: Bool) {
        let middle: Int = part.lowerBound + part.count / 2
        peaks = clip.within(part).map { Peak(frame: $0.frame - Int32(middle), pitch: $0.pitch, strength: $0.strength) }
        guard peaks.count >= Excerpt.leastPeaks else { return nil }
        frames = part.lowerBound - middle..<part.upperBound - middle
        map = PeakMap(peaks, frames: frames)
        self.isAltered = isAltered
    }

    package func votes(in index: Index<PeakFormat>) throws -> LandmarkVotes {
        let chosen: [Peak] =
            isAltered
            ? peaks.thinned(toPerSecond: Excerpt.peaksLookedUpPerSecondIfAltered)
            : peaks.strongest(perSecond: Excerpt.peaksLookedUpPerSecond)
        return try index.votes(from: alterations.map { PeakFormat.allPairs(of: $0.undone(on: chosen)) })
    }

    /// The best of the places that the votes chose in a record. Nil when none is much better than chance.
    package func fit(in record: Peaks, key: Int, chosenBy votes: LandmarkVotes) -> Fit? {
        var best: Overlay?
        for place in votes.places(in: key) {
            let reach: Int = frames.count
            let near: [Peak] = record.within(place.offset - reach..<place.offset + reach)
            let rough: Alteration = alterations[place.list]
            for alteration in isAltered ? rough.finer : [rough] {
                let overlay = Overlay(near, on: map, middle: place.offset, alteration: alteration)
                if overlay.score > best?.score ?? 0 { best = overlay }
            }
        }
        guard let best else { return nil }
        let millions: Float = max(0.5, Float(votes.entriesSearched) / 1e6)
        let even: Float =
            Excerpt.evenScore + Excerpt.chancePerLog * log(millions) + (isAltered ? Excerpt.chanceOfAltering : 0)
        let logOdds: Float = (best.score - even) * Excerpt.logOddsPerDeviation
        guard logOdds >= Excerpt.leastLogOdds else { return nil }
        return Fit(
            offsetSeconds: Double(max(0, best.start(ofClipFrom: frames.lowerBound))) / Double(Peak.rate),
            score: best.score,
            // Many songs may be built on one loop, so having it names none of them.
            logOdds: logOdds > 0 && record.isOneLoop ? 0 : logOdds)
    }
}
