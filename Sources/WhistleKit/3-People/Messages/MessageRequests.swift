/// Writes in a channel that the caller has joined.
public struct Say: Request {
    public typealias Response = Message

    public let channel: String
    public let text: String

    public init(_ text: String, in channel: String) {
        self.channel = channel
        self.text = text
    }
}

extension Say: WriteOperation {
    func run(in context: Context) throws -> Message {
        let room: Int = try context.channels.requireJoined(channel).seq
        guard let text: String = try context.limits.text(text, called: "message") else {
            throw Problem(.invalidInput, "The message is empty.", hint: "Give it at least one character.")
        }
        return try context.messages.added(context.messages.add(MessageTable.New(channel: room, text: text)))
    }
}

/// Lists a channel's messages and whistles, newest first.
public struct ListMessages: PagedRequest {
    public typealias Item = Message
    public typealias Response = Page<Message>

    public let channel: String
    public var limit: Int?
    public var after: String?

    public init(in channel: String, limit: Int? = nil) {
        self.channel = channel
        self.limit = limit
    }
}

extension ListMessages: ReadOperation {
    func run(in context: Context) throws -> Page<Message> {
        try context.messages.page(
            for: self, where: "m.channel = \(context.channels.requireReadable(channel).seq)", newestFirst: true)
    }
}

/// Comments on a whistle, with text, a clip or both.
public struct AddComment: Request {
    public typealias Response = Message

    public let whistle: Whistle.ID
    public var text: String?
    /// One of the caller's own whistles. Whoever can read the comment gets its sound, and nothing else of it.
    public var clip: Whistle.ID?

    /// A clip is one of the caller's own whistles.
    public init(on whistle: Whistle.ID, text: String? = nil, clip: Whistle.ID? = nil) {
        self.whistle = whistle
        self.text = text
        self.clip = clip
    }
}

extension AddComment: WriteOperation {
    func run(in context: Context) throws -> Message {
        let target: StoredWhistle = try context.whistles.requireVisible(whistle)
        let text: String? = try context.limits.text(text, called: "comment")
        let reply: StoredWhistle? = try clip.map { try context.whistles.requireOwned([$0], to: "reply with it")[0] }
        try target.requireUnsealed(to: "have comments")
        try reply?.requireUnsealed(to: "be a reply")
        guard reply?.record.visibility != .unlisted, reply?.record.hidden != true else {
            throw Problem(
                .invalidInput,
                "A hidden whistle cannot be a reply, nor an unlisted one, whose ID the comment would give away.",
                hint: "Reply with its file instead.")
        }
        guard text != nil || reply != nil else {
            throw Problem(.invalidInput, "The comment is empty.", hint: "Write something, or add a clip.")
        }
        return try context.messages.added(
            context.messages.add(MessageTable.New(whistle: target.seq, text: text, clip: reply?.seq)))
    }
}

/// Lists a whistle's comments, oldest first.
public struct ListComments: PagedRequest {
    public typealias Item = Message
    public typealias Response = Page<Message>

    public let whistle: Whistle.ID
    /// Newest first.
    public var reversed: Bool?
    public var limit: Int?
    public var after: String?

    public init(on whistle: Whistle.ID, limit: Int? = nil) {
        self.whistle = whistle
        self.limit = limit
    }
}

extension ListComments: ReadOperation {
    func run(in context: Context) throws -> Page<Message> {
        try context.messages.page(
            for: self, where: "m.whistle = \(context.whistles.requireVisible(whistle).seq) AND m.channel IS NULL",
            newestFirst: reversed == true)
    }
}

/// Deletes what the caller wrote, or what anyone wrote in their channel or under their whistle.
/// A clip stays its author's whistle.
public struct DeleteMessage: Request {
    public typealias Response = Message

    public let id: Message.ID

    public init(_ id: Message.ID) { self.id = id }
}

extension DeleteMessage: WriteOperation {
    var isOpenToTheBanned: Bool { true }

    func run(in context: Context) throws -> Message {
        let message: Message = try context.messages.own(id) ?? context.messages.added(id)
        let caller: SQL = context.access.caller
        if !message.yours { try context.access.requireGoodStanding() }
        guard
            try message.yours
                || context.transaction.exists(
                    """
                    SELECT 1 FROM \(MessageTable.tables) WHERE m.id = \(id)
                    AND (w.owner = \(caller) OR coalesce(m.channel, w.channel) IN (SELECT seq FROM channel WHERE owner = \(caller)))
                    """)
        else {
            throw Problem(
                .forbidden, "That message is \(message.author)'s.", hint: "If it should not be there, report it.")
        }
        guard message.channel != nil,
            let whistle: StoredWhistle = try message.whistle.map(context.whistles.requireVisible)
        else {
            try context.messages.delete(where: "m.id = \(id)")
            return message
        }
        // A post is its whistle's place in the channel.
        var details: WhistleDetails = whistle.details
        details.leaveChannel()
        try context.whistles.update(whistle, to: details)
        return message
    }
}
