/// What a reference is called. References that share a credit are one song. Those that share only a title are one
/// where their melodies agree. An unsolved whistle has neither.
package struct SongKeys: Sendable {
    package private(set) var titles: Set<String>
    /// Each stands for a title together with an artist.
    package private(set) var credits: Set<String>

    package init(titles: [String], credits: [String] = []) {
        self.titles = Set(titles)
        self.credits = Set(credits)
    }

    package var isEmpty: Bool { titles.isEmpty }
    package var all: Set<String> { titles.union(credits) }

    package mutating func formUnion(_ other: SongKeys) {
        titles.formUnion(other.titles)
        credits.formUnion(other.credits)
    }

    func sharesCredit(with other: SongKeys) -> Bool { !credits.isDisjoint(with: other.credits) }

    package func hasOtherArtist(than other: SongKeys) -> Bool {
        !credits.isEmpty && !other.credits.isEmpty && !sharesCredit(with: other)
    }
}
