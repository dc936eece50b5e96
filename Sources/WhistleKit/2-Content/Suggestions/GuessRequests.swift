import WhistleHTTP

/// Guesses a whistle's song. A guess that names the same song as an earlier one becomes a vote for it, and returns that one.
public struct AddSuggestion: Request {
    public typealias Response = Suggestion
    public let whistle: Whistle.ID
    public var title: String
    public var artist: String?
    /// A web address. One with no scheme is taken as https.
    public var link: String?
    public var note: String?

    public init(to whistle: Whistle.ID, title: String, artist: String? = nil, link: String? = nil, note: String? = nil)
    {
        self.whistle = whistle
        self.title = title
        self.artist = artist
        self.link = link
        self.note = note
    }
}

extension AddSuggestion: WriteOperation {
    func run(in context: Context) throws -> Suggestion {
        let target: StoredWhistle = try context.whistles.requireVisible(whistle)
        let author: Int = try context.access.author()
        let guess: Placed = try place(on: target, writtenBy: author, author: author, in: context)
        if let credit: String = guess.missingArtist {
            try context.suggestions.setArtist(credit, of: guess.suggestion, by: author)
        }
        return try Vote(for: guess.suggestion.record.id, link: link, note: note).run(in: context)
    }

    /// The suggestion that a guess is a vote for.
    struct Placed {
        let suggestion: StoredSuggestion
        let isNew: Bool
        /// What the guess could add to an earlier one.
        var missingArtist: String?
    }

    /// Finds the earlier guess of the same song, or adds this one.
    func place(on target: StoredWhistle, writtenBy writer: Int, author: Int?, in context: Context) throws -> Placed {
        try target.requireUnsealed(to: "have suggestions")
        let title: String = try context.limits.requiredTitle(title, called: "title")
        let artist: String? = try context.limits.title(artist, called: "artist")
        let song: SongName = try context.tunes.name(title, by: artist)
        let namesakes: [SuggestionTable.Namesake] = try context.suggestions.namesakes(of: song, on: target.seq)
        guard !namesakes.contains(where: { $0.isForbidden && ($0.hasTitle || $0.song.isCertainly(song)) }) else {
            throw Problem(
                .alreadyRejected, "A moderator has hidden that guess on this whistle.", hint: "Try another song.")
        }
        guard let twin: SuggestionTable.Namesake = SuggestionTable.twin(of: song, among: namesakes) else {
            let new = SuggestionTable.New(title: title, artist: artist, writtenBy: writer, author: author)
            try context.suggestions.insert(new, on: target.seq, isAnnounced: true)
            return Placed(suggestion: try context.suggestions.require(new.id), isNew: true)
        }
        let earlier: StoredSuggestion = try context.suggestions.require(twin.id)
        // An answer stays as its owner accepted it.
        let mayGainArtist: Bool = earlier.record.state == .proposed && !twin.song.isCertainly(song)
        return Placed(
            suggestion: earlier, isNew: false, missingArtist: mayGainArtist ? song.artist(completing: twin.song) : nil)
    }
}

extension AddSuggestion {
    /// Refuses what every library would, whatever its limits.
    package static func check(title: String, link: String?) throws {
        _ = try Limits().requiredTitle(String(title.trimmed.prefix(1)), called: "title")
        _ = try link?.trimmed.nonEmpty.map(Vote.webAddress)
    }
}

/// Backs a suggestion. Voting twice counts once.
public struct Vote: Request {
    public typealias Response = Suggestion
    public let suggestion: Suggestion.ID
    /// A web address. One with no scheme is taken as https.
    public var link: String?
    public var note: String?

    public init(for suggestion: Suggestion.ID, link: String? = nil, note: String? = nil) {
        self.suggestion = suggestion
        self.link = link
        self.note = note
    }
}

extension Vote: WriteOperation {
    func run(in context: Context) throws -> Suggestion {
        let target: StoredSuggestion = try context.suggestions.requireVisible(suggestion)
        guard target.record.state != .rejected else {
            throw Problem(
                .alreadyRejected, "The owner has already ruled out '\(target.record.title)'.",
                advice:
                    "Try another song. \(command: "whistle suggestions \(target.record.whistle)") shows the guesses so far."
            )
        }
        try context.votes.add(
            for: target, note: context.limits.text(note, called: "note"),
            link: context.limits.text(link, called: "link").map(Vote.webAddress))
        return try context.suggestions.requireVisible(suggestion).record
    }

    static func webAddress(_ link: String) throws -> String {
        let scheme: String? = ["https://", "http://"].first(where: link.lowercased().hasPrefix)
        let labels: [Substring] =
            (try? ServerURL.split("https://" + link))?.server.host.split(
                separator: ".", omittingEmptySubsequences: false) ?? []
        let startsWithHost: Bool = labels.count > 1 && !labels.contains("")
        let isOneWord: Bool = !link.unicodeScalars.contains {
            $0.properties.isWhitespace || $0.properties.generalCategory == .control
        }
        guard scheme.map({ link.count > $0.count }) ?? startsWithHost, isOneWord else {
            throw Problem(
                .invalidInput, "'\(link)' is not a web address.",
                hint: "Give one such as https://example.org/song, with no spaces.")
        }
        return scheme == nil ? "https://" + link : link
    }
}

/// Takes back the caller's guess or vote, with its note and link.
/// The suggestion stays if others back it, or if the whistle's owner has accepted or rejected it.
public struct Withdraw: Request {
    /// What is left of a suggestion once a vote is taken back.
    public struct Response: Codable, Hashable, Sendable {
        public let id: Suggestion.ID
        /// What is left of the suggestion; nil when it is gone.
        public let remaining: Suggestion?
    }

    public let suggestion: Suggestion.ID

    public init(from suggestion: Suggestion.ID) { self.suggestion = suggestion }
}

extension Withdraw: WriteOperation {
    func run(in context: Context) throws -> Response {
        let before: StoredSuggestion = try context.suggestions.requireVisible(suggestion)
        guard try context.votes.remove(of: context.access.author(), for: before.seq) else {
            throw Problem(
                .forbidden, "You have neither suggested nor voted for '\(before.record.title)'.",
                hint: "Only your own guess or vote can be withdrawn. The whistle's owner can reject a guess.")
        }
        let after: Suggestion = try context.suggestions.requireVisible(suggestion).record
        guard after.votes == 0, after.state == .proposed, !before.hasGrounds else {
            return Response(id: suggestion, remaining: after)
        }
        try context.suggestions.delete(where: "seq = \(before.seq)")
        return Response(id: suggestion, remaining: nil)
    }
}
