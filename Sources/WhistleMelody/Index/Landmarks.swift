import CMelodyScan
import WhistleSystem

/// An index of small things that a query shares exactly with its source, and at one offset: pairs of peaks, or runs of
/// letters. An entry is a position, counted through all of a segment's passages.
package protocol LandmarkFormat: IndexFormat where Entry == UInt32 {
    /// Positions count from the row's start.
    static func landmarks(in content: [UInt8]) -> [landmark]
    /// For a segment with this many of its index's entries.
    static func rules(among entryCount: Int, of total: Int) -> landmark_rules
}

extension LandmarkFormat {
    static var passageLength: Int { 512 }

    package static func filing(_ content: [UInt8]) -> Filing<UInt32> {
        let found: [landmark] = landmarks(in: content)
        let positions: [UInt32] = found.map { UInt32($0.position) }
        return Filing(
            cells: found.map(\.cell), entries: positions, passageCount: Int(positions.max() ?? 0) / passageLength + 1)
    }

    package static func move(_ entry: inout UInt32, byPassages count: Int) {
        entry &+= UInt32(truncatingIfNeeded: count * passageLength)
    }
}

/// The places in an index's rows where many of a query's landmarks line up.
package struct LandmarkVotes: Sendable {
    struct Place: Sendable {
        /// Which of the query's lists of landmarks found it.
        let list: Int
        /// The position in the row that the query's zero falls on.
        let offset: Int
        let votes: Int
    }

    /// A chorus comes several times, and the most votes do not always go to the right one.
    private static let placesPerRow: Int = 4

    let entriesSearched: Int
    private var placesByKey: [Int: [Place]] = [:]

    package var ranking: Ranking {
        Ranking(scores: [placesByKey.map { Ranking.Score(key: $0, votes: Float($1.first?.votes ?? 0)) }])
    }

    /// Best first.
    func places(in key: Int) -> [Place] { placesByKey[key] ?? [] }

    fileprivate init(_ found: [(key: Int, place: Place)], among entryCount: Int) {
        entriesSearched = entryCount
        for (key, place) in found.sorted(by: { $0.place.votes > $1.place.votes }) {
            let earlier: [Place] = places(in: key)
            let isRepeat: Bool = earlier.contains { $0.list == place.list && abs($0.offset - place.offset) <= 4 }
            if !isRepeat, earlier.count < LandmarkVotes.placesPerRow { placesByKey[key, default: []].append(place) }
        }
    }
}

extension Index where Format: LandmarkFormat {
    /// Each list is voted on by itself.
    func votes(from lists: [[landmark]]) throws -> LandmarkVotes {
        let total: Int = segments.reduce(0) { $0 + $1.entries.count }
        typealias Found = [(key: Int, place: LandmarkVotes.Place)]
        let shares: [[Segment<Format>]] = (0..<min(processorCount, segments.count)).map { first in
            stride(from: first, to: segments.count, by: processorCount).map { segments[$0] }
        }
        let found: [Result<Found, any Error>] = shares.parallelMap { share in
            // Fresh memory costs more than the votes do, so each thread has its counters once.
            let counters: UnsafeMutablePointer<UInt8> = .allocate(capacity: landmark_counter_count)
            defer { counters.deallocate() }
            return Result { try share.flatMap { try $0.places(for: lists, among: total, counters: counters) } }
        }
        return LandmarkVotes(try found.flatMap { try $0.get() }, among: total)
    }
}

extension Segment where Format: LandmarkFormat {
    fileprivate func places(for lists: [[landmark]], among total: Int, counters: UnsafeMutablePointer<UInt8>) throws
        -> [(key: Int, place: LandmarkVotes.Place)]
    {
        let table = landmark_table(
            cell_starts: cellStarts.baseAddress, positions: entries.baseAddress, position_count: entries.count)
        var rules: landmark_rules = Format.rules(among: entries.count, of: total)
        rules.usual_count = max(16, rules.usual_count / lists.count)
        var hits: [landmark_hit] = Array(repeating: landmark_hit(), count: 8 * rules.usual_count)
        var places: [(key: Int, place: LandmarkVotes.Place)] = []
        for (list, landmarks) in lists.enumerated() {
            let count: Int = landmark_vote(table, landmarks, landmarks.count, rules, counters, &hits, hits.count)
            guard count >= 0 else {
                throw Problem(.system, "There is not enough memory for the search.", hint: "Free some, and try again.")
            }
            for hit in hits[..<count] where Int(hit.stored_position) / Format.passageLength < passages.count {
                let key: Int = passages[Int(hit.stored_position) / Format.passageLength].key
                let position: Int = Int(hit.stored_position) - firstPassage(of: key) * Format.passageLength
                let offset: Int = position - Int(hit.query_position)
                places.append((key, LandmarkVotes.Place(list: list, offset: offset, votes: Int(hit.votes))))
            }
        }
        return places
    }
}
