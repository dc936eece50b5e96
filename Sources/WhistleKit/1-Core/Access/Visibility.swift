/// Who can hear a whistle.
public struct Visibility: OpenSet, ListedSet {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    /// Listed for everyone.
    public static let `public`: Visibility = Visibility(rawValue: "public")
    /// Open to whoever has the whole ID.
    public static let unlisted: Visibility = Visibility(rawValue: "unlisted")
    /// The owner's, and whoever they share it with.
    public static let `private`: Visibility = Visibility(rawValue: "private")
    /// For the members of its private channel. It comes with the channel, and cannot be chosen.
    public static let channel: Visibility = Visibility(rawValue: "channel")
    /// Those that can be chosen.
    public static let all: [Visibility] = [.public, .unlisted, .private]
    /// Those that a whistle can have.
    package static let possible: [Visibility] = all + [.channel]

    package var outsideItsChannel: Visibility { self == .channel ? .private : self }
}

extension Visibility: SQLConvertible {}
