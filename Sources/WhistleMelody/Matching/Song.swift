import Glibc

/// The shortlisted references that go by one name, taken together.
struct Song<Item: Sendable> {
    private let best: Fit<Item>
    private var others: [Fit<Item>] = []
    private var score: Float
    /// Other songs that only have its title.
    private var namesakes: [Fit<Item>] = []

    var hasName: Bool { !best.names.isEmpty }

    /// Best first.
    static func gathering(_ fits: [Fit<Item>]) -> [Song] {
        var songs: [Song] = []
        var places: [String: Int] = [:]
        for fit in fits.sorted(by: { $0.score > $1.score }) {
            let place: Int = fit.names.all.compactMap { places[$0] }.min() ?? songs.count
            if place == songs.count {
                songs.append(Song(best: fit, score: fit.score))
            } else {
                songs[place].others.append(fit)
            }
            for name in fit.names.all where places[name] == nil { places[name] = place }
        }
        let chance: Float = songs.filter(\.hasName).prefix(Calibration.rankOfChance).last?.score ?? 0
        for place in songs.indices {
            songs[place].score += songs[place].support(above: chance)
            songs[place].partFromNamesakes(chance: chance)
        }
        return songs.sorted { $0.score > $1.score }
    }

    /// A reference that fits much worse than the best is another song if it has another artist, or if it has none and
    /// still beats chance. Otherwise it may be another part of this one. Another artist's must have its notes too.
    private mutating func partFromNamesakes(chance: Float) {
        var names: SongKeys = best.names
        var kept: [Fit<Item>] = []
        for fit in others {
            let hasOtherArtist: Bool = fit.names.hasOtherArtist(than: names)
            let hasNotes: Bool =
                !hasOtherArtist || fit.alignment.distance(to: best.alignment) < Calibration.distanceOfAnotherSong
            if fit.score >= (chance + best.score) / 2, hasNotes {
                kept.append(fit)
            } else if hasOtherArtist || (fit.score > chance && !fit.names.sharesCredit(with: names)) {
                namesakes.append(fit)
            } else {
                continue
            }
            names.formUnion(fit.names)
        }
        others = kept
    }

    /// Best first.
    static func withNamesakes(_ songs: [Song]) -> [Song] {
        (songs + songs.flatMap(\.namesakes).map { Song(best: $0, score: $0.score) }).sorted {
            $0.score > $1.score
        }
    }

    /// Each performance errs in its own way, so a second that fits better than chance is new evidence. A copy is not.
    private func support(above chance: Float) -> Float {
        let second: Fit<Item>? = others.first { !$0.alignment.meetsSameNotes(as: best.alignment) }
        return second.map { Calibration.secondReferenceShare * max(0, $0.score - chance) } ?? 0
    }

    /// Its best reference, with the score of them all.
    private var whole: Fit<Item> {
        var fit: Fit<Item> = best
        fit.score = score
        return fit
    }

    /// A match is sure when it stands clear of the next ten different melodies, and the more notes that lead rests on.
    /// The score alone says little, since a poor singer fits everything badly. Both lists are best first.
    static func judge(_ songs: [Song], against others: [Song], for excerpt: Line, among references: Int) -> [Matcher
        .Match<Item>]
    {
        let field = Field(others.map(\.whole))
        var certainty: Float = 1
        return songs.map { song in
            let rivals: [Float] = certainty > Calibration.negligibleCertainty ? field.rivals(of: song.best) : []
            let odds: Float = Calibration.logOdds(
                ofLead: song.score - (rivals.mean ?? song.score), onNotes: song.best.notes(of: excerpt),
                of: song.best.kind, among: references)
            // However far ahead of the field it is, it cannot be sure while one rival is close.
            let oddsAgainstBest: Float = song.score - (rivals.first ?? song.score) + Calibration.oddsWhenLevel
            certainty = rivals.isEmpty ? 0 : min(certainty, 1 / (1 + exp(-min(odds, oddsAgainstBest))))
            return Matcher.Match(
                places: ([song.best] + song.others).map { ($0.item, $0.alignment.offsetSeconds) },
                names: song.others.reduce(into: song.best.names) { $0.formUnion($1.names) },
                certainty: Double(certainty), score: song.score)
        }
    }
}
