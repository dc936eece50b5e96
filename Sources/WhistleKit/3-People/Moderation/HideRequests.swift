/// Takes a whistle, suggestion or message out of everyone's sight, and upholds its reports. A hidden whistle's owner keeps
/// it, but cannot show it to anyone. For moderators.
public struct Hide: Request {
    public typealias Response = ModerationEntry

    /// Its own ID, or that of a report of it.
    public let item: String
    public var reason: String?

    /// The reason goes in the moderators' log.
    public init(_ item: String, reason: String? = nil) {
        self.item = item
        self.reason = reason
    }
}

/// Restores what was hidden. For moderators.
public struct Unhide: Request {
    public typealias Response = ModerationEntry

    public let item: String
    public var reason: String?

    /// The reason goes in the moderators' log.
    public init(_ item: String, reason: String? = nil) {
        self.item = item
        self.reason = reason
    }
}

extension Hide: WriteOperation {
    func run(in context: Context) throws -> ModerationEntry {
        try context.access.requireModerator(to: "hide things")
        return try context.set(context.item(item, toModerate: true), hidden: true, reason: reason)
    }
}

extension Unhide: WriteOperation {
    func run(in context: Context) throws -> ModerationEntry {
        try context.access.requireModerator(to: "restore things")
        return try context.set(context.item(item, toModerate: true), hidden: false, reason: reason)
    }
}

extension Context {
    @discardableResult
    func set(_ item: Item, hidden: Bool, reason: String?) throws -> ModerationEntry {
        let closed: Int = hidden ? try closeReports(of: item, as: .upheld) : 0
        guard item.isHidden != hidden || closed > 0 else {
            throw Problem(
                .alreadyDone, "That \(item.kind) is \(hidden ? "already" : "not") hidden.",
                hint: "Another moderator may have dealt with it.")
        }
        // From here on it is this verdict that holds, whatever becomes of a ban.
        try transaction.execute(
            "DELETE FROM ban_effect WHERE \(item.kind.table) = \(item.seq) AND effect LIKE '{\"hid\"%'")
        if item.isHidden != hidden {
            switch item.kind {
            case .whistle: try whistles.setHidden(hidden, item.seq)
            case .suggestion: try item.whistle.map { try suggestions.setHidden(hidden, item.seq, on: $0.seq) }
            case .message: try messages.setHidden(hidden, item.seq)
            }
        }
        return try log(hidden ? .hid : .restored, item, reason: reason)
    }
}
