/// Makes two guesses on a whistle one. For its owner.
/// It has the wording of `into` and the votes of both, and is credited to whoever made the earlier.
public struct MergeSuggestions: Request {
    public typealias Response = Suggestion
    public let id: Suggestion.ID
    public let into: Suggestion.ID

    /// The second's wording stays.
    public init(_ id: Suggestion.ID, into: Suggestion.ID) {
        self.id = id
        self.into = into
    }
}

extension MergeSuggestions: WriteOperation {
    func run(in context: Context) throws -> Suggestion {
        let whistle: StoredWhistle = try context.whistleToJudge(id)
        let table: SuggestionTable = context.suggestions
        let source: StoredSuggestion = try table.requireVisible(id)
        let target: StoredSuggestion = try table.requireVisible(into)
        guard source.whistle == target.whistle, id != into else {
            throw Problem(
                .invalidInput, "Those are not two guesses on one whistle.", hint: "Choose another guess to merge with.")
        }
        try context.votes.move(from: source, to: target)
        let isEarlier: Bool = (source.record.createdAt, source.seq) < (target.record.createdAt, target.seq)
        let author: Int? = try context.transaction.value(
            "SELECT author FROM suggestion WHERE seq = \(source.seq) AND author IS NOT NULL")
        if isEarlier, !target.record.unverified, let author {
            // Marked, since the words are not the new author's own.
            try table.update(
                set: "author = \(author), created_at = \(source.record.createdAt), is_automatic = 0, is_corrected = 1",
                where: "seq = \(target.seq)")
        }
        // The names that it brings are still only the importer's word.
        if source.record.unverified { try table.update(set: "is_unverified = 1", where: "seq = \(target.seq)") }
        if source.record.state == .accepted { _ = try context.accept(into, on: whistle) }
        // An answer counts in the month in which either was first accepted.
        let accepted: SQL = "SELECT min(accepted_at) FROM suggestion WHERE seq IN (\(source.seq), \(target.seq))"
        try table.update(set: "accepted_at = (\(accepted))", where: "seq = \(target.seq)")
        // Its new backers are told that they were right.
        if target.record.state == .accepted {
            try context.record(.suggestion(target.seq, on: target.whistle, .judged(isAccepted: true)))
        }
        try table.delete(where: "seq = \(source.seq)")
        return try table.requireVisible(into).record
    }
}

/// Changes the title and artist of a solved whistle's answer, which the matcher then uses. For its owner.
/// Whoever guessed it keeps the credit.
public struct CorrectAnswer: Request {
    public typealias Response = Suggestion
    public let whistle: Whistle.ID
    /// Nil leaves it as it is.
    public var title: String?
    /// Nil leaves it as it is, and empty text clears it.
    public var artist: String?

    public init(of whistle: Whistle.ID, title: String? = nil, artist: String? = nil) {
        self.whistle = whistle
        self.title = title
        self.artist = artist
    }
}

extension CorrectAnswer: WriteOperation {
    func run(in context: Context) throws -> Suggestion {
        guard
            let old: Whistle.Answer = try context.whistles.requireOwned([whistle], to: "correct its answer")[0].record
                .answer
        else {
            throw Problem(.invalidInput, "Whistle \(whistle) has no answer to correct.", hint: "Accept a guess first.")
        }
        let title: String = try title.map { try context.limits.requiredTitle($0, called: "title") } ?? old.title
        let artist: String? = try artist == nil ? old.artist : context.limits.title(artist, called: "artist")
        if (title, artist) != (old.title, old.artist) {
            try context.suggestions.correct(
                context.suggestions.requireVisible(old.suggestion), title: title, artist: artist)
        }
        let answer: StoredSuggestion = try context.suggestions.requireVisible(old.suggestion)
        let song: SongName = try context.tunes.name(title, by: artist)
        for twin in try context.suggestions.namesakes(of: song, on: answer.whistle)
        where twin.id != old.suggestion {
            // Left as it is, a ruling-out of the very song would refuse everyone who agrees with the answer.
            let isSame: Bool =
                twin.state == "proposed"
                ? twin.song.mayBe(song) : twin.state == "rejected" && twin.song.isCertainly(song)
            guard isSame else { continue }
            _ = try MergeSuggestions(twin.id, into: old.suggestion).run(in: context)
        }
        return try context.suggestions.requireVisible(old.suggestion).record
    }
}
