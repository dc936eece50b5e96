import FoundationEssentials

/// A suggestion's row, with the keys that stay inside the library.
struct StoredSuggestion {
    let seq: Int
    let whistle: Int
    /// Whether the matcher stands behind it, so that it stays with no votes.
    let hasGrounds: Bool
    let record: Suggestion
}

/// Every read and write of suggestions. In the SQL, `s` is the suggestion and `w` its whistle.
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

    func all(where condition: SQL) throws -> [StoredSuggestion] {
        try transaction.rows("SELECT \(Self.columns) FROM \(Self.tables) WHERE \(condition) ORDER BY s.seq").map(read)
    }

    struct New {
        let title: String
        let artist: String?
        /// Who first put the words into this library. Unlike the author, it never changes.
        let writtenBy: Int?
        var id: Suggestion.ID = Suggestion.ID()
        var author: Int?
        var isAutomatic: Bool = false
        var fromTune: Int?
        var fromAnswer: Int?
        var state: Suggestion.State = .proposed
        var isUnverified: Bool = false
        var createdAt: Date?
    }

    @discardableResult
    func insert(_ new: New, on whistle: Int, isAnnounced: Bool) throws -> Int {
        let seq: Int = try transaction.insertNumbered(
            into: "suggestion",
            [
                "id": new.id, "whistle": whistle, "author": new.author, "written_by": new.writtenBy,
                "is_automatic": new.isAutomatic, "title": new.title, "title_key": SongName.key(new.title),
                "artist": new.artist, "state": new.state, "created_at": new.createdAt ?? context.now,
                "from_tune": new.fromTune, "from_answer": new.fromAnswer, "is_unverified": new.isUnverified,
            ])
        try context.record(.suggestion(seq, on: whistle, .added(isAnnounced: isAnnounced)))
        try context.whistles.changeSuggestionCount(of: whistle, by: 1)
        return seq
    }

    /// Whether the song is there already, or the owner has rejected it before.
    func hasConsidered(_ title: String, on whistle: Int) throws -> Bool {
        let isSameSong: SQL = "whistle = \(whistle) AND title_key = \(SongName.key(title))"
        return try transaction.exists(
            "SELECT 1 FROM suggestion WHERE \(isSameSong) UNION SELECT 1 FROM rejected_song WHERE \(isSameSong)")
    }

    /// Fills in an artist that the author left out. It goes again if the caller withdraws.
    func setArtist(_ artist: String, of suggestion: StoredSuggestion) throws {
        try update(
            set: "artist = \(artist), artist_added_by = \(try context.access.author())",
            where: "seq = \(suggestion.seq)")
    }

    /// Returns it in its new state, though an automatic answer that has outlived its grounds then goes.
    /// `isOffered` lets an answer spread to whistles like its own.
    @discardableResult
    func setState(_ state: Suggestion.State, of id: Suggestion.ID, isOffered: Bool = false) throws -> Suggestion {
        let before: StoredSuggestion = try opened(id)
        if before.record.state == state { return before.record }
        try context.record(.suggestion(before.seq, on: before.whistle, .judged(isAccepted: state == .accepted)))
        if [state, before.record.state].contains(.accepted) {
            try context.record(.whistle(before.whistle, .answerChanged(isOffered: isOffered)))
        }
        try transaction.execute("UPDATE suggestion SET state = \(state) WHERE id = \(id)")
        let after: Suggestion = try opened(id).record
        try deleteIfBaseless(before.seq)
        return after
    }

    /// A hidden answer no longer solves its whistle. Restored, it does again, unless another has been accepted.
    func setHidden(_ isHidden: Bool, _ seq: Int, on whistle: Int) throws {
        try context.record(.suggestion(seq, on: whistle, .hiddenOrRestored))
        try context.record(.whistle(whistle, .answerChanged(isOffered: true)))
        let restoration: SQL = """
            state = CASE WHEN state_before_hiding = 'accepted' AND EXISTS
            (SELECT 1 FROM suggestion WHERE whistle = \(whistle) AND state = 'accepted') THEN 'proposed' ELSE state_before_hiding END
            """
        let change: SQL = isHidden ? "state_before_hiding = state, state = 'hidden'" : restoration
        try transaction.execute("UPDATE suggestion SET \(change) WHERE seq = \(seq)")
        try context.whistles.changeSuggestionCount(of: whistle, by: isHidden ? -1 : 1)
        try deleteIfBaseless(seq)
    }

    /// Parts automatic suggestions from the answers that they came from.
    func removeGrounds(where condition: SQL) throws {
        try update(set: "from_answer = NULL, has_lost_grounds = 1", where: condition, as: .lostGrounds)
    }

    /// Withdraws an automatic suggestion that has lost its grounds, unless a person has backed or accepted it.
    func deleteIfBaseless(_ seq: Int) throws {
        let isBaseless: SQL = """
            seq = \(seq) AND has_lost_grounds = 1 AND state IN ('proposed', 'rejected')
            AND NOT EXISTS (SELECT 1 FROM vote WHERE suggestion = \(seq))
            """
        // The title may no longer be shown, but the owner's verdict on it should still hold.
        try transaction.execute(
            """
            INSERT INTO rejected_song (whistle, title_key) SELECT whistle, title_key FROM suggestion
            WHERE \(isBaseless) AND state = 'rejected' ON CONFLICT DO NOTHING
            """)
        try delete(where: isBaseless)
    }

    /// The condition is on the table alone, hidden rows included.
    func update(set assignments: SQL, where condition: SQL, as event: Event.OfSuggestion = .edited) throws {
        for row in try transaction.rows("SELECT seq, whistle FROM suggestion WHERE \(condition) ORDER BY seq") {
            try context.record(.suggestion(row["seq"], on: row["whistle"], event))
            try transaction.execute("UPDATE suggestion SET \(assignments) WHERE seq = \(try row["seq"] as Int)")
        }
    }

    /// The condition is on the table alone, hidden rows included.
    func delete(where condition: SQL) throws {
        for row in try transaction.rows("SELECT seq, whistle, state FROM suggestion WHERE \(condition) ORDER BY seq") {
            let (seq, whistle): (Int, Int) = try (row["seq"], row["whistle"])
            try removeGrounds(where: "from_answer = \(seq)")
            try context.record(.suggestion(seq, on: whistle, .deleted))
            try transaction.execute("DELETE FROM suggestion WHERE seq = \(seq)")
            if try row["state"] != "hidden" { try context.whistles.changeSuggestionCount(of: whistle, by: -1) }
        }
    }
}

extension Context {
    var suggestions: SuggestionTable { SuggestionTable(context: self) }
}

extension Problem {
    static func noSuggestion(_ typed: String) -> Problem {
        Problem(
            .notFound, "There is no suggestion '\(typed)' that you can see.",
            hint: "`whistle suggestions ID` shows a whistle's suggestions. On an unlisted one, give the whole ID.")
    }
}
