/// Keeps the words of each whistle and each suggestion, and finds whistles by them.
struct SearchIndex {
    let transaction: any Transaction

    func follow(_ events: [Event]) throws {
        var whistles: [Int] = []
        var suggestions: [Int] = []
        for event in events {
            switch event {
            case .whistle(let seq, .added), .whistle(let seq, .edited), .whistle(let seq, .fileChanged),
                .whistle(let seq, .deleted):
                whistles.append(seq)
            case .suggestion(let seq, _, .added), .suggestion(let seq, _, .edited),
                .suggestion(let seq, _, .hiddenOrRestored), .suggestion(let seq, _, .deleted):
                suggestions.append(seq)
            case .whistle, .suggestion, .message, .channel, .person, .notice: break
            }
        }
        try whistles.distinct.forEach(update(whistle:))
        try suggestions.distinct.forEach(update(suggestion:))
    }

    /// For a migration.
    func rebuild(whistle seq: Int) throws {
        try update(whistle: seq)
        try transaction.values("SELECT seq FROM suggestion WHERE whistle = \(seq)").forEach(update(suggestion:))
    }

    /// Brings its words up to date, or removes them if it is gone.
    private func update(whistle seq: Int) throws {
        var words: [String] = []
        if let row: Row = try transaction.rows("SELECT *, NULL AS channel_name FROM whistle WHERE seq = \(seq)").first {
            let details = try WhistleDetails(row)
            let origin = try Origin(row)
            let owner: Int = try row["owner"]
            let shown: [String: String] = details.shownFields
            let hidden: [String: String] = details.fields.filter { shown[$0.key] == nil }
            words = try SearchIndex.words(of: [details.title, details.comment], fields: shown)
            words += try SearchIndex.words(
                of: [origin.fileName, origin.path] + Array(origin.tags.values), fields: hidden
            ).map {
                SearchIndex.word($0, onlyFor: owner)
            }
        }
        try transaction.setWords(Set(words).sorted(), for: seq, in: Schema.whistleWords)
    }

    private static func words(of texts: [String?], fields: [String: String]) throws -> [String] {
        try (texts.compactMap { $0 } + fields.flatMap { [$0, $1] }).flatMap(SearchWords.toIndex)
            + fields.flatMap { name, text in try values(inField: text).map { try word(field: name, value: $0) } }
    }

    private func update(suggestion seq: Int) throws {
        let text: String? = try transaction.value(
            "SELECT title || ' ' || coalesce(artist, '') FROM suggestion WHERE seq = \(seq) AND state <> 'hidden'")
        try transaction.setWords(Set(SearchWords.toIndex(text ?? "")).sorted(), for: seq, in: Schema.suggestionWords)
    }

    /// Holds for a whistle `w` that has every word of the text, among its own and its suggestions'.
    func condition(for text: String, access: Access) throws -> SQL {
        let groups: [[String]] = SearchWords.toFind(text).distinct.map { SearchIndex.forms(of: $0, for: access) }
        if groups.isEmpty { return "1 = 0" }
        // The index would gather every whistle that has a common word, where trying each in turn soon fills a page.
        var common: [[String]] = groups.count <= 4 ? try groups.filter { try isCommon([$0]) } : []
        if common.count == groups.count, common.count > 1, try !isCommon(common) { common = [] }
        let rare: [[String]] = groups.filter { !common.contains($0) }
        return ((rare.isEmpty ? [] : [isCandidate(for: rare)]) + groups.map(SearchIndex.hasWord)).joined(" AND ")
    }

    /// It has all of the words itself, or a suggestion has some of them.
    private func isCandidate(for groups: [[String]]) -> SQL {
        let guesses: SQL = transaction.keys(in: Schema.suggestionWords, matching: [groups.map { $0[0] }])
        return """
            w.seq IN (\(transaction.keys(in: Schema.whistleWords, matching: groups))
            UNION ALL SELECT whistle FROM suggestion WHERE seq IN (\(guesses)))
            """
    }

    private static func hasWord(_ group: [String]) -> SQL {
        let inWhistle: SQL = "SELECT \(test(for: [group])) FROM whistle_words WHERE rowid = w.seq"
        let inGuess: SQL = "SELECT \(test(for: [[group[0]]])) FROM suggestion_words WHERE rowid = g.seq"
        // Given EXISTS, PostgreSQL may test every suggestion in the library beforehand.
        let firstGuess: SQL = "SELECT 1 FROM suggestion g WHERE g.whistle = w.seq AND (\(inGuess)) LIMIT 1"
        return "((\(inWhistle)) OR (w.suggestion_count > 0 AND (\(firstGuess)) IS NOT NULL))"
    }

    /// Whether 3% of both the newest whistles and the oldest have the words.
    private func isCommon(_ groups: [[String]]) throws -> Bool {
        try ["DESC", "ASC"].allSatisfy { (end: SQL) in
            let sample: SQL =
                "SELECT substr(words, 1, 4000) AS words FROM whistle_words ORDER BY rowid \(end) LIMIT 500"
            return try transaction.exists(
                "SELECT 1 FROM (SELECT 1 FROM (\(sample)) sample WHERE \(SearchIndex.test(for: groups)) LIMIT 1 OFFSET 14) enough"
            )
        }
    }

    /// What the index would say of one row's `words`.
    private static func test(for groups: [[String]]) -> SQL {
        groups.map { prefixes -> SQL in
            let patterns: [String] = prefixes.map {
                "% "
                    + TextIndex.shortened($0).split(separator: "_", omittingEmptySubsequences: false).joined(
                        separator: "!_") + "%"
            }
            return "(\(patterns.map { "' ' || words LIKE \($0) ESCAPE '!'" }.joined(" OR ")))"
        }.joined(" AND ")
    }

    /// Holds for a whistle `w` that has these fields, in any case and with any accents. An empty value is any value.
    func condition(forFields fields: [(name: String, values: [String])], access: Access) throws -> SQL {
        let groups: [[String]] = try fields.map { name, values in
            try values.flatMap { try SearchIndex.forms(of: SearchIndex.word(field: name, value: $0), for: access) }
        }
        return "w.seq IN (\(transaction.keys(in: Schema.whistleWords, matching: groups)))"
    }

    /// The whole text, and if it is a list such as "calm, slow", its first fifty items.
    static func values(inField text: String) -> [String] {
        let items: [Substring] = text.split { ",;|，、".contains($0) || $0.isNewline }
        return ([text] + items.prefix(50).compactMap(\.trimmed.nonEmpty)).distinct
    }

    /// The word for a name alone is a prefix of those for its values.
    private static func word(field name: String, value: String) throws -> String {
        "_f"
            + (try ([name] + (value.trimmed.isEmpty ? [] : [value])).map { try Digest.of($0.trimmed.folded).prefix(16) }
                .joined())
    }

    private static func forms(of word: String, for access: Access) -> [String] {
        [word] + (access.person.map { [SearchIndex.word(word, onlyFor: $0)] } ?? [])
    }

    /// A word of the origin or of a private field. No search can spell it, since an underscore ends a typed word.
    private static func word(_ word: String, onlyFor person: Int) -> String { "_\(person)_\(word)" }
}
