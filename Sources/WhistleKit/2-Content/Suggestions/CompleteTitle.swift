/// Offers titles for a guess: those of tunes, and answers that both the caller and the whistle's listeners could list.
public struct CompleteTitle: Request {
    /// A song that could be guessed.
    public struct Title: Codable, Hashable, Sendable {
        public let title: String
        public let artist: String?
    }

    /// At most ten.
    public typealias Response = [Title]
    public let whistle: Whistle.ID
    /// Words that must each start a word of the title or the artist. Fewer than two letters find nothing.
    public let search: String

    public init(_ search: String, for whistle: Whistle.ID) {
        self.whistle = whistle
        self.search = search
    }
}

extension CompleteTitle: ReadOperation {
    func run(in context: Context) throws -> [Title] {
        let target: StoredWhistle = try context.whistles.requireVisible(whistle)
        // "Salt and" must find "Salt & Smoke".
        let typed: [String] = SearchWords.toFind(try context.limits.title(search, called: "search") ?? "").distinct
        let essential: [String] = typed.filter { $0 != "the" && !NameWords.conjunctions.contains($0) }
        let words: [String] = essential.joined().utf8.count > 1 ? essential : typed
        guard words.joined().utf8.count > 1 else { return [] }
        let answers: [Title] = try context.transaction.rows(
            """
            SELECT s.title, s.artist FROM \(SuggestionTable.tables)
            WHERE s.seq IN (\(context.transaction.keys(in: Schema.suggestionWords, matching: words.map { [$0] })))
            AND s.state = 'accepted' AND \(context.access.mayList) AND \(Access.wholeAudienceMayList(of: target))
            AND NOT \(SuggestionTable.isByTheBanned) ORDER BY s.seq DESC LIMIT 50
            """
        ).map { try Title(title: $0["title"], artist: $0["artist"]) }
        try context.access.requireAdmitted()
        let start: String = SongName(search, by: nil).key
        let startingSo: SQL =
            "SELECT seq FROM tune WHERE name_key >= \(start) AND name_key < \(start + "\u{10FFFF}") ORDER BY name_key"
        // Each query stops early, so that a large collection is no slower.
        let rows: [Row] = try [startingSo, context.tunes.keys(withWords: words)].flatMap { keys in
            try context.transaction.rows(
                """
                SELECT \(TuneTable.columns) FROM \(TuneTable.tables)
                WHERE t.seq IN (\(keys) LIMIT 30) ORDER BY t.title_key, t.seq
                """)
        }
        let tunes: [Title] = try rows.map(context.tunes.tune).map { Title(title: $0.title, artist: $0.credit) }
        let all: [(title: Title, song: SongName)] = (tunes + answers).map { ($0, SongName($0.title, by: $0.artist)) }
        var offered: [(title: Title, song: SongName)] = []
        for next in all.filter({ $0.song.key.hasPrefix(start) }) + all
        where offered.count < 10 && !next.song.isPlaceholder {
            if !offered.contains(where: { $0.song.mayBe(next.song) }) { offered.append(next) }
        }
        return offered.map(\.title)
    }
}
