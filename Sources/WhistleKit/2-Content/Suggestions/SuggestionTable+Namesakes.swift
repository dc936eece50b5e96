/// Which of a whistle's guesses, and of its owner's rulings-out, name a song.
extension SuggestionTable {
    /// A whistle's guess, hidden or not.
    struct Namesake {
        let id: Suggestion.ID
        let song: SongName
        let state: String
        /// Whether it has the title, whatever its artist.
        let hasTitle: Bool
        /// Whether a moderator hid it by itself, and not with all that a banned person wrote.
        let isForbidden: Bool
    }

    /// The guesses that have this title or may be this song, oldest first.
    func namesakes(of song: SongName, on whistle: Int) throws -> [Namesake] {
        let holdsTitle: [SQL] = song.readings.map { "replace(title_key, \($0.title), '') <> title_key" }
        return try context.transaction.rows(
            """
            SELECT id, title, artist, state, CASE WHEN \(Self.isByTheBanned) THEN 1 ELSE 0 END AS is_spam FROM suggestion s
            WHERE whistle = \(whistle) AND (\(holdsTitle.joined(" OR "))) ORDER BY seq
            """
        ).map { row in
            let other: SongName = try context.tunes.name(row["title"], by: row["artist"])
            return try Namesake(
                id: row["id"], song: other, state: row["state"], hasTitle: other.key == song.key,
                isForbidden: row["state"] == "hidden" && !(row["is_spam"] as Bool))
        }.filter { $0.hasTitle || $0.song.mayBe(song) }
    }

    /// The earlier guess that names the same song, if there is one.
    static func twin(of song: SongName, among namesakes: [Namesake]) -> Namesake? {
        let possible: [Namesake] = namesakes.filter { $0.state != "hidden" && $0.song.mayBe(song) }
        // An earlier version may have kept one song as several guesses, of which only some were ruled out.
        let certain: [Namesake] = possible.filter { $0.song.isCertainly(song) }
        // Ruling out "Star Wars" does not rule out "Star Wars: Imperial March".
        return certain.first { $0.state == "accepted" } ?? certain.first { $0.state != "rejected" } ?? certain.first
            ?? possible.first { $0.state != "rejected" } ?? possible.first(where: \.hasTitle)
    }

    /// Whether the song is there already, or the owner has rejected it before.
    func hasConsidered(_ song: SongName, on whistle: Int) throws -> Bool {
        if try namesakes(of: song, on: whistle).contains(where: { $0.isForbidden || $0.song.mayBe(song) }) {
            return true
        }
        let keys: [String] = [song.key, song.spelling] + (song.credits.isEmpty ? [song.key + " by"] : song.credits)
        let stored: [SQL] = try (keys.map(Self.blinded) + [song.spelling]).map { "\($0)" }
        return try context.transaction.exists(
            "SELECT 1 FROM rejected_song WHERE whistle = \(whistle) AND title_key IN (\(stored.joined(", ")))")
    }

    /// A song with an artist rules out that artist's, and the title with none. One with no artist rules out any.
    func rememberRejection(of song: SongName, on whistle: Int) throws {
        for key in song.credits.isEmpty ? [song.key] : song.credits + [song.key + " by"] {
            try rememberRejection(ofKey: key, on: whistle)
        }
    }

    func rememberRejection(ofKey key: String, on whistle: Int) throws {
        let insert: SQL = .insert(into: "rejected_song", ["whistle": whistle, "title_key": try Self.blinded(key)])
        try context.transaction.execute("\(insert) ON CONFLICT DO NOTHING")
    }

    /// A rejected title outlives its source, and so must not be readable. Earlier versions kept the key itself.
    static func blinded(_ key: String) throws -> String { "sha256:" + (try Digest.of(key)) }

    /// For a migration: makes one of the open guesses that now have one name, under the oldest's wording.
    /// Two stay apart if someone has written a note or a link on each, since a vote holds only one.
    func mergeNamesakes(on whistle: Int) throws {
        var kept: [String: [(guess: StoredSuggestion, song: SongName)]] = [:]
        for guess in try all(where: "s.whistle = \(whistle) AND s.state = 'proposed' AND s.is_unverified = 0") {
            let song = SongName(guess.record.title, by: guess.record.artist)
            let twin: StoredSuggestion? = kept[song.key]?.first { $0.song.isCertainly(song) }?.guess
            guard let twin, try !context.votes.wouldLoseWords(moving: guess, to: twin) else {
                kept[song.key, default: []].append((guess, song))
                continue
            }
            try context.votes.move(from: guess, to: twin)
            try delete(where: "seq = \(guess.seq)")
        }
    }
}
