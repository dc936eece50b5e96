import WhistleStorage

/// Who can see a record at one moment. It is `Access`'s rule from the other side.
struct Audience {
    /// What a record takes its audience from.
    enum Source: Hashable {
        case whistle(Int)
        /// What is said in a channel.
        case room(Int)
        /// The channel itself, which the invited can see too.
        case channel(Int)
    }

    /// Private is the owner alone.
    let visibility: Visibility
    /// 0 for nobody.
    let owner: Int
    /// Those who see it through a membership or a share.
    let granted: Set<Int>
    let whistle: Whistle.ID?
    let channel: Channel.ID?

    /// Nil when the source is gone.
    static func of(_ source: Source, in transaction: any Transaction) throws -> Audience? {
        switch source {
        case .whistle(let seq):
            let find: SQL =
                "SELECT w.*, ch.id AS channel_id FROM whistle w LEFT JOIN channel ch ON ch.seq = w.channel WHERE w.seq = \(seq)"
            guard let row: Row = try transaction.rows(find).first else { return nil }
            let (visibility, owner, isHidden): (Visibility, Int, Bool) = try (
                row["visibility"], row["owner"], row["is_hidden"]
            )
            let shares: SQL =
                "SELECT x.person FROM share x JOIN person p ON p.seq = x.person WHERE x.whistle = \(seq) AND p.is_banned = 0"
            let grants: SQL? =
                isHidden
                ? nil
                : visibility == .private
                    ? shares : visibility == .channel ? Access.members(of: try row["channel"]) : nil
            return try Audience(
                visibility: isHidden || visibility == .channel ? .private : visibility, owner: owner,
                granted: Set(grants.map(transaction.values) ?? []).subtracting([owner]), whistle: row["id"],
                channel: row["channel_id"])
        case .room(let seq), .channel(let seq):
            guard let row: Row = try transaction.rows("SELECT id, is_private FROM channel WHERE seq = \(seq)").first
            else { return nil }
            let isPrivate: Bool = try row["is_private"]
            return try Audience(
                visibility: isPrivate ? .private : .public, owner: 0,
                granted: isPrivate
                    ? Set(transaction.values(Access.members(of: seq, orInvited: source == .channel(seq)))) : [],
                whistle: nil, channel: row["id"])
        }
    }
}
