/// A whistle, a suggestion or a message, whoever may see it and whether or not it is hidden.
struct Item {
    enum Kind: String, CaseIterable, SQLConvertible {
        case whistle, suggestion, message

        var table: SQL {
            switch self {
            case .whistle: "whistle"
            case .suggestion: "suggestion"
            case .message: "message"
            }
        }
    }

    let kind: Kind
    let id: String
    let seq: Int
    /// Who put its words there. For the matcher's suggestion, it is who wrote the answer that it repeats.
    let author: Int?
    /// Its own, or the one that it is on.
    let whistle: (seq: Int, id: Whistle.ID)?
    let isHidden: Bool
    /// Whether it takes no membership or share to see it, when it is not hidden.
    let isOpenToAnyone: Bool
    /// Without what others have added.
    let text: String

    var publicKind: Change.Kind { Change.Kind(rawValue: kind.rawValue) }

    /// A whistle's post in a channel stands for the whistle. An earlier version let two kinds of record share an ID,
    /// so whoever knows the kind gives it.
    static func find(_ id: String, of kind: Kind? = nil, in transaction: any Transaction) throws -> Item? {
        for kind in kind.map({ [$0] }) ?? Kind.allCases {
            guard let row: Row = try transaction.rows(query(for: id, of: kind)).first else { continue }
            let parts: [String?] = try [row["first"], row["second"]]
            return try Item(
                kind: kind, id: row["id"], seq: row["seq"], author: row["author"],
                whistle: (row["whistle_seq"] as Int?).map { ($0, try row["whistle_id"]) }, isHidden: row["is_hidden"],
                isOpenToAnyone: row["is_open"], text: parts.compactMap { $0 }.joined(separator: "\n"))
        }
        return nil
    }

    private static func query(for id: String, of kind: Kind) -> SQL {
        let parent: SQL = "w.seq AS whistle_seq, w.id AS whistle_id"
        let isOpen: SQL = "CASE WHEN \(Access.isOpenToAnyone) THEN 1 ELSE 0 END"
        return switch kind {
        case .whistle:
            """
            SELECT w.id, w.seq, w.owner AS author, \(parent), w.is_hidden, \(isOpen) AS is_open, w.title AS first, w.comment AS second
            FROM whistle w WHERE w.id = \(id) OR w.seq IN (SELECT whistle FROM message WHERE id = \(id) AND channel IS NOT NULL)
            """
        case .suggestion:
            """
            SELECT s.id, s.seq, s.written_by AS author, \(parent), CASE WHEN s.state = 'hidden' THEN 1 ELSE 0 END AS is_hidden,
            \(isOpen) AS is_open, s.title AS first, CASE WHEN s.artist_added_by IS NULL THEN s.artist END AS second
            FROM suggestion s JOIN whistle w ON w.seq = s.whistle WHERE s.id = \(id)
            """
        case .message:
            """
            SELECT m.id, m.seq, m.author, \(parent), m.is_hidden,
            CASE WHEN m.kept_for IS NULL AND \(MessageTable.isWithheld) = 0 \
            THEN coalesce(1 - ch.is_private, \(isOpen)) ELSE 0 END AS is_open,
            m.body AS first, NULL AS second FROM \(MessageTable.tables) WHERE m.id = \(id)
            """
        }
    }
}

extension Context {
    /// One that the caller can see. A moderator also gets those that were reported, and those open to anyone though hidden.
    func item(_ typed: String, toModerate: Bool = false) throws -> Item {
        let missing = Problem(
            .notFound, "There is nothing with the ID '\(typed.prefix(40))' that you can see.", hint: "Check the ID.")
        guard let id: String = Whistle.ID(rawValue: typed)?.rawValue else { throw missing }
        let reported: Row? =
            toModerate
            ? try transaction.rows("SELECT item, kind FROM report WHERE id = \(id) OR item = \(id) LIMIT 1").first : nil
        guard let item: Item = try Item.find(reported?["item"] ?? id, of: reported?["kind"], in: transaction) else {
            throw missing
        }
        let wasHiddenByOne: SQL = "SELECT 1 FROM moderation WHERE item = \(item.id)"
        guard
            try canSee(item)
                || (toModerate && (reported != nil || item.isOpenToAnyone || transaction.exists(wasHiddenByOne)))
        else { throw missing }
        return item
    }

    private func canSee(_ item: Item) throws -> Bool {
        switch item.kind {
        case .whistle: try transaction.exists("SELECT 1 FROM whistle w WHERE w.seq = \(item.seq) AND \(access.mayOpen)")
        case .suggestion:
            try transaction.exists(
                "SELECT 1 FROM \(SuggestionTable.tables) WHERE s.seq = \(item.seq) AND \(access.mayOpen)")
        case .message: try messages.find(item.id) != nil
        }
    }
}
