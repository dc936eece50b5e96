/// Every write of a notice that the feed reports.
struct NoticeTable {
    let context: Context
    private var transaction: any Transaction { context.transaction }

    struct Subject {
        var whistle: Int?
        var suggestion: Int?
        var message: Int?
        var channel: Int?
    }

    struct Reader {
        let person: Int
        /// Subjects of one kind and occasion share a notice. Nil is the caller's, in this transaction.
        var occasion: String?
        var isForGenre: Bool = false
    }

    /// Nobody is told of their own action, or of one thing twice.
    func tell(_ readers: [Reader], _ kind: Notice.Kind, of subject: Subject) throws {
        if readers.isEmpty { return }
        let told: Set<Int> = try alreadyTold(kind, of: subject)
        let untold: [Reader] = readers.filter { !context.access.isPerson($0.person) && !told.contains($0.person) }
        for run in untold.split(intoRunsOf: SQL.rowsAtOnce) { try add(kind, of: subject, for: run) }
    }

    func markRead(_ id: Notice.ID, of person: Int) throws {
        try context.record(.notice(id: id.rawValue, of: person, isNew: false))
        try transaction.execute("UPDATE notice SET is_read = 1 WHERE id = \(id)")
    }

    private func alreadyTold(_ kind: Notice.Kind, of subject: Subject) throws -> Set<Int> {
        guard let whistle: Int = subject.whistle, subject.message == nil else { return [] }
        let isSame: SQL = subject.suggestion.map { "x.suggestion = \($0)" } ?? "x.whistle = \(whistle)"
        return Set(
            try transaction.values(
                "SELECT n.person FROM notice_subject x CROSS JOIN notice n WHERE n.seq = x.notice AND \(isSame) AND n.kind = \(kind)"
            ))
    }

    private func add(_ kind: Notice.Kind, of subject: Subject, for readers: [Reader]) throws {
        let ids: [Notice.ID] = readers.map { _ in Notice.ID() }
        let ownOccasion: String = "\(context.access.person ?? 0) \(context.occasion)"
        // A room's notice is about many people's messages, and must outlive any one of them.
        let actor: Int? = kind == .posted ? nil : context.access.person
        let insert: SQL = .insert(
            into: "notice",
            rows: zip(ids, readers).map { id, reader in
                [
                    "id": id, "person": reader.person, "kind": kind, "occasion": reader.occasion ?? ownOccasion,
                    "actor": actor, "is_for_genre": reader.isForGenre, "created_at": context.now,
                ]
            })
        let notices: [Row] = try transaction.rows(
            "\(insert) ON CONFLICT (person, kind, occasion) DO UPDATE SET is_read = 0 RETURNING seq, id, person")
        let addition: SQL = .insert(
            into: "notice_subject",
            rows: try notices.map { notice in
                [
                    "notice": try notice["seq"] as Int, "whistle": subject.whistle, "suggestion": subject.suggestion,
                    "message": subject.message, "channel": subject.channel,
                ]
            })
        try transaction.execute("\(addition) ON CONFLICT DO NOTHING")
        let new: Set<String> = Set(ids.map(\.rawValue))
        for notice in notices {
            try context.record(.notice(id: notice["id"], of: notice["person"], isNew: new.contains(notice["id"])))
        }
    }
}

extension Context {
    var notices: NoticeTable { NoticeTable(context: self) }
}
