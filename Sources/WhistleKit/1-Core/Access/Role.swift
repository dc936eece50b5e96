/// What a person may do to a library beyond their own part of it.
public struct Role: OpenSet, ListedSet {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static let member: Role = Role(rawValue: "member")
    /// Works through reports. It opens nobody's private whistles or channels.
    public static let moderator: Role = Role(rawValue: "moderator")
    /// A moderator who also looks after accounts, genres and tunebooks, and has no quota.
    public static let admin: Role = Role(rawValue: "admin")
    public static let all: [Role] = [.member, .moderator, .admin]
}

extension Role: SQLConvertible {}
