import FoundationEssentials

/// What an exported whistle had that a new upload lacks. Through a server, all of it is only the sender's word.
package struct History: Codable, Hashable, Sendable {
    struct Guess: Codable, Hashable, Sendable {
        let id: Suggestion.ID
        let title: String
        let artist: String?
        let state: Suggestion.State
        let automatic: Bool
        let author: String?
        let note: String?
        let link: String?
        let backers: [Suggestion.Backer]
        let unverified: Bool?
        let corrected: Bool?
        let withheld: Bool?
        let createdAt: Date
    }

    struct Comment: Codable, Hashable, Sendable {
        let id: Message.ID
        let author: String
        let text: String?
        let clip: Message.Clip?
        let withheld: Bool?
        let createdAt: Date
    }

    let id: Whistle.ID
    /// The exporter's name, which stands for the caller among the suggestions.
    let owner: String
    let createdAt: Date
    let revision: Int
    /// The export's folder.
    let source: String
    /// The one that it had, for which its comments and notes were written.
    let visibility: Visibility?
    let wasListed: Bool?
    let suggestions: [Guess]
    let comments: [Comment]?
    let notes: [String: String]
}

extension History {
    /// The caller's whistle, if this one has been brought back before.
    func twin(using asset: AssetID, in context: Context) throws -> Whistle.ID? {
        try context.transaction.value(
            "SELECT id FROM whistle w WHERE asset = \(asset) AND \(context.access.owns) AND (id = \(id) OR created_at = \(createdAt))"
        )
    }

    /// An administrator's export brings its genres with it.
    static func genre(_ name: String, in context: Context) throws -> String {
        if let known: String = GenreTable.find(name, among: try context.genres.all()) { return known }
        return context.access.isAdministrator ? try AddGenre(name).run(in: context) : GenreTable.unknown
    }

    func identity(in context: Context) throws -> WhistleTable.Identity {
        guard (1..<1 << 30).contains(revision), createdAt <= context.now + 86400 else {
            throw Problem(
                .invalidInput, "Its revision or the time that it was added is impossible.",
                hint: "Check the export, and the clock.")
        }
        return WhistleTable.Identity(
            id: try reclaimed(id, as: .whistle, context), createdAt: createdAt, revision: revision,
            wasListed: try visibility == .public || wasListed == true
                || context.transaction.exists(
                    """
                    SELECT 1 FROM change WHERE record = \(id) AND kind = 'whistle' AND visibility_before = 'public' \
                    AND coalesce(visibility_after, '') <> 'public'
                    """
                ))
    }

    func restore(on whistle: Int, in context: Context) throws {
        let limits: Limits = context.limits
        guard suggestions.count(where: { $0.state == .accepted }) <= 1 else {
            throw Problem(.invalidInput, "It has more than one accepted suggestion.", hint: "Check the export.")
        }
        for guess in suggestions {
            try guess.state.require(among: Suggestion.State.all, called: "suggestion's state")
            let voices: [Suggestion.Backer] =
                (guess.author.map {
                    [Suggestion.Backer(name: $0, note: guess.note, link: guess.link, withheld: guess.withheld)]
                } ?? [])
                + guess.backers
            // Only the host can speak as others. A member's export just quotes their names.
            let speaksAsOthers: Bool = context.access.isHost && guess.unverified != true
            let voters: [Int?] = try voices.map { voice in
                if voice.name == owner { return try context.access.author() }
                return speaksAsOthers ? try context.people.find(voice.name) : nil
            }
            let isHearsay: Bool = guess.automatic || voters.contains(nil)
            let new = try SuggestionTable.New(
                title: limits.requiredTitle(guess.title, called: "title"),
                artist: limits.title(guess.artist, called: "artist"),
                writtenBy: (guess.author == nil ? nil : voters[0]) ?? context.access.author(),
                id: reclaimed(guess.id, as: .suggestion, context), author: guess.author == nil ? nil : voters[0],
                isAutomatic: guess.automatic, state: guess.state,
                isUnverified: guess.unverified == true || (isHearsay && !context.access.isHost),
                isCorrected: guess.corrected == true, createdAt: min(guess.createdAt, context.now))
            let seq: Int = try context.suggestions.insert(new, on: whistle, isAnnounced: false)
            for (index, (voice, voter)) in zip(voices, voters).enumerated() {
                let backer = try Suggestion.Backer(
                    name: limits.requiredTitle(voice.name, called: "name"),
                    note: limits.text(voice.note, called: "note"),
                    link: limits.text(voice.link, called: "link").map(Vote.webAddress), withheld: nil)
                try context.votes.restore(
                    backer, voter: voter, isAuthor: index == 0 && guess.author != nil,
                    audience: audience(isWithheld: voice.withheld), for: seq)
            }
        }
        for comment in comments ?? [] { try restore(comment, on: whistle, in: context) }
        try NotedCells(context: context).remember(notes, for: whistle)
    }

    /// Someone else's becomes a quotation in the caller's name, unless the host brings it and the library knows them.
    private func restore(_ comment: Comment, on whistle: Int, in context: Context) throws {
        let name: String = try context.limits.requiredTitle(comment.author, called: "name")
        let caller: Int = try context.access.author()
        let author: Int? = name == owner ? caller : context.access.isHost ? try context.people.find(name) : nil
        // A reply clip is a whistle of its own, which the export may not have.
        let mention: String? = comment.clip.map { "(A reply clip: whistle \($0.whistle))" }
        let parts: [String?] = [
            author == nil ? "\(name) wrote:" : nil, try context.limits.text(comment.text, called: "comment"), mention,
        ]
        guard let text: String = parts.compactMap({ $0 }).joined(separator: " ").nonEmpty else { return }
        try context.messages.add(
            MessageTable.New(
                id: reclaimed(comment.id, as: .message, context), whistle: whistle, text: text,
                author: author ?? caller,
                audience: audience(isWithheld: comment.withheld), createdAt: min(comment.createdAt, context.now)))
    }

    private func audience(isWithheld: Bool?) -> Visibility {
        isWithheld != true && [.public, .unlisted].contains(visibility) ? visibility ?? .private : .private
    }

    /// The same ID, so that links go on working, unless any record has it, or it was ever another kind's or person's.
    private func reclaimed<Record>(_ id: RecordID<Record>, as kind: RecordKind, _ context: Context) throws
        -> RecordID<Record>
    {
        let tables: [SQL] = [
            "whistle", "suggestion", "message", "channel", "notice", "report", "tune", "import_run", "former_id",
        ]
        let past: SQL = """
            SELECT 1 FROM change WHERE record = \(id) AND visibility_after IS NULL
            AND (kind <> \(kind) OR (is_granted = 0 AND owner <> \(context.access.caller)))
            """
        let holders: [SQL] = tables.map { "SELECT 1 FROM \($0) WHERE id = \(id)" } + [past]
        return try context.transaction.exists(holders.joined(" UNION ALL ")) ? RecordID() : id
    }
}
