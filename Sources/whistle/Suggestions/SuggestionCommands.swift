import WhistleClient

extension Option {
    static let artist: Option = Option("artist", value: "NAME", "Who wrote or performs it.")
    fileprivate static let link: Option = Option("link", value: "URL", "Where to hear it.")
    fileprivate static let note: Option = Option("note", value: "TEXT", "Anything else, such as which part it is.")
    fileprivate static let order: Option = Option(
        "sort", value: "ORDER", "The order.", completing: .oneOf(SuggestionOrder.all))
}

extension Command {
    static let suggest: Command = Command(
        name: "suggest", summary: "Say which song you think a whistle is.",
        details:
            "If someone has already suggested that song, yours counts as a vote for it, and keeps your note and link.",
        operands: [Operand("ID"), Operand("TITLE")], options: [.artist, .link, .note],
        examples: ["suggest 7k3m 'Take Five' --artist 'Dave Brubeck' --note 'The saxophone line'"]
    ) { session in
        let input: Input = session.input
        let guess = OutboxItem.Guess(
            on: SharedLink(session.operand(0))?.id.rawValue ?? session.operand(0),
            title: session.operand(1), artist: input.text(.artist), link: input.text(.link), note: input.text(.note)
        )
        let library: any WhistleService = try await session.library()
        try await session.sending(to: library) { _ = try await session.suggest(guess, in: library) }
    }

    static let suggestions: Command = Command(
        name: "suggestions", summary: "List a whistle's suggestions, oldest first.", operands: [Operand("ID")],
        options: [.order], examples: ["suggestions 7k3m", "suggestions 7k3m --sort votes"]
    ) { session in
        let console: Console = session.console
        let order: SuggestionOrder? = try session.input.choice(.order)
        let library: any WhistleService = try await session.library()
        let id: Whistle.ID = try await library.whistleID(session.operand(0))
        let found: [Suggestion] = try await library.all(ListSuggestions(for: id, sort: order))
        if console.printsJSON { return try console.print(json: found) }
        try console.print(found.flatMap { $0.lines(width: console.textWidth) })
        if found.isEmpty {
            console.note("No suggestions yet. Make one with `\(session.suggested("suggest \(id) TITLE"))`.")
        }
    }

    static let vote: Command = onSuggestion(
        "vote", "Back someone's suggestion.", options: [.link, .note], example: "vote c81h --note 'Surely the chorus'"
    ) { id, library, session in
        let suggestion: Suggestion = try await library.perform(
            Vote(for: id, link: session.input.text(.link), note: session.input.text(.note)))
        try session.console.show(
            suggestion, ["With your vote, \(suggestion.song, .bold) has \(counted(suggestion.votes, "vote"))."])
    }

    static let withdraw: Command = onSuggestion(
        "withdraw", "Take back your suggestion or your vote.", example: "withdraw c81h"
    ) {
        id, library, session in
        let result: Withdraw.Response = try await library.perform(Withdraw(from: id))
        let fate: Text =
            result.remaining.map { "\($0.song, .bold) stays, with \(counted($0.votes, "vote"))." }
            ?? "The suggestion is gone."
        try session.console.show(result, ["Withdrawn. \(fate)"])
    }

    static let accept: Command = onSuggestion("accept", "Mark a suggestion as the answer.", example: "accept c81h") {
        id, library, session in
        let suggestion: Suggestion = try await library.perform(AcceptSuggestion(id))
        try session.console.show(
            suggestion, ["\("Solved:", .green) \(suggestion.whistle, .cyan) is \(suggestion.song, .bold)."])
    }

    static let reject: Command = onSuggestion("reject", "Rule a suggestion out.", example: "reject c81h") {
        id, library, session in
        let suggestion: Suggestion = try await library.perform(RejectSuggestion(id))
        try session.console.show(
            suggestion, ["Ruled out: \(suggestion.whistle, .cyan) is not \(suggestion.song, .bold)."])
    }

