/// Deletes the caller's account for good, with their whistles, guesses, votes and messages. Their accepted answers stay
/// without a name, and their channels pass to another member. Nobody can take the name afterwards.
public struct DeleteAccount: Request {
    /// What went with the account, or would.
    public struct Response: Codable, Hashable, Sendable {
        public let name: String
        public let whistles: Int
        public let bytes: Int
        public let messages: Int
        /// Accepted answers on other people's whistles, which stay.
        public let answers: Int
        /// Channels that they own. One with no other member is deleted.
        public let channels: Int
    }

    /// The caller's own, as a confirmation.
    public let name: String
    /// Says what would go, and deletes nothing.
    public var dryRun: Bool?

    /// Takes the caller's own name, as confirmation. A dry run only says what would go.
    public init(_ name: String, dryRun: Bool = false) {
        self.name = name
        self.dryRun = dryRun
    }
}

extension DeleteAccount: SecretOperation {
    func perform(in library: Library) throws -> Response {
        if dryRun == true { return try library.read(preview) }
        return try library.write(evenIfBanned: true) { context in
            let response: Response = try preview(in: context)
            let person: Int = try context.access.author()
            for id: Whistle.ID in try context.transaction.values(
                "SELECT id FROM whistle WHERE owner = \(person) ORDER BY seq")
            {
                try context.whistles.delete(context.whistles.requireVisible(id))
            }
            try context.messages.delete(where: "m.author = \(person)")
            try context.removeGuesses(of: person)
            try context.removeGrants(of: person)
            try context.people.erase(person)
            try context.transaction.noteDeletedWords()
            return response
        }
    }

    private func preview(in context: Context) throws -> Response {
        let person: Int = try context.access.author()
        let account: Account = try context.account(of: person)
        guard try context.people.find(name) == person else {
            throw Problem(
                .invalidInput, "You are \(account.name), and not '\(name)'.",
                hint: "Nothing was deleted. Give your own name.")
        }
        if account.role == .admin { try context.people.requireAnotherAdministrator(than: person) }
        func count(_ rows: SQL) throws -> Int {
            try context.transaction.count("SELECT count(*) FROM \(rows) = \(person)")
        }
        return try Response(
            name: account.name, whistles: count("whistle WHERE owner"), bytes: account.storedBytes,
            messages: count("message WHERE (channel IS NULL OR whistle IS NULL) AND author"),
            answers: count("\(SuggestionTable.tables) WHERE s.state = 'accepted' AND w.owner <> s.author AND s.author"),
            channels: count("channel WHERE owner"))
    }
}

extension Context {
    /// Hidden ones too. A guess that others back passes to the first of them, but an answer passes to nobody.
    fileprivate func removeGuesses(of person: Int) throws {
        try suggestions.update(set: "author = NULL", where: "author = \(person) AND state = 'accepted'")
        try suggestions.update(set: "artist_added_by = NULL", where: "artist_added_by = \(person)")
        for seq: Int in try transaction.values("SELECT suggestion FROM vote WHERE voter = \(person) ORDER BY seq") {
            try votes.remove(of: person, for: seq)
            try suggestions.delete(
                where: """
                    seq = \(seq) AND state <> 'accepted' AND (is_automatic = 0 OR has_lost_grounds = 1)
                    AND NOT EXISTS (SELECT 1 FROM vote WHERE suggestion = \(seq))
                    """)
        }
    }

    fileprivate func removeGrants(of person: Int) throws {
        for channel: Int in try transaction.values("SELECT seq FROM channel WHERE owner = \(person)")
        where try !channelTable.passOn(channel, from: person) {
            try channelTable.delete(channel)
        }
        for channel: Int in try transaction.values("SELECT channel FROM membership WHERE person = \(person)") {
            try channelTable.place(person, in: channel, invited: nil)
        }
    }
}
