import WhistleStorage
import WhistleSystem

/// Takes a whistle, suggestion or message out of everyone's sight, and upholds its reports. A hidden whistle's owner keeps
/// it, but cannot show it to anyone. For moderators.
public struct Hide: Request {
    public typealias Response = ModerationEntry

    /// Its own ID, or that of a report of it.
    public let item: String
    public var reason: String?

    public init(_ item: String, reason: String? = nil) { (self.item, self.reason) = (item, reason) }
}

/// Restores what was hidden. For moderators.
public struct Unhide: Request {
    public typealias Response = ModerationEntry

    public let item: String
    public var reason: String?

    public init(_ item: String, reason: String? = nil) { (self.item, self.reason) = (item, reason) }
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
        if item.isHidden != hidden {
            switch item.kind {
            case .whistle: try set(whistle: item.seq, hidden: hidden)
            case .suggestion: try set(suggestion: item, hidden: hidden)
            default:
                try messages.changeSight(
                    where: "m.seq = \(item.seq)",
                    by: "UPDATE message SET is_hidden = \(hidden) WHERE seq = \(item.seq)")
            }
        }
        if item.kind != .message, let whistle: Whistle.ID = item.whistle?.id {
            try reviewAutomaticSuggestions(around: whistle)
        }
        return try log(hidden ? .hid : .restored, item, reason: reason)
    }

    private func set(whistle seq: Int, hidden: Bool) throws {
        try changes.touch(whistle: seq)
        try changes.touchAudience(ofWhistle: seq)
        try changes.touchMessages(where: "m.clip = \(seq)")
        try messages.changeSight(
            where: "m.whistle = \(seq) AND m.channel IS NOT NULL",
            by: "UPDATE whistle SET is_hidden = \(hidden) WHERE seq = \(seq)")
    }

    /// A hidden answer no longer solves its whistle. Restored, it does again, unless another has been accepted.
    private func set(suggestion item: Item, hidden: Bool) throws {
        guard let id: Suggestion.ID = Suggestion.ID(rawValue: item.id), let whistle: Int = item.whistle?.seq else {
            return
        }
        try changes.touch(suggestion: id, on: whistle, hidden ? .changed : .new)
        let change: SQL =
            hidden
            ? "state_before_hiding = state, state = 'hidden'"
            : """
            state = CASE WHEN state_before_hiding = 'accepted' AND EXISTS
            (SELECT 1 FROM suggestion WHERE whistle = \(whistle) AND state = 'accepted') THEN 'proposed' ELSE state_before_hiding END
            """
        try transaction.execute("UPDATE suggestion SET \(change) WHERE seq = \(item.seq)")
        try suggestions.refresh(whistle)
    }

}
