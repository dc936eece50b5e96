import FoundationEssentials

/// All that a guest is shown. It has no ID, and nothing that a member other than the asker wrote, but for the answer.
public struct GuestView: Codable, Hashable, Sendable {
    /// A guess that was made through this link.
    public struct Guess: Codable, Hashable, Sendable {
        public let name: String
        public let title: String
        public let state: Suggestion.State
    }

    public let asker: String
    public let title: String?
    public let comment: String?
    /// False if it is just something to hear.
    public let question: Bool
    /// Those of `decade`, `language` and `words` that the asker shows.
    public let clues: [String: String]
    public let seconds: Double
    public let waveform: Waveform
    /// The song's title, once it is solved.
    public let answer: String?
    public let answerArtist: String?
    /// The earliest first.
    public let guesses: [Guess]
    public let expiresAt: Date

    fileprivate init(through link: StoredGuestLink, in context: Context) throws {
        let whistle: Whistle = link.whistle.record
        asker = whistle.owner
        title = whistle.title
        comment = whistle.comment
        question = link.whistle.details.isQuestion
        clues = link.whistle.details.shownFields.filter { ["decade", "language", "words"].contains($0.key) }
        seconds = whistle.audio?.seconds ?? 0
        waveform = try Waveform(of: link.whistle.asset, in: context)
        answer = whistle.answer?.title
        answerArtist = whistle.answer?.artist
        guesses = try context.transaction.rows(
            """
            SELECT v.quoted_name, v.guest_title, s.state FROM vote v JOIN suggestion s ON s.seq = v.suggestion
            WHERE v.guest_link = \(link.seq) AND s.whistle = \(link.whistle.seq) AND s.state <> 'hidden' ORDER BY v.seq
            """
        ).map { try Guess(name: $0["quoted_name"], title: $0["guest_title"], state: $0["state"]) }
        expiresAt = link.expiresAt
    }
}

/// Opens a guest link. It needs no account.
public struct GetGuestView: Request {
    public typealias Response = GuestView
    public let code: String

    public init(code: String) { self.code = code }
}

extension GetGuestView: SecretOperation {
    func perform(in library: Library) throws -> GuestView {
        try library.read { try GuestView(through: $0.requireGuestLink(code), in: $0) }
    }
}

/// Guesses the song through a guest link. It needs no account, and counts towards the asker's quota.
public struct GuessAsGuest: Request {
    public typealias Response = GuestView
    public let code: String
    /// It is shown with "(guest)" after it.
    public var nickname: String
    public var title: String
    public var artist: String?

    public init(code: String, nickname: String, title: String) {
        self.code = code
        self.nickname = nickname
        self.title = title
    }
}

extension GuessAsGuest: SecretOperation {
    private static let mostThroughALink: Int = 100

    func perform(in library: Library) throws -> GuestView {
        let name: String = try People.fitToShow(nickname) + People.guestMark
        return try library.writeUnsigned { context in
            let link: StoredGuestLink = try context.requireGuestLink(code)
            let title: String = try context.limits.requiredTitle(title, called: "title")
            let guess: AddSuggestion.Placed = try AddSuggestion(
                to: link.whistle.record.id, title: title, artist: artist
            )
            .place(on: link.whistle, writtenBy: link.whistle.owner, author: nil, in: context)
            guard guess.suggestion.record.state != .rejected else {
                throw Problem(.alreadyRejected, "'\(title)' has been ruled out.", hint: "Try another song.")
            }
            if let artist: String = guess.missingArtist {
                try context.suggestions.setArtist(artist, of: guess.suggestion, by: link.whistle.owner)
            }
            try context.votes.add(ofGuest: name, titled: title, through: link, for: guess)
            try requireWithinLimits(link, in: context)
            return try GuestView(through: link, in: context)
        }
    }

    /// One message serves for both, since how full the asker's quota is concerns no guest.
    private func requireWithinLimits(_ link: StoredGuestLink, in context: Context) throws {
        let count: Int = try context.transaction.count("SELECT count(*) FROM vote WHERE guest_link = \(link.seq)")
        guard try count > GuessAsGuest.mostThroughALink || context.quota.isExceeded(by: link.whistle.owner) else {
            return
        }
        throw Problem(
            .limitExceeded, "This link has no room for more guesses.", hint: "Send yours to whoever sent you the link.")
    }
}

extension Library {
    package func rendition(forGuest code: String, _ cancellation: Cancellation) throws -> DownloadedAudio {
        let whistle: StoredWhistle = try read { try $0.requireGuestLink(code).whistle }
        return try acting(asPerson: whistle.owner).fetch(.rendition(of: whistle.record.id), cancellation)
    }
}
