/// Which records an event can change or bring into or out of someone's sight. It is called while they are as they were.
extension ChangeLog {
    func prepare(for event: Event) throws {
        switch event {
        case .whistle(let seq, let event): try prepare(for: event, ofWhistle: seq)
        case .suggestion(_, _, .lostGrounds): break
        case .suggestion(let seq, _, .added): try touch(.suggestion(seq), .added)
        case .suggestion(let seq, _, _): try touch(.suggestion(seq))
        case .message(let seq, let event): try touch(.message(seq), event == .added ? .added : .changed)
        case .channel(let seq, let event): try prepare(for: event, ofChannel: seq)
        case .person(let seq, .renamed): try touchRecordsNaming(person: seq)
        case .person(let seq, .bannedOrUnbanned):
            try select("channel FROM membership WHERE person = \(seq)").forEach(touchAudience(ofChannel:))
            try select("whistle FROM share WHERE person = \(seq)").forEach(touchAudience(ofWhistle:))
        case .notice(let id, let person, let isNew): touch(notice: id, of: person, isNew: isNew)
        }
    }

    private func prepare(for event: Event.OfWhistle, ofWhistle seq: Int) throws {
        switch event {
        case .added: try touch(.whistle(seq), .added)
        case .edited, .genreChanged, .suggestionCountChanged, .answerChanged: try touch(.whistle(seq))
        case .shared, .unshared: try touchAudience(ofWhistle: seq)
        case .moved, .hiddenOrRestored:
            try touch(.whistle(seq))
            try touchAudience(ofWhistle: seq)
            try touchMessages(where: "clip = \(seq)")
        case .deleted:
            // A mirror that keeps references sees the children go first.
            try touchChildren(ofWhistle: seq)
            try touchAudience(ofWhistle: seq)
            try touchMessages(where: "clip = \(seq)")
        }
    }

    private func prepare(for event: Event.OfChannel, ofChannel seq: Int) throws {
        switch event {
        case .added: try touch(.channel(seq), .added)
        case .ownerChanged: try touch(.channel(seq))
        case .invited:
            try rememberPeople(in: .members(channel: seq, orInvited: true))
            try touch(.channel(seq))
        case .joined, .left: try touchAudience(ofChannel: seq)
        case .renamed, .deleted:
            try touchAudience(ofChannel: seq)
            for whistle in try select("seq FROM whistle WHERE channel = \(seq)") { try touch(.whistle(whistle)) }
            try touchMessages(where: "channel = \(seq)")
        }
    }

    /// A name is part of its person's whistles, messages and channels, and of the suggestions that they back.
    private func touchRecordsNaming(person: Int) throws {
        let records: [FeedRecord] =
            try select("seq FROM whistle WHERE owner = \(person)").map(FeedRecord.whistle)
            + select("suggestion FROM vote WHERE voter = \(person)").map(FeedRecord.suggestion)
            + select("seq FROM message WHERE author = \(person)").map(FeedRecord.message)
            + select("seq FROM channel WHERE owner = \(person)").map(FeedRecord.channel)
        for record in records { try touch(record) }
    }

    private func touchAudience(ofChannel seq: Int) throws {
        try touch(.channel(seq))
        guard try transaction.exists("SELECT 1 FROM channel WHERE seq = \(seq) AND is_private = 1") else { return }
        for orInvited in [false, true] { try rememberPeople(in: .members(channel: seq, orInvited: orInvited)) }
        try select("seq FROM whistle WHERE channel = \(seq)").forEach(touchAudience(ofWhistle:))
        try touchMessages(where: "channel = \(seq)", .audience)
    }

    private func touchAudience(ofWhistle seq: Int) throws {
        try rememberPeople(in: .shares(whistle: seq))
        try touch(.whistle(seq), .audience)
        try touchChildren(ofWhistle: seq)
    }

    private func touchChildren(ofWhistle seq: Int) throws {
        for child in try select("seq FROM suggestion WHERE whistle = \(seq)") {
            try touch(.suggestion(child), .audience)
        }
        try touchMessages(where: "whistle = \(seq)", .audience)
    }

    private func touchMessages(where condition: SQL, _ how: Touch = .changed) throws {
        for seq in try select("seq FROM message WHERE \(condition)") { try touch(.message(seq), how) }
    }

    private func select(_ numbers: SQL) throws -> [Int] { try transaction.values("SELECT \(numbers) ORDER BY 1") }
}