    static let reopen: Command = Command(
        name: "reopen", summary: "Take back a whistle's answer, so that people guess again.", operands: [Operand("ID")],
        examples: ["reopen 7k3m"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let whistle: Whistle = try await library.perform(
            ReopenWhistle(library.whistleID(session.operand(0))))
        try session.console.show(whistle, ["\(whistle.id, .cyan)  \(whistle.displayName, .bold) is open."])
    }

    static let hear: Command = onSuggestion(
        "hear", "Check a suggestion by ear: play its song if the library knows it, and say where else to listen.",
        example: "hear c81h"
    ) { id, library, session in try await session.hear(id, in: library) }

    static let merge: Command = Command(
        name: "merge", summary: "Make two suggestions on your whistle one.",
        details: "It keeps the wording of INTO and the votes of both, and is credited to whoever made the earlier.",
        operands: [Operand("SUGGESTION"), Operand("INTO")], examples: ["merge c81h 9d2k"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let operands: [String] = session.input.operands.map(\.text)
        let merged: Suggestion = try await library.perform(
            MergeSuggestions(library.suggestionID(operands[0]), into: library.suggestionID(operands[1])))
        try session.console.show(merged, merged.lines(width: session.console.textWidth))
    }

    static let correct: Command = Command(
        name: "correct", summary: "Correct the title or artist of your whistle's answer.",
        details: "The matcher then uses your words, and whoever guessed it keeps the credit.",
        operands: [Operand("ID"), Operand("TITLE", .optional)], options: [.artist],
        examples: ["correct 7k3m 'Let It Be' --artist 'The Beatles'"]
    ) { session in
        let operands: [String] = session.input.operands.map(\.text)
        let artist: String? = session.input.text(.artist)
        guard operands.count > 1 || artist != nil else {
            throw Problem(.usage, "Nothing was corrected.", hint: "Give a title, or --artist NAME.")
        }
        let library: any WhistleService = try await session.library()
        let answer: Suggestion = try await library.perform(
            CorrectAnswer(of: library.whistleID(operands[0]), title: operands.dropFirst().first, artist: artist))
        try session.console.show(answer, ["\(answer.whistle, .cyan) is \(answer.song, .bold)."])
    }

    /// A command whose one operand is a suggestion.
    private static func onSuggestion(
        _ name: String, _ summary: String, options: [Option] = [], example: String,
        run: @escaping @Sendable (Suggestion.ID, any WhistleService, Session) async throws -> Void
    ) -> Command {
        Command(name: name, summary: summary, operands: [Operand("SUGGESTION")], options: options, examples: [example])
        { session in
            let library: any WhistleService = try await session.library()
            try await run(library.suggestionID(session.operand(0)), library, session)
        }
    }
}

extension Session {
    /// Shows a suggestion and where to look for its song, and plays that if the library has it.
    func hear(_ id: Suggestion.ID, in library: any WhistleService) async throws {
        let suggestion: Suggestion = try await library.perform(GetSuggestion(id))
        let searches: [String] = try await (library.perform(DescribeLibrary()).searchLinks ?? []).map {
            $0.address(for: suggestion.title, by: suggestion.artist)
        }
        if !console.printsJSON {
            try console.print(suggestion.lines(width: console.textWidth) + searches.map { "    \($0)" })
        }
        var file: LocalPath?
        if let source: Suggestion.Source = try await unlessMissing({
            try await library.perform(GetSuggestionSource(id))
        }), source.preview != .nothing {
            file = try await play(source.kind, source.id, from: input.start() ?? source.offsetSeconds, in: library)
        } else if !console.printsJSON {
            console.note("The library has nothing of that song to play.")
        }
        try console.show(JSONWithExtraKeys(suggestion, ["searches": searches, "path": file?.description]), [])
    }

    /// Makes a guess, or keeps it in the outbox, and says which. Returns nil for one that is kept.
    func suggest(_ guess: OutboxItem.Guess, in library: any WhistleService) async throws -> Suggestion.ID? {
        let suggestion: Suggestion
        if let remote: RemoteLibrary = library as? RemoteLibrary {
            console.status("Waiting for \(remote.url)…")
            let delivery: Delivery = try await Outbox().suggest(guess, to: remote, account: accountName(on: remote.url))
            guard let sent: Suggestion = delivery.suggestion else {
                try showQueued(delivery.item)
                return nil
            }
            suggestion = sent
        } else {
            suggestion = try await library.perform(guess.request(on: library.whistleID(guess.whistle)))
        }
        try console.show(suggestion, [suggestion.confirmation])
        return suggestion.id
    }
}
