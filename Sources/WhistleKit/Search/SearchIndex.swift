/// Keeps each whistle's words, and finds whistles by them.
struct SearchIndex {
    let transaction: any Transaction
    static let index: TextIndex = TextIndex(table: "whistle_words")

    /// Brings a whistle's words up to date, or removes them if it is gone.
    func update(whistle seq: Int) throws {
        var words: [String] = []
        if let row: Row = try transaction.rows("SELECT * FROM whistle WHERE seq = \(seq)").first {
            let fields: [String: String] = try (row["fields"] as StoredJSON).value
            let guesses: [String] = try transaction.values(
                "SELECT title || ' ' || coalesce(artist, '') FROM suggestion WHERE whistle = \(seq) AND state <> 'hidden'"
            )
            let shared: [String?] =
                try [row["title"], row["comment"]] + fields.flatMap { [$0.key, $0.value] } + guesses
            let origin: Origin = try Origin(row)
            let secret: [String?] = [origin.fileName, origin.path] + Array(origin.tags.values)
            let owner: Int = try row["owner"]
            words =
                shared.compactMap { $0 }.flatMap(SearchWords.toIndex)
                + secret.compactMap { $0 }.flatMap(SearchWords.toIndex).map { SearchIndex.word($0, onlyFor: owner) }
            words += try fields.map(SearchIndex.word)
        }
        try transaction.setWords(Set(words).sorted(), for: seq, in: SearchIndex.index)
    }

    /// Holds for a whistle `w` that has every word of the text.
    func condition(for text: String, access: Access) throws -> SQL {
        let groups: [[String]] = SearchWords.toFind(text).map { word in
            [word] + (access.person.map { [SearchIndex.word(word, onlyFor: $0)] } ?? [])
        }
        if groups.isEmpty { return "1 = 0" }
        // The index would gather every whistle that has a common word, where trying each in turn soon fills a page.
        var common: [[String]] = groups.count <= 4 ? try groups.filter { try isCommon([$0]) } : []
        if common.count == groups.count, common.count > 1, try !isCommon(common) { common = [] }
        let rare: [[String]] = groups.filter { !common.contains($0) }
        let found: [SQL] = rare.isEmpty ? [] : ["w.seq IN (\(transaction.keys(in: SearchIndex.index, matching: rare)))"]
        let tried: [SQL] =
            common.isEmpty ? [] : ["(SELECT \(SearchIndex.test(for: common)) FROM whistle_words WHERE rowid = w.seq)"]
        return (found + tried).joined(" AND ")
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
    func condition(forFields fields: [String: String]) throws -> SQL {
        fields.isEmpty
            ? "1 = 1"
            : "w.seq IN (\(transaction.keys(in: SearchIndex.index, matching: try fields.map { [try SearchIndex.word(field: $0, value: $1)] })))"
    }

    /// The word for a name alone is a prefix of those for its values.
    private static func word(field name: String, value: String) throws -> String {
        "_f"
            + (try ([name] + (value.trimmed.isEmpty ? [] : [value])).map { try Digest.of($0.trimmed.folded).prefix(16) }
                .joined())
    }

    /// A word of the origin. No search can spell it, since an underscore ends a typed word.
    private static func word(_ word: String, onlyFor person: Int) -> String { "_\(person)_\(word)" }
}
