import FoundationEssentials

/// A detail of a whistle that can be cleared.
public struct WhistleDetail: OpenSet, ListedSet {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static let title: WhistleDetail = WhistleDetail(rawValue: "title")
    public static let comment: WhistleDetail = WhistleDetail(rawValue: "comment")
    public static let genre: WhistleDetail = WhistleDetail(rawValue: "genre")
    /// All of them.
    public static let fields: WhistleDetail = WhistleDetail(rawValue: "fields")
    public static let recordedAt: WhistleDetail = WhistleDetail(rawValue: "recordedAt")
    public static let channel: WhistleDetail = WhistleDetail(rawValue: "channel")

    public static let all: [WhistleDetail] = [.title, .comment, .genre, .fields, .recordedAt, .channel]
}

/// Changes to what an owner says about a whistle. Nil keeps a detail, a value sets it, and `clear` or empty text clears it.
public struct WhistleChanges: Codable, Hashable, Sendable {
    public var title: String?
    public var comment: String?
    /// A genre's name, in any case and with any punctuation.
    public var genre: String?
    public var visibility: Visibility?
    /// Fields to set. Those not named stay, and an empty value removes one.
    public var fields: [String: String]?
    /// By a field's name: true shows it to whoever can hear the whistle, and false keeps it for the owner alone.
    public var shownFields: [String: Bool]?
    public var recordedAt: Date?
    /// A channel to put it in, which settles its visibility. Another visibility, or an empty name, takes it out.
    public var channel: String?
    /// False makes it just something to hear, which nobody is asked to name. A new whistle is a question.
    public var question: Bool?
    /// Details to clear, before any of the above are set.
    public var clear: [WhistleDetail]?
    /// A sealed whistle's details. A `Vault` makes it.
    package var envelope: String?

    public init(
        title: String? = nil, comment: String? = nil, genre: String? = nil, visibility: Visibility? = nil,
        fields: [String: String]? = nil, recordedAt: Date? = nil, channel: String? = nil
    ) {
        self.title = title
        self.comment = comment
        self.genre = genre
        self.visibility = visibility
        self.fields = fields
        self.recordedAt = recordedAt
        self.channel = channel
    }

    /// All that a library may be told of a sealed whistle. Whatever is not named here goes under the seal.
    package var outsideSeal: WhistleChanges {
        var outside = WhistleChanges(genre: genre, visibility: visibility, channel: channel)
        let cleared: [WhistleDetail] = clear?.filter { $0 == .genre || $0 == .channel } ?? []
        outside.clear = cleared.isEmpty ? nil : cleared
        return outside
    }
}
