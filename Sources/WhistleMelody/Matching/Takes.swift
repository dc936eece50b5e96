import Glibc
import WhistleSystem

/// Finds which recordings are takes of one idea. Unlike a search for a name, it expects many right answers.
package struct Takes: Sendable {
    /// How much better than by chance the first's melody is found in the second.
    package struct Link: Sendable {
        package let first: Int
        package let second: Int
        package let strength: Float

        package init(_ first: Int, _ second: Int, strength: Float) {
            self.first = first
            self.second = second
            self.strength = strength
        }
    }

    private static let candidates: Int = 12
    private static let linksKept: Int = 8
    /// What a link must reach to join two groups, among up to 400 recordings. docs/internals/accuracy.md says how it was set.
    private static let leastStrength: Float = 5.5
    /// What a link loses when it has been found only one way.
    private static let oneWayPenalty: Float = 1.5

    private let melodies: [Melody]
    private let outlines: [[Int16]]
    private let rivals: [Line]
    private let rivalOutlines: [[Int16]]

    /// `rivals` are unrelated tunes, which show how well a recording fits by chance.
    package init(among melodies: [Melody], rivals: [Melody]) {
        self.melodies = melodies
        outlines = melodies.map(Line.outline(of:))
        self.rivals = rivals.map(Line.init)
        rivalOutlines = self.rivals.map(\.outline)
    }

    package func links(from index: Int) -> [Link] {
        guard let query: Line = Query(melodies[index])?.excerpts.first else { return [] }
        let aligner = Aligner(query)
        func fits(among outlines: [[Int16]], count: Int, line: (Int) -> Line) -> [(index: Int, score: Float)] {
            Scan.shortlist(query, among: outlines, count: count).compactMap { hit in
                aligner.align(with: line(hit.index), near: hit).map {
                    (hit.index, Evidence.score($0, scanCost: hit.cost))
                }
            }.sorted { $0.score > $1.score }
        }
        // The best two rivals may be the very song.
        let chance: Float =
            fits(among: rivalOutlines, count: Takes.candidates) { rivals[$0] }.dropFirst(2).map(\.score).mean ?? 0
        let weight: Float = Calibration.weightOfLead(onNotes: Float(query.stepCount))
        return fits(among: outlines, count: Takes.candidates + 1) { Line(melodies[$0]) }.filter { $0.index != index }
            .prefix(Takes.linksKept).map { Link(index, $0.index, strength: ($0.score - chance) * weight) }.filter {
                $0.strength > 1
            }
    }

    /// Those of two or more, each in order.
    package static func groups(of count: Int, joinedBy links: [Link]) -> [[Int]] {
        // Chance links grow with the collection, and are a quarter as many for each unit of strength.
        let least: Float = leastStrength + 0.75 * log(max(1, Float(count) / 400))
        let pairs: [Link] = Dictionary(grouping: links) { [min($0.first, $0.second), max($0.first, $0.second)] }.map {
            pair, ways in
            Link(pair[0], pair[1], strength: (ways.map(\.strength).mean ?? 0) - (ways.count == 1 ? oneWayPenalty : 0))
        }.sorted { ($0.strength, $0.first, $0.second) > ($1.strength, $1.first, $1.second) }
        var neighbours: [[Int]] = Array(repeating: [], count: count)
        for pair in pairs where pair.strength > least / 2 {
            neighbours[pair.first].append(pair.second)
            neighbours[pair.second].append(pair.first)
        }
        var groupOf: [Int] = Array(0..<count)
        var members: [[Int]] = groupOf.map { [$0] }
        for pair in pairs where pair.strength >= least && groupOf[pair.first] != groupOf[pair.second] {
            let sides: [Int] = [groupOf[pair.first], groupOf[pair.second]].sorted {
                members[$0].count < members[$1].count
            }
            let small: Int = sides[0]
            let large: Int = sides[1]
            // One lucky link must not join two ideas, so each member needs about two into the other group.
            let support: Int = members[small].reduce(0) { $0 + neighbours[$1].count { groupOf[$0] == large } }
            guard 2 * support >= members[small].count * min(4, members[large].count) else { continue }
            for member in members[small] { groupOf[member] = large }
            members[large] += members[small]
            members[small] = []
        }
        return members.filter { $0.count > 1 }.map { $0.sorted() }
    }
}
