import WhistleSystem

/// Some seconds of a clip, to be looked for in records by their peaks.
package struct Excerpt: Sendable {
    package struct Fit: Sendable {
        /// Where in the record the clip's music begins.
        package let offsetSeconds: Double
        /// How well the two agree. Chance seldom gives more than 4.
        package let score: Float
        /// That this is the very recording.
        package let logOdds: Float
        /// Many songs may be built on one loop or drone, so having it names none of them.
        package let isMonotonous: Bool
    }

    package enum Search: Sendable {
        /// Looks up only the strongest peaks, which is enough for a clear clip.
        case brief
        case thorough
        /// Tries other speeds, tempos and keys, each of them briefly.
        case altered

        /// How many records of a scope the votes pass to the check.
        package var recordsChecked: Int { self == .thorough ? 100 : 40 }
    }

    private static let manyPerSecond: Int = 60
    private static let fewPerSecond: Int = 12
    private static let longest: Int = 12 * Peak.rate
    private static let longestStep: Int = 10 * Peak.rate
    private static let leastPeaks: Int = 20
    /// A match that is less likely is not worth a mention.
    private static let leastLogOdds: Float = -1.5

    /// Their frames count from its middle, so that an error in the speed moves both ends least.
    private let peaks: [Peak]
    private let frames: Range<Int>
    private let map: PeakMap
    private let search: Search
    private var isAltered: Bool { search == .altered }
    private var alterations: [Alteration] { isAltered ? Alteration.all : [.none] }

    /// Overlapping parts that cover a clip, each made when it is reached.
    package static func all(in clip: Peaks, for search: Search) -> some Sequence<Excerpt> {
        let total: Int = Int(min(clip.seconds, Peaks.mostClipSeconds) * Double(Peak.rate)) + 2
        let length: Int = min(total, longest)
        let steps: Int = (total - length + longestStep - 1) / longestStep
        return (0...steps).lazy.map { $0 * (total - length) / max(1, steps) }.compactMap {
            Excerpt(of: clip, in: $0..<$0 + length, for: search)
        }
    }

    private init?(of clip: Peaks, in part: Range<Int>, for search: Search) {
        let middle: Int = part.lowerBound + part.count / 2
        peaks = clip.within(part).map { Peak(frame: $0.frame - Int32(middle), pitch: $0.pitch, strength: $0.strength) }
        guard peaks.count >= Excerpt.leastPeaks else { return nil }
        frames = part.lowerBound - middle..<part.upperBound - middle
        map = PeakMap(peaks, frames: frames)
        self.search = search
    }

    package func votes(in index: Index<PeakFormat>) throws -> LandmarkVotes {
        let chosen: [Peak] =
            search == .thorough
            ? peaks.strongest(perSecond: Excerpt.manyPerSecond) : peaks.thinned(toPerSecond: Excerpt.fewPerSecond)
        return try index.votes(from: alterations.map { PeakFormat.allPairs(of: $0.undone(on: chosen)) })
    }

    /// Checks the records that the votes chose. Each has nil if it is not much better than chance.
    package func fits(in records: [(key: Int, peaks: Peaks)], chosenBy votes: LandmarkVotes) -> [Fit?] {
        let overlays: [Overlay?] = records.parallelMap { bestOverlay(of: $1, at: votes.places(in: $0)) }
        let chance = ExcerptOdds(
            among: overlays.compactMap { $0?.score }, pairsSearched: votes.entriesSearched, isAltered: isAltered)
        return zip(records, overlays).map { record, overlay in
            guard let overlay, case let logOdds = chance.logOdds(of: overlay.score), logOdds >= Excerpt.leastLogOdds
            else { return nil }
            let start: Int = max(0, overlay.start(ofClipFrom: frames.lowerBound))
            let isMonotonous: Bool = logOdds > 0 && record.peaks.isMonotonous
            return Fit(
                offsetSeconds: Double(start) / Double(Peak.rate), score: overlay.score,
                logOdds: isMonotonous ? 0 : logOdds, isMonotonous: isMonotonous)
        }
    }

    private func bestOverlay(of record: Peaks, at places: [LandmarkVotes.Place]) -> Overlay? {
        places.filter { 2 * $0.votes > places[0].votes }.flatMap { place -> [Overlay] in
            let reach = Int(0.55 * Float(frames.count) * alterations[place.list].tempo)
            let near: [Peak] = record.within(place.offset - reach..<place.offset + reach)
            return (isAltered ? alterations[place.list].finer : [.none]).map {
                Overlay(near, on: map, middle: place.offset, alteration: $0)
            }
        }.max { $0.score < $1.score }
    }
}
