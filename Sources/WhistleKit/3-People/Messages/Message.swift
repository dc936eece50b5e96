import FoundationEssentials

/// Something said in a channel, a whistle posted there, or a comment on a whistle.
public struct Message: Codable, Hashable, Identifiable, Sendable {
    /// A comment's recording. It is one of its author's whistles, which whoever reads the comment may hear.
    public struct Clip: Codable, Hashable, Sendable {
        /// For `Download`.
        public let whistle: Whistle.ID
        public let seconds: Double
    }

    public let id: RecordID<Message>
    /// The channel's name; nil for a comment.
    public let channel: String?
    /// The whistle that it comments on or posts.
    public let whistle: Whistle.ID?
    public let author: String
    public let text: String?
    public let clip: Clip?
    /// The whistle that it posts, as it is now.
    public let posted: Whistle?
    /// Whether the caller is its author.
    public let yours: Bool
    /// Whether it was written for fewer people than can now hear its whistle, so that only its author and the whistle's
    /// owner have it. Nil from an older server.
    public let withheld: Bool?
    public let createdAt: Date
}
