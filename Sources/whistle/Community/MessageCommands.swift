import WhistleKit

extension Option {
    fileprivate static let follow: Option = Option("follow", letter: "f", "Go on to print new ones as they come.")
    fileprivate static let latest: Option = Option(
        "limit", letter: "n", value: "N", "Show the latest N, instead of 50.")
    fileprivate static let everyMessage: Option = Option("all", "Show every one.")
    fileprivate static let clip: Option = Option(
        "clip", value: "FILE|ID", "Reply with a recording, or one of your whistles.", completing: .files)
}

extension Command {
    static let say: Command = Command(
        name: "say", summary: "Write in a channel.", operands: [Operand("CHANNEL"), Operand("TEXT")],
        examples: ["say choir 'Who has the alto line?'"]
    ) { session in
        let message: Message = try await session.library().perform(
            Say(session.operand(1), in: session.operand(0)))
        try session.show(message)
    }

    static let messages: Command = Command(
        name: "messages", summary: "Read a channel's messages and whistles, in order.", operands: [Operand("CHANNEL")],
        options: [.follow, .latest, .everyMessage], examples: ["messages choir", "messages choir --follow"]
    ) { session in
        let input: Input = session.input
        let library: any WhistleService = try await session.library()
        try input.forbid(.latest, with: .everyMessage)
        let name: String = session.operand(0)
        let wanted: Int = try input.count(.latest) ?? (input.has(.everyMessage) ? .max : 50)
        // First, so that nothing falls between the list and the watch.
        let start: String = try await library.perform(ListChanges(after: ListChanges.now)).next
        var latest: [Message] = []
        try await library.forEachPage(of: ListMessages(in: name)) { page in
            latest += page.items
            return latest.count < wanted
        }
        for message in latest.prefix(wanted).reversed() { try session.show(message) }
        if latest.isEmpty { session.console.note("Nothing has been said yet.") }
        guard input.has(.follow) else { return }
        let shown: Set<Message.ID> = Set(latest.map(\.id))
        try await session.watchUntilReaderLeaves(library, ListChanges(after: start, channel: name, kind: .message)) {
            change in
            if change.action == .created, let message: Message = change.message, !shown.contains(message.id) {
                try session.show(message)
            }
        }
    }

    static let comment: Command = Command(
        name: "comment", summary: "Comment on a whistle, or reply to it with a clip.",
        details: "A file becomes a private whistle of yours, whose sound alone goes to whoever can read the comment.",
        operands: [Operand("ID"), Operand("TEXT", .optional)], options: [.clip],
        examples: ["comment 7k3m 'Which decade?'", "comment 7k3m 'Did you mean this?' --clip hum.m4a"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let whistle: Whistle = try await library.whistle(session.operand(0))
        var request = AddComment(on: whistle.id, text: session.input.operands.dropFirst().first?.text)
        if let path: LocalPath = session.input.path(.clip) {
            var upload = Upload(path, details: WhistleChanges(visibility: .private))
            upload.identifies = false
            request.clip =
                try await Argument(bytes: path.bytes).namesAFile()
                ? library.upload(upload).whistle.id : library.whistleID(path.description)
        }
        try session.show(await library.perform(request))
    }

    static let comments: Command = Command(
        name: "comments", summary: "Read a whistle's comments.", operands: [Operand("ID")], examples: ["comments 7k3m"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let comments: [Message] = try await library.all(
            ListComments(on: library.whistleID(session.operand(0))))
        try comments.forEach(session.show)
        if comments.isEmpty { session.console.note("No comments yet.") }
    }

    static let unsay: Command = Command(
        name: "unsay", summary: "Delete your message or comment.",
        details:
            "The owner of a channel or a whistle can delete anyone's there. Deleting a whistle's post takes it out of the channel.",
        operands: [Operand("MESSAGE")],
        examples: ["unsay 3fa9"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let id = try Message.ID(
            checked: .text(await library.perform(ResolveItemID(session.operand(0)))))
        try session.console.show(await library.perform(DeleteMessage(id)), ["Deleted \(id, .cyan)."])
    }
}

extension Session {
    fileprivate func show(_ message: Message) throws { try console.show(message, message.lines(in: self)) }
}

extension Message {
    func lines(in session: Session) -> [Text] {
        let sounds: [Text?] = [
            posted.map {
                """
                    ♪ \($0.displayName, .bold)\($0.answer.map { "  ✓ " + $0.title } ?? "", .green)  \
                \(session.suggested("play \($0.id)"), .dim)
                """
            },
            clip.map {
                "    ♪ A clip of \(TimeSpan.clock($0.seconds))  \(session.suggested("play \($0.whistle)"), .dim)"
            },
        ]
        return [
            "\(id, .cyan)  \(author, .bold)  \(createdAt.localText, .dim)\(withheld == true ? "  (private)" : "", .yellow)"
        ]
            + (text.map { Text.wrap($0, to: session.console.textWidth - 4) } ?? []).map { "    \($0)" }
            + sounds.compactMap { $0 }
    }
}
