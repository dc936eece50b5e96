import Glibc
import WhistleSystem

/// Finds which recordings are takes of one idea. Unlike a search for a name, it expects many right answers.
package struct Takes: Sendable {
    /// The log odds that the first's melody is in the second.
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

    /// How many recordings the index passes to the scan, and the scan to the aligner.
    private static let scanned: Int = 100
    private static let aligned: Int = 16
    private static let linksKept: Int = 8
    /// The log odds that a link must reach to join two groups. docs/internals/accuracy.md says how it was set.
    private static let leastStrength: Float = 1.3
    /// What a link needs to bear out another.
    private static let leastSupport: Float = -2
    /// What a link loses when it has been found only one way.
    private static let oneWayPenalty: Float = 1.5

    private let melodies: [Melody]
    private let outlines: [[Int16]]
    private var index: Index<MelodyFormat> = Index()
    private let rivals: [Line]
    private let rivalOutlines: [[Int16]]

    /// `rivals` are unrelated tunes, which show how well a recording fits by chance where there are few others.
    package init(among melodies: [Melody], rivals: [Melody]) throws {
        self.melodies = melodies
        outlines = melodies.map(Line.outline(of:))
        self.rivals = rivals.map(Line.init)
        rivalOutlines = self.rivals.map(\.outline)
        if melodies.count > 5 * Takes.scanned { try index.cover(Array(melodies.indices), from: MelodyList(melodies)) }
    }

    /// They depend only on the list of melodies.
    package func links(from place: Int) -> [Link] {
        guard let query: Line = Query(melodies[place])?.excerpts.first else { return [] }
        let aligner = Aligner(query)
        let others: [Int] = (index.isEmpty ? Array(melodies.indices) : index.ranking(for: query).best(Takes.scanned))
            .filter { $0 != place }
        let takes: [Fit<Int>] = Scan.shortlist(query, among: others.map { outlines[$0] }, count: Takes.aligned)
            .compactMap { hit in
                Fit(others[hit.index], kind: .hum, of: Line(melodies[others[hit.index]]), by: aligner, near: hit)
            }.sorted { $0.score > $1.score }
        let tunes: [Fit<Int>] = Scan.shortlist(query, among: rivalOutlines, count: Takes.aligned).compactMap { hit in
            Fit(-1, kind: .score, of: rivals[hit.index], by: aligner, near: hit)
        }
        let field = Field((takes + tunes).sorted { $0.score > $1.score })
        return takes.prefix(Takes.linksKept).map { fit in
            let lead: Float = fit.score - (field.rivals(of: fit).mean ?? fit.score)
            let odds: Float = Calibration.logOdds(
                ofLead: lead, onNotes: fit.notes(of: query), of: .hum, among: melodies.count)
            return Link(place, fit.item, strength: odds)
        }.filter { $0.strength > -3 }
    }

    /// Those of two or more, each in order.
    package static func groups(of count: Int, joinedBy links: [Link]) -> [[Int]] {
        let pairs: [Link] = Dictionary(grouping: links) { [min($0.first, $0.second), max($0.first, $0.second)] }.map {
            pair, ways in
            Link(pair[0], pair[1], strength: (ways.map(\.strength).mean ?? 0) - (ways.count == 1 ? oneWayPenalty : 0))
        }.sorted { ($0.strength, $0.first, $0.second) > ($1.strength, $1.first, $1.second) }
        var neighbours: [[Int]] = Array(repeating: [], count: count)
        for pair in pairs where pair.strength > leastSupport {
            neighbours[pair.first].append(pair.second)
            neighbours[pair.second].append(pair.first)
        }
        var groupOf: [Int] = Array(0..<count)
        var members: [[Int]] = groupOf.map { [$0] }
        for pair in pairs where pair.strength >= leastStrength && groupOf[pair.first] != groupOf[pair.second] {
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
