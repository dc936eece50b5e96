import FoundationEssentials

/// A device, and a whistle or a channel. One push waits for each, however many notices come, and says the newest.
struct PushTopic {
    let device: Int
    let isChannel: Bool
    /// The whistle's or the channel's `seq`.
    let record: Int

    /// How long a notice is worth pushing, here and at the push service.
    static let lifeSeconds: Int = 7 * 86400

    var subject: String { "\(device) \(isChannel ? "channel" : "whistle") \(record)" }

    static func follow(_ events: [Event], in context: Context) throws {
        var notices: [SQL] = []
        for case .notice(let id, _, isNew: true) in events { notices.append("\(id)") }
        for run in notices.split(intoRunsOf: SQL.rowsAtOnce) {
            let topics: [PushTopic] = try context.transaction.rows(
                """
                SELECT d.seq, max(x.channel) AS channel, max(x.whistle) AS whistle
                FROM notice n CROSS JOIN credential c CROSS JOIN push_device d CROSS JOIN notice_subject x
                WHERE n.id IN (\(run.joined(", "))) AND c.person = n.person AND d.credential = c.seq AND x.notice = n.seq
                GROUP BY n.seq, d.seq
                """
            ).map { row in
                let channel: Int? = try row["channel"]
                return try PushTopic(device: row["seq"], isChannel: channel != nil, record: channel ?? row["whistle"])
            }
            try context.jobs.schedule(.push, all: topics.map(\.subject))
        }
    }

    /// It is worded now, so it holds nothing that the reader can no longer see. Nil if they have read all there is.
    func notice(in context: Context) throws -> Notice? {
        if context.access.isBanned { return nil }
        let column: SQL = isChannel ? "channel" : "whistle"
        return try context.transaction.rows(
            """
            SELECT \(Inbox.columns) FROM \(Inbox.tables) WHERE \(context.inbox.isShown) AND n.is_read = 0
            AND n.created_at > \(context.now - Double(PushTopic.lifeSeconds))
            AND EXISTS (SELECT 1 FROM notice_subject WHERE notice = n.seq AND \(column) = \(record))
            ORDER BY n.seq DESC LIMIT 1
            """
        ).first.flatMap(context.inbox.read)
    }
}

extension PushTopic {
    init?(subject: String) {
        let parts: [Substring] = subject.split(separator: " ")
        guard parts.count == 3, let device: Int = Int(parts[0]), let record: Int = Int(parts[2]) else { return nil }
        self.init(device: device, isChannel: parts[1] == "channel", record: record)
    }
}
