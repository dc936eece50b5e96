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
        guard let found: StoredSuggestion = try all(where: "s.id = \(id) AND \(context.access.mayOpen)").first else {
            throw Problem.noSuggestion(id.rawValue)
        }
        return found
    }

    /// Holds for a suggestion `s` whose words are a banned person's.
    static let isByTheBanned: SQL = "EXISTS (SELECT 1 FROM person WHERE seq = s.written_by AND is_banned = 1)"

    /// A whistle's guess, hidden or not.
    struct Namesake {
        let id: Suggestion.ID
        let song: Song
        let state: String
        /// Whether it has the title, whatever its artist.
        let hasTitle: Bool
        /// Whether a moderator hid it by itself, and not with all that a banned person wrote.
        let isForbidden: Bool
    }

    /// The guesses that have this title or may be this song, oldest first.
    func namesakes(of song: Song, on whistle: Int) throws -> [Namesake] {
        let holdsTitle: [SQL] = song.readings.map { "replace(title_key, \($0.title), '') <> title_key" }
        return try transaction.rows(
            "SELECT id, title, artist, state, CASE WHEN \(Self.isByTheBanned) THEN 1 ELSE 0 END AS is_spam FROM suggestion s WHERE whistle = \(whistle) AND (\(holdsTitle.joined(" OR "))) ORDER BY seq"
        ).map { row in
            let other = try Song(row["title"], by: row["artist"])
            return try Namesake(
                id: row["id"], song: other, state: row["state"],
                hasTitle: other.readings[0].title == song.readings[0].title,
                isForbidden: row["state"] == "hidden" && !(row["is_spam"] as Bool))
        }.filter { $0.hasTitle || $0.song.mayBe(song) }
    }

    /// The earlier guess that names the same song, if there is one.
    static func twin(of song: Song, among namesakes: [Namesake]) -> Namesake? {
        let visible: [Namesake] = namesakes.filter { $0.state != "hidden" }
        let possible: [Namesake] = visible.filter { $0.song.mayBe(song) }
        // Ruling out "Star Wars" does not rule out "Star Wars - Imperial March".
        return possible.first { $0.song.isCertainly(song) } ?? possible.first { $0.state != "rejected" }
            ?? possible.first(where: \.hasTitle)
    }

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
                "is_automatic": new.isAutomatic, "title": new.title, "title_key": SongName.key(new.title),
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

    /// Whether the song is there already, or the owner has rejected it before.
    func hasConsidered(_ title: String, by artist: String?, on whistle: Int) throws -> Bool {
        let key: String = SongName.key(title)
        return try !namesakes(of: Song(title, by: artist), on: whistle).isEmpty
            || transaction.exists(
                "SELECT 1 FROM rejected_song WHERE whistle = \(whistle) AND title_key IN (\(key), \(Self.blinded(key)))"
            )
    }

    /// A rejected title outlives its source, and so must not be readable. Earlier versions kept the key itself.
    static func blinded(_ key: String) throws -> String { "sha256:" + (try Digest.of(key)) }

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
        if SongName.key(title) != SongName.key(answer.record.title) {
            try removeGrounds(where: "from_answer = \(answer.seq)")
            try update(set: "from_tune = NULL", where: "seq = \(answer.seq)")
        }
        let words: SQL = """
            title = \(title), title_key = \(SongName.key(title)), artist = \(artist), artist_added_by = NULL,
            written_by = \(try context.access.author())
            """
        try update(set: "\(words), is_corrected = 1, from_answer = NULL", where: "seq = \(answer.seq)")
        try update(set: words, where: "from_answer = \(answer.seq) AND state = 'proposed'")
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
            "SELECT whistle, title_key FROM suggestion WHERE \(isBaseless) AND state = 'rejected'")
        {
            try rememberRejection(of: row["title_key"], on: row["whistle"])
        }
        try delete(where: isBaseless)
    }

    func rememberRejection(of key: String, on whistle: Int) throws {
        let insert: SQL = .insert(into: "rejected_song", ["whistle": whistle, "title_key": try Self.blinded(key)])
        try transaction.execute("\(insert) ON CONFLICT DO NOTHING")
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
