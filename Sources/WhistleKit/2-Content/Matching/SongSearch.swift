/// What someone has of a song. Each part is nil when there is too little of it to search for.
struct Clues {
    var melody: Query?
    var peaks: Peaks?
    var words: WordQuery?
}

extension Clues {
    /// A whistle's sound, and any words that its asker remembers.
    init(of whistle: StoredWhistle, in context: Context) throws {
        melody = Query(try context.melodies.melody(of: whistle.asset))
        peaks = try context.peaks.peaks(of: whistle.asset)
        words = whistle.wordsToMatch.flatMap(WordQuery.init)
    }
}

/// One search of a library's tunes and recordings, in every way that its clues allow. What is out of scope is left out
/// before anything is compared, so it can neither appear nor push anything off a shortlist.
struct SongSearch {
    enum Tunes: Equatable {
        case none
        case all
        case book(Int)

        /// On a tune `t`; nil for no tunes.
        var condition: SQL? {
            switch self {
            case .none: nil
            case .all: "1 = 1"
            case .book(let book): "t.book = \(book)"
            }
        }
    }

    /// Every whistle of one recording, or one tune, or nothing for a tune that is only a rival.
    typealias Reference = Matcher.Reference<[Finding.Source]>

    let context: Context
    let tunes: Tunes
    /// The condition on a whistle `w`; nil for no recordings.
    let recordings: SQL?
    /// Whether the recordings are solved. Each state has a shortlist, so that open questions cannot crowd out an answer.
    var solvedStates: [Bool] = [true, false]
    /// How many results are wanted.
    var most: Int = 10

    /// Best first. A search of the tunes is for a name, so there an unsolved whistle displaces none that is likely.
    func findings(for clues: Clues) throws -> [Finding] {
        let byMelody: [Finding] = try clues.melody.map(findings(ofMelody:)) ?? []
        let isNamed: Bool = byMelody.contains(where: endsSearch)
        let byExcerpt: [Finding] = try clues.peaks.map { try findings(ofExcerpt: $0, isNamedAlready: isNamed) } ?? []
        let byWords: [Finding] = try clues.words.map(findings(ofWords:)) ?? []
        let found: [Finding] =
            byExcerpt.isEmpty && byWords.isEmpty ? byMelody : Finding.combining(byExcerpt + byMelody + byWords)
        if tunes == .none { return found }
        let bestName: Int? = found.firstIndex(where: \.hasName)
        func precedence(_ index: Int) -> Int {
            if found[index].hasName && found[index].isLikely { return 0 }
            if found[index].isConfident { return 1 }
            return index == bestName ? 2 : 3
        }
        return found.indices.sorted { (precedence($0), $0) < (precedence($1), $1) }.map { found[$0] }
    }

    /// Someone's answer may be wrong, so where there are tunes to search, only one of those is enough.
    func endsSearch(_ finding: Finding) -> Bool {
        finding.isConfident && finding.hasName && (tunes == .none || finding.places.contains { $0.source.tune != nil })
    }

    /// The tune `t` for which a condition holds.
    func tune(where condition: SQL, isShown: Bool = true) throws -> Reference {
        let (tune, melody): (Tune, Melody) = try context.tunes.tune(where: condition, called: "in the index")
        return Reference(isShown ? [.tune(tune)] : [], melody: melody, names: SongKeys(of: [.tune(tune)]))
    }

    /// The whistles in scope whose recording has this row.
    func recording(
        _ key: Int, of kind: IndexedTable<some IndexFormat>, isSolved: Bool, melody: Melody = Melody(notes: [])
    ) throws -> Reference {
        let whistles: [StoredWhistle] = try context.whistles.all(
            where: "w.asset = (SELECT asset FROM \(kind.table) WHERE seq = \(key)) AND \(recordings ?? "1 = 0")"
        ).filter { ($0.record.answer != nil) == isSolved }
        let sources: [Finding.Source] = whistles.map(Finding.Source.whistle)
        return Reference(sources, melody: melody, names: SongKeys(of: sources))
    }
}

extension SongKeys {
    /// A placeholder is a name that nothing else has.
    fileprivate init(of sources: [Finding.Source]) {
        self.init(titles: [])
        for source in sources {
            for name in source.names {
                formUnion(
                    name.isPlaceholder
                        ? SongKeys(titles: ["id \(source.id)"]) : SongKeys(titles: name.titles, credits: name.credits))
            }
        }
    }
}
