/// Every write of a vote.
struct VoteTable {
    let context: Context
    private var transaction: any Transaction { context.transaction }

    /// Adds the caller's vote. A second vote counts once, and updates whichever of the note and link it gives.
    func add(for suggestion: StoredSuggestion, note: String?, link: String?) throws {
        try context.record(.suggestion(suggestion.seq, on: suggestion.whistle, .backed))
        try save(
            Words(note: note, link: link, audience: context.whistles.audience(of: suggestion.whistle) ?? "private"),
            of: context.access.author(), for: suggestion.seq)
    }

    /// What a vote says, and for whom.
    struct Words: Codable {
        var note: String?
        var link: String?
        var audience: String
    }

    func words(of voter: Int, for suggestion: Int) throws -> Words? {
        try transaction.rows("SELECT * FROM vote WHERE suggestion = \(suggestion) AND voter = \(voter)").first.map {
            try Words(note: $0["note"], link: $0["link"], audience: $0["audience"])
        }
    }

    /// Adds a vote, or fills in one that is there. The caller has recorded the change.
    func save(_ new: Words, of voter: Int, for suggestion: Int) throws {
        let words: Words = try words(of: voter, for: suggestion).map(new.completed) ?? new
        let insert: SQL = .insert(
            into: "vote",
            [
                "suggestion": suggestion, "voter": voter, "note": words.note, "link": words.link,
                "audience": words.audience,
            ])
        try transaction.execute(
            """
            \(insert) ON CONFLICT (suggestion, voter) DO UPDATE SET note = excluded.note, link = excluded.link, \
            audience = excluded.audience
            """
        )
    }

    /// For a new suggestion from an export. With no voter, the caller only quotes the backer's name.
    func restore(_ backer: Suggestion.Backer, voter: Int?, isAuthor: Bool, audience: Visibility, for suggestion: Int)
        throws
    {
        let isQuoted: Bool = voter == nil
        let insert: SQL = .insert(
            into: "vote",
            [
                "suggestion": suggestion, "voter": voter, "note": backer.note, "link": backer.link,
                "quoted_name": isQuoted ? backer.name : nil, "quoted_by": isQuoted ? context.access.person : nil,
                "is_quoted_author": isQuoted && isAuthor, "audience": audience,
            ])
        try transaction.execute("\(insert) ON CONFLICT DO NOTHING")
    }

    /// A guest has no account, so the link's maker quotes them. The same nickname counts once.
    /// Their own wording is kept, since the suggestion's may be a member's.
    func add(ofGuest name: String, titled title: String, through link: StoredGuestLink, for guess: AddSuggestion.Placed)
        throws
    {
        let suggestion: StoredSuggestion = guess.suggestion
        let earlier: SQL =
            "SELECT quoted_name FROM vote WHERE suggestion = \(suggestion.seq) AND guest_link = \(link.seq)"
        if try (transaction.values(earlier) as [String]).contains(where: { $0.folded == name.folded }) { return }
        try context.record(.suggestion(suggestion.seq, on: suggestion.whistle, .edited))
        try transaction.execute(
            .insert(
                into: "vote",
                [
                    "suggestion": suggestion.seq, "quoted_name": name, "quoted_by": link.whistle.owner,
                    "is_quoted_author": guess.isNew, "guest_link": link.seq, "guest_title": title,
                ]))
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
        for voter: Int in try transaction.values(
            "SELECT voter FROM vote WHERE suggestion = \(target.seq) AND voter IS NOT NULL")
        {
            guard let other: Words = try words(of: voter, for: source.seq),
                let own: Words = try words(of: voter, for: target.seq)
            else { continue }
            try save(own.completed(by: other), of: voter, for: target.seq)
        }
        try transaction.execute(
            """
            UPDATE vote SET suggestion = \(target.seq), is_quoted_author = 0 WHERE suggestion = \(source.seq)
            AND NOT EXISTS (SELECT 1 FROM vote other WHERE other.suggestion = \(target.seq) AND other.voter = vote.voter)
            """)
    }

    func wouldLoseWords(moving source: StoredSuggestion, to target: StoredSuggestion) throws -> Bool {
        try transaction.exists(
            """
            SELECT 1 FROM vote own JOIN vote other ON other.voter = own.voter
            WHERE own.suggestion = \(source.seq) AND other.suggestion = \(target.seq)
            AND (own.note <> other.note OR own.link <> other.link)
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

extension VoteTable.Words {
    /// With what it lacks taken from other words. Words from two audiences get the narrower.
    fileprivate func completed(by other: Self) -> Self {
        let borrows: Bool = (note == nil && other.note != nil) || (link == nil && other.link != nil)
        guard borrows else { return self }
        if note == nil, link == nil { return other }
        let limits: Set<String> = Set([audience, other.audience]).subtracting(["public"])
        return Self(
            note: note ?? other.note, link: link ?? other.link,
            audience: limits.count > 1 ? "private" : limits.first ?? "public")
    }
}

extension Context {
    var votes: VoteTable { VoteTable(context: self) }
}
