/// A suggestion's row, with the keys that stay inside the library.
struct StoredSuggestion {
    let seq: Int
    let whistle: Int
    /// Whether the matcher stands behind it, so that it stays with no votes.
    let hasGrounds: Bool
    let record: Suggestion
}

/// Every read and write of suggestions and votes. In the SQL, `s` is the suggestion and `w` its whistle.
struct SuggestionTable {
    let context: Context
    private var transaction: any Transaction { context.transaction }

    static let columns: SQL =
        "s.*, w.id AS whistle_id, (SELECT other_titles FROM tune WHERE seq = s.from_tune) AS other_titles"
    /// A hidden suggestion has a state of its own, which no record shows.
    static let tables: SQL = "suggestion s JOIN whistle w ON w.seq = s.whistle AND s.state <> 'hidden'"

    /// A suggestion on a whistle that the caller may open.
    func opened(_ id: Suggestion.ID) throws -> StoredSuggestion {
        guard let found: StoredSuggestion = try all(where: "s.id = \(id) AND \(context.access.mayOpen)").first else {
            throw Problem.noSuggestion(id.rawValue)
        }
        return found
    }

    /// The earlier guess that names the same song, if there is one.
    func twin(title: String, artist: String?, on whistle: Int) throws -> StoredSuggestion? {
        let artistKey: String? = artist.map(SongName.key)
        let sameTitle: [StoredSuggestion] = try all(
            where: "s.whistle = \(whistle) AND s.title_key = \(SongName.key(title))")
        let compatible: [StoredSuggestion] = sameTitle.filter { artist == nil || $0.record.artist == nil }
        return sameTitle.first { $0.record.artist.map(SongName.key) == artistKey }
            ?? compatible.first { $0.record.state != .rejected } ?? compatible.first
    }

    func read(_ row: Row) throws -> StoredSuggestion {
        let (seq, author): (Int, Int?) = try (row["seq"], row["author"])
        let (isAutomatic, hasLostGrounds): (Bool, Bool) = try (row["is_automatic"], row["has_lost_grounds"])
        let votes: [(isAuthor: Bool, backer: Suggestion.Backer)] = try transaction.rows(
            """
            SELECT v.*, coalesce(p.name, v.quoted_name) AS name FROM vote v LEFT JOIN person p ON p.seq = v.voter
            WHERE v.suggestion = \(seq) ORDER BY v.seq
            """
        ).map { vote in
            try (
                vote["is_quoted_author"] || (author != nil && vote["voter"] == author),
                Suggestion.Backer(name: vote["name"], note: vote["note"], link: vote["link"])
            )
        }
        let own: Suggestion.Backer? = votes.first(where: \.isAuthor)?.backer
        return try StoredSuggestion(
            seq: seq, whistle: row["whistle"], hasGrounds: isAutomatic && !hasLostGrounds,
            record: Suggestion(
                id: row["id"], whistle: row["whistle_id"], author: own?.name, automatic: isAutomatic,
                title: row["title"], otherTitles: TuneTable.otherTitles(in: row), artist: row["artist"],
                note: own?.note, link: own?.link, state: row["state"],
                votes: votes.count, backers: votes.filter { !$0.isAuthor }.map(\.backer),
                yours: context.access.isPerson(author), unverified: row["is_unverified"], createdAt: row["created_at"]))
    }

    func insert(title: String, artist: String?, on whistle: Int) throws -> StoredSuggestion {
        let added: StoredSuggestion = try opened(
            insert(title: title, artist: artist, on: whistle, author: context.access.author()))
        try context.notifier.announce(suggestion: added.seq, on: whistle)
        return added
    }

    /// Adds the matcher's suggestion, from a tune or from another whistle's answer, whoever the caller is.
    /// It does nothing if the song is there already, or the owner has rejected it before.
    func insertAutomatic(title: String, artist: String?, on whistle: Int, tune: Int?, answer: Int?) throws
        -> StoredSuggestion?
    {
        let isSameSong: SQL = "whistle = \(whistle) AND title_key = \(SongName.key(title))"
        if try transaction.exists(
            "SELECT 1 FROM suggestion WHERE \(isSameSong) UNION SELECT 1 FROM rejected_song WHERE \(isSameSong)")
        {
            return nil
        }
        let id: Suggestion.ID = try insert(
            title: title, artist: artist, on: whistle, author: nil, tune: tune, answer: answer)
        return try all(where: "s.id = \(id)").first
    }

    private func insert(
        title: String, artist: String?, on whistle: Int, author: Int?, tune: Int? = nil, answer: Int? = nil
    ) throws -> Suggestion.ID {
        let id: Suggestion.ID = Suggestion.ID()
        try transaction.execute(
            .insert(
                into: "suggestion",
                [
                    "id": id, "whistle": whistle, "author": author, "is_automatic": author == nil, "title": title,
                    "title_key": SongName.key(title), "artist": artist, "state": Suggestion.State.proposed,
                    "created_at": context.now, "from_tune": tune, "from_answer": answer,
                ]))
        try context.changes.touch(suggestion: id, on: whistle, .new)
        try refresh(whistle)
        return id
    }

