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
            for channel in try select("channel FROM membership WHERE person = \(seq)") {
                try touchMembership(of: seq, in: channel)
            }
            for whistle in try select("whistle FROM share WHERE person = \(seq)") {
                try prepare(for: .shared(with: seq), ofWhistle: whistle)
            }
        case .notice(let id, let person, let isNew): touch(notice: id, of: person, isNew: isNew)
        }
    }

    private func prepare(for event: Event.OfWhistle, ofWhistle seq: Int) throws {
        switch event {
        case .added: try touch(.whistle(seq), .added)
        case .edited, .genreChanged, .asked, .fileChanged, .suggestionCountChanged, .answerChanged:
            try touch(.whistle(seq))
        case .shared(let person):
            try grants.remember(person, in: .shares(whistle: seq))
            try touchAudience(ofWhistle: seq)
        case .unshared: try touchAudience(ofWhistle: seq)
        case .moved, .hiddenOrRestored:
            try touch(.whistle(seq))
            try touchAudience(ofWhistle: seq)
            // What was written for another audience may now be withheld, or no longer be.
            for child in try select(
                """
                v.suggestion FROM suggestion s JOIN vote v ON v.suggestion = s.seq WHERE s.whistle = \(seq) \
                AND v.audience <> 'public' AND coalesce(v.note, v.link) IS NOT NULL
                """
            ) {
                try touch(.suggestion(child))
            }
            try touchMessages(where: "whistle = \(seq) AND channel IS NULL AND audience <> 'public'")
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
        case .invited(let person), .joined(let person), .left(let person): try touchMembership(of: person, in: seq)
        case .renamed, .deleted:
            try grants.rememberEveryone(in: .members(channel: seq, orInvited: true))
            try touch(.channel(seq))
            for whistle in try select("seq FROM whistle WHERE channel = \(seq)") {
                try touch(.whistle(whistle))
                try touchAudience(ofWhistle: whistle)
            }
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

    private func touchMembership(of person: Int, in channel: Int) throws {
        for orInvited in [false, true] {
            try grants.remember(person, in: .members(channel: channel, orInvited: orInvited))
        }
        try touch(.channel(channel))
    }

    private func touchAudience(ofWhistle seq: Int) throws {
        try grants.rememberEveryone(in: .shares(whistle: seq))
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
