/// Keeps a channel's messages in step with the whistles that come into it and leave it.
struct ChannelPosts {
    let context: Context

    func follow(_ events: [Event]) throws {
        var placed: Set<Int> = []
        for case .whistle(let seq, let event) in events {
            switch event {
            case .added where placed.insert(seq).inserted: try place(seq, from: nil, wasForMembers: false)
            case .moved(let visibility, let channel) where placed.insert(seq).inserted:
                try place(seq, from: channel, wasForMembers: visibility == .channel)
            default: break
            }
        }
    }

    private func place(_ whistle: Int, from old: Int?, wasForMembers: Bool) throws {
        let rows: [Row] = try context.transaction.rows("SELECT owner, channel FROM whistle WHERE seq = \(whistle)")
        guard let row: Row = rows.first, case let channel = try row["channel"] as Int?, channel != old else { return }
        try context.messages.delete(where: "m.whistle = \(whistle) AND m.channel IS NOT NULL")
        try context.messages.keepComments(
            on: whistle, ownedBy: row["owner"], for: wasForMembers ? old : nil, releasingThoseFor: channel)
        if let channel { try context.messages.add(MessageTable.New(channel: channel, whistle: whistle)) }
    }
}
