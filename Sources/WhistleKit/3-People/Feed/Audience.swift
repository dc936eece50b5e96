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

    /// People who see a record through a membership or a share.
    enum Grant: Hashable {
        case shares(whistle: Int)
        case members(channel: Int, orInvited: Bool)
        /// Of a comment that others may not read.
        case author(Int)

        func people(in transaction: any Transaction) throws -> Set<Int> { Set(try transaction.values(query)) }

        func isHeld(by person: Int, in transaction: any Transaction) throws -> Bool {
            try transaction.exists("SELECT 1 FROM (\(query)) holder WHERE person = \(person)")
        }

        private var query: SQL {
            switch self {
            case .author(let person): "SELECT seq AS person FROM person WHERE seq = \(person)"
            case .shares(let whistle):
                "SELECT x.person FROM share x JOIN person p ON p.seq = x.person WHERE x.whistle = \(whistle) AND p.is_banned = 0"
            case .members(let channel, let orInvited): Access.members(of: channel, orInvited: orInvited)
            }
        }
    }

    /// Private is the owner alone.
    let visibility: Visibility
    /// 0 for nobody.
    let owner: Int
    var grant: Grant?
    var whistle: Whistle.ID?
    var channel: Channel.ID?
    /// Whether it is inside a private channel, whose members share one row of the feed.
    var isForMembers: Bool = false

    var room: Channel.ID? { isForMembers ? channel : nil }

    /// That of a comment on this whistle which was written for fewer people.
    func narrowed(toAuthor author: Int) -> Audience {
        Audience(
            visibility: .private, owner: owner, grant: visibility == .public ? .author(author) : nil, whistle: whistle,
            channel: channel)
    }

    /// Nil when the source is gone.
    static func of(_ source: Source, in transaction: any Transaction) throws -> Audience? {
        switch source {
        case .whistle(let seq): return try of(whistle: seq, in: transaction)
        case .room(let seq), .channel(let seq):
            guard let row: Row = try transaction.rows("SELECT id, is_private FROM channel WHERE seq = \(seq)").first
            else { return nil }
            let isPrivate: Bool = try row["is_private"]
            return try Audience(
                visibility: isPrivate ? .private : .public, owner: 0,
                grant: isPrivate && source == .channel(seq) ? .members(channel: seq, orInvited: true) : nil,
                channel: row["id"], isForMembers: isPrivate && source == .room(seq))
        }
    }

    private static func of(whistle seq: Int, in transaction: any Transaction) throws -> Audience? {
        let find: SQL = """
            SELECT w.id, w.owner, w.visibility, w.is_hidden, w.channel, ch.id AS channel_id,
            EXISTS (SELECT 1 FROM share WHERE whistle = w.seq) AS is_shared
            FROM whistle w LEFT JOIN channel ch ON ch.seq = w.channel WHERE w.seq = \(seq)
            """
        guard let row: Row = try transaction.rows(find).first else { return nil }
        let visibility: Visibility = try row["visibility"]
        let isHidden: Bool = try row["is_hidden"]
        let grant: Grant? = try row["is_shared"] && !isHidden ? .shares(whistle: seq) : nil
        return try Audience(
            visibility: isHidden ? .private : visibility.outsideItsChannel, owner: row["owner"], grant: grant,
            whistle: row["id"], channel: row["channel_id"], isForMembers: visibility == .channel && !isHidden)
    }
}