    /// Withdraws an automatic suggestion whose reference is no longer one, unless a person has backed or accepted it.
    func removeGrounds(of suggestion: StoredSuggestion) throws {
        if suggestion.record.votes > 0 || suggestion.record.state == .accepted {
            try transaction.execute(
                "UPDATE suggestion SET from_answer = NULL, has_lost_grounds = 1 WHERE seq = \(suggestion.seq)")
            return
        }
        // The title may no longer be shown, but the owner's verdict on it should still hold.
        try transaction.execute(
            """
            INSERT INTO rejected_song (whistle, title_key) SELECT whistle, title_key FROM suggestion
            WHERE seq = \(suggestion.seq) AND state = 'rejected' ON CONFLICT DO NOTHING
            """)
        try delete(suggestion)
    }

    /// Fills in an artist that the author left out. It goes again if the caller withdraws.
    func setArtist(_ artist: String, of suggestion: StoredSuggestion) throws {
        try transaction.execute(
            .update(
                "suggestion", set: ["artist": artist, "artist_added_by": context.access.author()],
                where: "seq = \(suggestion.seq)"))
        try refresh(suggestion.whistle)
    }

    func setState(_ state: Suggestion.State, of id: Suggestion.ID) throws {
        let before: StoredSuggestion = try opened(id)
        if before.record.state == state { return }
        try context.imports.note(.answered, on: before.whistle)
        try touch(before)
        // The whistle shows its answer.
        if [state, before.record.state].contains(.accepted) { try context.changes.touch(whistle: before.whistle) }
        try transaction.execute("UPDATE suggestion SET state = \(state) WHERE id = \(id)")
    }

    /// Adds the caller's vote. A second vote counts once, and updates whichever of the note and link it gives.
    func vote(for suggestion: StoredSuggestion, note: String?, link: String?) throws -> Suggestion {
        guard suggestion.record.state != .rejected else {
            throw Problem(
                .alreadyRejected, "The owner has already ruled out '\(suggestion.record.title)'.",
                hint: "Try another song. `whistle suggestions \(suggestion.record.whistle)` shows the guesses so far.")
        }
        let insert: SQL = .insert(
            into: "vote",
            ["suggestion": suggestion.seq, "voter": try context.access.author(), "note": note, "link": link])
        try transaction.execute(
            """
            \(insert) ON CONFLICT (suggestion, voter)
            DO UPDATE SET note = coalesce(excluded.note, vote.note), link = coalesce(excluded.link, vote.link)
            """)
        try touch(suggestion)
        try context.imports.note(.answered, on: suggestion.whistle)
        try context.notifier.followByDefault(suggestion.whistle)
        return try opened(suggestion.record.id).record
    }

    /// Removes the caller's vote, and returns whether there was one. An author's suggestion passes to its first backer.
    func removeVote(for suggestion: StoredSuggestion) throws -> Bool {
        let voter: Int = try context.access.author()
        let removed: Int = try transaction.execute(
            "DELETE FROM vote WHERE suggestion = \(suggestion.seq) AND voter = \(voter)")
        try transaction.execute(
            """
            UPDATE suggestion SET author = (SELECT voter FROM vote WHERE suggestion = \(suggestion.seq) ORDER BY seq LIMIT 1)
            WHERE seq = \(suggestion.seq) AND author = \(voter)
            """)
        let cleared: Int = try transaction.execute(
            .update(
                "suggestion", set: ["artist": SQLValue.null, "artist_added_by": SQLValue.null],
                where: "seq = \(suggestion.seq) AND artist_added_by = \(voter) AND state = \(Suggestion.State.proposed)"
            ))
        if removed > 0 { try touch(suggestion) }
        if cleared > 0 { try refresh(suggestion.whistle) }
        return removed > 0
    }

    func delete(_ suggestion: StoredSuggestion) throws {
        try touch(suggestion)
        try transaction.execute("DELETE FROM suggestion WHERE seq = \(suggestion.seq)")
        try refresh(suggestion.whistle)
    }

    func all(where condition: SQL) throws -> [StoredSuggestion] {
        try transaction.rows("SELECT \(Self.columns) FROM \(Self.tables) WHERE \(condition) ORDER BY s.seq").map(read)
    }

    private func touch(_ suggestion: StoredSuggestion) throws {
        try context.changes.touch(suggestion: suggestion.record.id, on: suggestion.whistle)
    }

    /// A whistle is sorted by the number of its guesses and found by their words.
    func refresh(_ whistle: Int) throws {
        try transaction.execute(
            """
            UPDATE whistle SET suggestion_count = (SELECT count(*) FROM suggestion WHERE whistle = \(whistle) AND state <> 'hidden')
            WHERE seq = \(whistle)
            """)
        try context.changes.touch(whistle: whistle)
        try context.search.update(whistle: whistle)
    }
}

extension Problem {
    static func noSuggestion(_ typed: String) -> Problem {
        Problem(
            .notFound, "There is no suggestion '\(typed)' that you can see.",
            hint: "`whistle suggestions ID` shows a whistle's suggestions. On an unlisted one, give the whole ID.")
    }
}
