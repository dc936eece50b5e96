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
    func condition(for text: String, access: Access) -> SQL {
        let groups: [[String]] = SearchWords.toFind(text).map { word in
            [word] + (access.person.map { [SearchIndex.word(word, onlyFor: $0)] } ?? [])
        }
        return groups.isEmpty ? "1 = 0" : "w.seq IN (\(transaction.keys(in: SearchIndex.index, matching: groups)))"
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
