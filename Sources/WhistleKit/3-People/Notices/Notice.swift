import FoundationEssentials
import WhistleHTTP

/// Something in a person's inbox. It is worded when it is read, from what they can still see.
public struct Notice: Codable, Hashable, Identifiable, Sendable {
    /// What a notice tells of.
    public struct Kind: OpenSet, ListedSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        /// In a followed genre, or by a followed person.
        public static let newWhistle: Kind = Kind(rawValue: "new_whistle")
        public static let suggested: Kind = Kind(rawValue: "suggested")
        /// A suggestion that the reader made or backed is the answer.
        public static let accepted: Kind = Kind(rawValue: "accepted")
        /// A followed whistle has someone else's answer.
        public static let solved: Kind = Kind(rawValue: "solved")
        public static let commented: Kind = Kind(rawValue: "commented")
        public static let shared: Kind = Kind(rawValue: "shared")
        /// Messages and whistles in a channel. It grows until it is read.
        public static let posted: Kind = Kind(rawValue: "posted")
        /// To a channel.
        public static let invited: Kind = Kind(rawValue: "invited")
        /// Guesses on the reader's whistle have waited some days for a verdict. It comes once for a whistle.
        public static let reminder: Kind = Kind(rawValue: "reminder")
        package static let all: [Kind] = [
            .newWhistle, .suggested, .accepted, .solved, .commented, .shared, .posted, .invited, .reminder,
        ]
    }

    public let id: RecordID<Notice>
    public let kind: Kind
    /// For people. Programs should go by the other fields.
    public let message: String
    /// The newest of the whistles that it is about.
    public let whistle: Whistle.ID?
    public let channel: String?
    /// How many whistles or messages it is about. An import or a bulk edit makes one notice.
    public let count: Int
    /// Who did it; nil for the matcher.
    public let actor: String?
    public let unread: Bool
    public let createdAt: Date

    /// The page that it leads to.
    package var path: String {
        let many: [Kind: String] = [
            .newWhistle: "/u/" + (actor ?? "").percentEncoded + "?show=whistles", .shared: "/shared",
            .accepted: "/guesses", .reminder: "/",
        ]
        return channel.map { "/c/" + $0.percentEncoded } ?? (count > 1 ? many[kind] : nil)
            ?? "/w/\(whistle?.rawValue ?? "")"
    }
}

extension Notice.Kind: SQLConvertible {}

/// Lists the caller's notices, newest first.
public struct ListNotices: PagedRequest {
    public typealias Item = Notice
    public typealias Response = Page<Notice>
    public var unreadOnly: Bool?
    public var limit: Int?
    public var after: String?

    public init(unreadOnly: Bool? = nil, limit: Int? = nil) {
        self.unreadOnly = unreadOnly
        self.limit = limit
    }
}

extension ListNotices: ReadOperation {
    func run(in context: Context) throws -> Page<Notice> {
        try context.access.requireAccount()
        return try Keyset.newestFirst(by: "n.seq").page(
            for: self, columns: Inbox.columns, from: Inbox.tables,
            where: [context.inbox.isShown] + (unreadOnly == true ? ["n.is_read = 0"] : []), in: context
        ) { try context.inbox.read($0) }
    }
}

/// Marks notices as read, and returns how many had not been.
public struct MarkRead: Request {
    /// How many notices had been unread.
    public struct Response: Codable, Hashable, Sendable {
        public let marked: Int
    }

    /// All of the caller's when nil.
    public let ids: [Notice.ID]?

    /// Only those about this channel.
    public let channel: String?

    /// Only those about this whistle and no other.
    public var whistle: Whistle.ID?

    /// With neither, it is all of them.
    public init(_ ids: [Notice.ID]? = nil, channel: String? = nil) {
        self.ids = ids
        self.channel = channel
    }
}

extension MarkRead: WriteOperation {
    var isOpenToTheBanned: Bool { true }

    func run(in context: Context) throws -> Response {
        let person: Int = try context.access.author()
        let wanted: Set<Notice.ID>? = ids.map(Set.init)
        let scope: SQL =
            try channel.map {
                "EXISTS (SELECT 1 FROM notice_subject WHERE notice = n.seq AND channel = \(try context.channels.requireVisible($0).seq))"
            } ?? "1 = 1"
        let isAboutOnlyIt: SQL =
            try whistle.map {
                """
                NOT EXISTS (SELECT 1 FROM notice_subject WHERE notice = n.seq \
                AND coalesce(whistle, 0) <> \(try context.whistles.requireVisible($0).seq))
                """
            } ?? "1 = 1"
        let unread: [Notice.ID] = try context.transaction.values(
            "SELECT n.id FROM notice n WHERE \(context.inbox.isShown) AND n.is_read = 0 AND \(scope) AND \(isAboutOnlyIt) ORDER BY n.seq"
        ).filter { wanted?.contains($0) ?? true }
        for id in unread { try context.notices.markRead(id, of: person) }
        return Response(marked: unread.count)
    }
}
