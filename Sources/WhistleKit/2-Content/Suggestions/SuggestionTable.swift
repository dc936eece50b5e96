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
    func requireVisible(_ id: Suggestion.ID) throws -> StoredSuggestion {
        try require(id, if: context.access.mayOpen)
    }

    /// With no condition, the caller must have been let in to its whistle already.
    func require(_ id: Suggestion.ID, if condition: SQL = "1 = 1") throws -> StoredSuggestion {
        guard let found: StoredSuggestion = try all(where: "s.id = \(id) AND \(condition)").first else {
            throw Problem.noSuggestion(id.rawValue)
        }
        return found
    }

    /// Holds for a suggestion `s` whose words are a banned person's.
    static let isByTheBanned: SQL = "EXISTS (SELECT 1 FROM person WHERE seq = s.written_by AND is_banned = 1)"

    func read(_ row: Row) throws -> StoredSuggestion {
        let seq: Int = try row["seq"]
        let author: Int? = try row["author"]
        let isAutomatic: Bool = try row["is_automatic"]
        let hasLostGrounds: Bool = try row["has_lost_grounds"]
        let votes: [(isAuthor: Bool, backer: Suggestion.Backer)] = try transaction.rows(
            """
            SELECT v.*, coalesce(p.name, v.quoted_name) AS name,
            CASE WHEN \(Access.fitsAudience("v")) THEN 0 ELSE 1 END AS is_withheld,
            CASE WHEN \(context.access.mayReadWords(of: "v", by: "v.voter")) THEN 1 ELSE 0 END AS is_readable
            FROM vote v LEFT JOIN person p ON p.seq = v.voter CROSS JOIN whistle w
            WHERE v.suggestion = \(seq) AND w.seq = \(try row["whistle"] as Int) ORDER BY v.seq
            """
        ).map { vote in
            let note: String? = try vote["is_readable"] ? vote["note"] : nil
            let link: String? = try vote["is_readable"] ? vote["link"] : nil
            let isWithheld: Bool = try vote["is_withheld"] && (note ?? link) != nil
            return try (
                vote["is_quoted_author"] || (author != nil && vote["voter"] == author),
                Suggestion.Backer(name: vote["name"], note: note, link: link, withheld: isWithheld)
            )
        }
        let own: Suggestion.Backer? = votes.first(where: \.isAuthor)?.backer
        return try StoredSuggestion(
            seq: seq, whistle: row["whistle"], hasGrounds: isAutomatic && !hasLostGrounds,
            record: Suggestion(
                id: row["id"], whistle: row["whistle_id"], author: own?.name, automatic: isAutomatic,
                title: row["title"], otherTitles: TuneTable.otherTitles(in: row), artist: row["artist"],
                note: own?.note, link: own?.link, withheld: own?.withheld == true, state: row["state"],
                votes: votes.count, backers: votes.filter { !$0.isAuthor }.map(\.backer),
                yours: context.access.isPerson(author), unverified: row["is_unverified"], createdAt: row["created_at"],
                corrected: row["is_corrected"], source: source(of: row)))
    }

    private func source(of row: Row) throws -> Suggestion.Source? {
        let offset: Double = Double(try row["offset_ms"] as Int) / 1000
        if let tune: Int = try row["from_tune"] {
            return try transaction.rows("SELECT \(TuneTable.columns) FROM \(TuneTable.tables) WHERE t.seq = \(tune)")
                .first.map { try Suggestion.Source(context.tunes.tune($0), at: offset) }
        }
        guard let answer: Int = try row["from_answer"] else { return nil }
        let id: String? = try transaction.value(
            "SELECT w.id FROM \(Self.tables) WHERE s.seq = \(answer) AND \(context.access.mayList)")
        return id.map { Suggestion.Source(kind: .whistle, id: $0, book: nil, offsetSeconds: offset, preview: nil) }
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
        /// Where in its tune or answer the whistle's melody was found.
        var offsetSeconds: Double = 0
        var state: Suggestion.State = .proposed
        var isUnverified: Bool = false
        var isCorrected: Bool = false
        var createdAt: Date?
    }

    @discardableResult
    func insert(_ new: New, on whistle: Int, isAnnounced: Bool) throws -> Int {
        let seq: Int = try transaction.insertNumbered(
            into: "suggestion",
            [
                "id": new.id, "whistle": whistle, "author": new.author, "written_by": new.writtenBy,
                "is_automatic": new.isAutomatic, "title": new.title,
                "title_key": SongName(new.title, by: new.artist).key,
                "artist": new.artist, "state": new.state, "created_at": new.createdAt ?? context.now,
                "from_tune": new.fromTune, "from_answer": new.fromAnswer, "is_unverified": new.isUnverified,
                "offset_ms": Int(new.offsetSeconds * 1000), "is_corrected": new.isCorrected,
                "accepted_at": new.state == .accepted ? new.createdAt ?? context.now : nil,
            ])
        try context.record(.suggestion(seq, on: whistle, .added(isAnnounced: isAnnounced)))
        try context.whistles.changeSuggestionCount(of: whistle, by: 1)
        if new.state == .accepted { try context.peaks.want(forWhistle: whistle) }
        return seq
    }

    /// Fills in an artist that the author left out. It goes again if whoever added it withdraws.
    func setArtist(_ artist: String, of suggestion: StoredSuggestion, by person: Int) throws {
        try update(
            set: "artist = \(artist), artist_added_by = \(person)", where: "seq = \(suggestion.seq)")
    }

    /// Returns it in its new state, though an automatic answer that has outlived its grounds then goes.
    /// `isOffered` lets an answer spread to whistles like its own.
    @discardableResult
    func setState(_ state: Suggestion.State, of id: Suggestion.ID, isOffered: Bool = false) throws -> Suggestion {
        let before: StoredSuggestion = try requireVisible(id)
        if before.record.state == state { return before.record }
        try context.record(.suggestion(before.seq, on: before.whistle, .judged(isAccepted: state == .accepted)))
        if [state, before.record.state].contains(.accepted) {
            try context.record(.whistle(before.whistle, .answerChanged(isOffered: isOffered)))
        }
        if state == .accepted { try context.peaks.want(forWhistle: before.whistle) }
        // Only the first time counts, so that accepting it again cannot carry it into another month's leaderboard.
        let time: SQL = state == .accepted ? ", accepted_at = coalesce(accepted_at, \(context.now))" : ""
        try transaction.execute("UPDATE suggestion SET state = \(state)\(time) WHERE id = \(id)")
        let after: Suggestion = try requireVisible(id).record
        try deleteIfBaseless(before.seq)
        return after
    }

    /// Puts the caller's words on an answer, and on what has spread from it. Another title must spread afresh.
    func correct(_ answer: StoredSuggestion, title: String, artist: String?) throws {
        try context.record(.whistle(answer.whistle, .answerChanged(isOffered: true)))
        let key: String = SongName(title, by: artist).key
        if key != SongName(answer.record.title, by: answer.record.artist).key {
            try removeGrounds(where: "from_answer = \(answer.seq)")
            try update(set: "from_tune = NULL", where: "seq = \(answer.seq)")
        }
        let words: SQL = """
            title = \(title), title_key = \(key), artist = \(artist), artist_added_by = NULL,
            written_by = \(try context.access.author())
            """
        try update(set: "\(words), is_corrected = 1, from_answer = NULL", where: "seq = \(answer.seq)")
        try update(set: words, where: "from_answer = \(answer.seq) AND state = 'proposed'")
    }

    /// Gives a tune's new name to the open suggestions that the matcher made from it, unless someone has backed them.
    func rename(after tune: Tune) throws {
        let isUntouched: SQL = """
            from_tune = (SELECT seq FROM tune WHERE id = \(tune.id)) AND is_automatic = 1 AND state = 'proposed'
            AND (title <> \(tune.title) OR coalesce(artist, '') <> \(tune.credit ?? ""))
            AND NOT EXISTS (SELECT 1 FROM vote WHERE suggestion = suggestion.seq)
            """
        let name = SongName(tune.title, by: tune.credit)
        if name.isPlaceholder { return }
        try update(set: "title = \(tune.title), title_key = \(name.key), artist = \(tune.credit)", where: isUntouched)
    }

    /// For a migration. Returns the whistles on which a key has changed.
    static func rekey(in transaction: any Transaction) throws -> [Int] {
        try transaction.rows("SELECT seq, whistle, title, artist, title_key FROM suggestion").compactMap { row in
            let key: String = try SongName(row["title"], by: row["artist"]).key
            if try key == row["title_key"] { return nil }
            try transaction.execute("UPDATE suggestion SET title_key = \(key) WHERE seq = \(try row["seq"] as Int)")
            return try row["whistle"] as Int
        }.distinct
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
        for row in try transaction.rows(
            "SELECT whistle, title, artist FROM suggestion WHERE \(isBaseless) AND state = 'rejected'")
        {
            try rememberRejection(of: SongName(row["title"], by: row["artist"]), on: row["whistle"])
        }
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
            let seq: Int = try row["seq"]
            let whistle: Int = try row["whistle"]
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
            advice:
                "\(command: "whistle suggestions ID") shows a whistle's suggestions. On an unlisted one, give the whole ID."
        )
    }
}
