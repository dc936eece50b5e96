/// Every write of a vote.
struct VoteTable {
    let context: Context
    private var transaction: any Transaction { context.transaction }

    /// Adds the caller's vote. A second vote counts once, and updates whichever of the note and link it gives.
    func add(for suggestion: StoredSuggestion, note: String?, link: String?) throws {
        try context.record(.suggestion(suggestion.seq, on: suggestion.whistle, .backed))
        let insert: SQL = .insert(
            into: "vote",
            ["suggestion": suggestion.seq, "voter": try context.access.author(), "note": note, "link": link])
        try transaction.execute(
            """
            \(insert) ON CONFLICT (suggestion, voter)
            DO UPDATE SET note = coalesce(excluded.note, vote.note), link = coalesce(excluded.link, vote.link)
            """)
    }

    /// For a new suggestion from an export. With no voter, the caller only quotes the backer's name.
    func restore(_ backer: Suggestion.Backer, voter: Int?, isAuthor: Bool, for suggestion: Int) throws {
        let isQuoted: Bool = voter == nil
        let insert: SQL = .insert(
            into: "vote",
            [
                "suggestion": suggestion, "voter": voter, "note": backer.note, "link": backer.link,
                "quoted_name": isQuoted ? backer.name : nil, "quoted_by": isQuoted ? context.access.person : nil,
                "is_quoted_author": isQuoted && isAuthor,
            ])
        try transaction.execute("\(insert) ON CONFLICT DO NOTHING")
    }

    /// Takes back a vote, and the artist that it added to a guess that is still open. Returns whether there was one.
    /// An author's suggestion passes to its first backer.
    @discardableResult
    func remove(of voter: Int, for suggestion: Int) throws -> Bool {
        let own: SQL = "FROM vote WHERE suggestion = \(suggestion) AND voter = \(voter)"
        guard try transaction.exists("SELECT 1 \(own)") else { return false }
        let heir: SQL =
            "SELECT voter FROM vote WHERE suggestion = \(suggestion) AND voter <> \(voter) ORDER BY seq LIMIT 1"
        try context.suggestions.update(
            set: "author = CASE WHEN author = \(voter) THEN (\(heir)) ELSE author END", where: "seq = \(suggestion)")
        try context.suggestions.update(
            set: "artist = NULL, artist_added_by = NULL",
            where: "seq = \(suggestion) AND artist_added_by = \(voter) AND state = 'proposed'")
        try transaction.execute("DELETE \(own)")
        return true
    }

    /// Moves a suggestion's votes to another. Someone who backed both keeps one vote, and a note and a link from either.
    func move(from source: StoredSuggestion, to target: StoredSuggestion) throws {
        try context.record(.suggestion(target.seq, on: target.whistle, .edited))
        let other: SQL = "FROM vote other WHERE other.suggestion = \(source.seq) AND other.voter = vote.voter"
        try transaction.execute(
            """
            UPDATE vote SET note = coalesce(note, (SELECT note \(other))), link = coalesce(link, (SELECT link \(other)))
            WHERE suggestion = \(target.seq) AND EXISTS (SELECT 1 \(other))
            """)
        try transaction.execute(
            """
            UPDATE vote SET suggestion = \(target.seq), is_quoted_author = 0 WHERE suggestion = \(source.seq)
            AND NOT EXISTS (SELECT 1 FROM vote other WHERE other.suggestion = \(target.seq) AND other.voter = vote.voter)
            """)
    }

    /// Erases a vote's note and link, and any artist that it added.
    func eraseWords(of voter: Int, for suggestion: Int) throws {
        try context.suggestions.update(
            set: "artist = CASE WHEN artist_added_by = \(voter) THEN NULL ELSE artist END", where: "seq = \(suggestion)"
        )
        try transaction.execute(
            "UPDATE vote SET note = NULL, link = NULL WHERE suggestion = \(suggestion) AND voter = \(voter)")
    }
}

extension Context {
    var votes: VoteTable { VoteTable(context: self) }
}
