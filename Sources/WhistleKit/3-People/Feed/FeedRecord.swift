/// A record that the feed reports, wherever it stands now.
enum FeedRecord: Hashable {
    case whistle(Int)
    case suggestion(Int)
    case message(Int)
    case channel(Int)

    struct Standing {
        let id: String
        let source: Audience.Source
        /// False while it is hidden from everyone, whatever its source's audience.
        var isShown: Bool = true
        /// The author of a comment that was written for fewer people than its whistle has now.
        var withheldFor: Int?
    }

    var kind: RecordKind {
        switch self {
        case .whistle: .whistle
        case .suggestion: .suggestion
        case .message: .message
        case .channel: .channel
        }
    }

    /// Nil when it is gone.
    func standing(in transaction: any Transaction) throws -> Standing? {
        switch self {
        case .whistle(let seq):
            try transaction.value("SELECT id FROM whistle WHERE seq = \(seq)").map {
                Standing(id: $0, source: .whistle(seq))
            }
        case .channel(let seq):
            try transaction.value("SELECT id FROM channel WHERE seq = \(seq)").map {
                Standing(id: $0, source: .channel(seq))
            }
        case .suggestion(let seq):
            try transaction.rows("SELECT id, whistle, state FROM suggestion WHERE seq = \(seq)").first.map {
                try Standing(id: $0["id"], source: .whistle($0["whistle"]), isShown: $0["state"] != "hidden")
            }
        case .message(let seq):
            try transaction.rows(
                """
                SELECT m.id, m.channel, m.whistle, m.author, (\(MessageTable.isShown)) AS is_shown, \
                \(MessageTable.isWithheld) AS is_withheld
                FROM \(MessageTable.tables) WHERE m.seq = \(seq)
                """
            ).first.map {
                try Standing(
                    id: $0["id"], source: ($0["channel"] as Int?).map(Audience.Source.room) ?? .whistle($0["whistle"]),
                    isShown: $0["is_shown"], withheldFor: $0["is_withheld"] ? $0["author"] : nil)
            }
        }
    }
}
