import FoundationEssentials

/// Writes the feed: for each record that a transaction touched, who could see it before and after, and no content.
///
/// Someone who gains or loses a record by a grant gets a row of their own, and those who keep it share one.
/// What is inside a private channel has one row for all who were members at the time, and joining or leaving is one
/// row too, whatever the channel holds.
final class ChangeLog {
    enum Touch {
        case added
        case changed
        /// Only who can see it may have changed, so those who still can are not told.
        case audience
    }

    /// Whom a row is for.
    enum Scope: String, SQLConvertible {
        /// Those whom its visibility, owner or grant admits.
        case record
        /// The members of its channel.
        case members
        /// The one person who has joined or left its channel.
        case membership
    }

    /// What was written, apart from notices.
    struct Tally {
        var rows: Int = 0
        var hasGains: Bool = false
        var hasLosses: Bool = false
    }

    private struct Entry {
        let record: FeedRecord
        let id: String
        /// Nil if nobody could see it.
        let before: Audience?
        var hasChanged: Bool
    }

    let transaction: any Transaction
    let grants: GrantHistory
    private let now: Date
    private var entries: [Entry] = []
    private var places: [FeedRecord: Int] = [:]
    private var notices: [(id: String, person: Int, isNew: Bool)] = []
    private var touchedNotices: Set<String> = []
    private var audiencesBefore: [Audience.Source: Audience] = [:]
    private var unsaved: [SQL.Columns] = []
    private var tally: Tally = Tally()

    init(transaction: any Transaction, now: Date) {
        self.transaction = transaction
        self.now = now
        grants = GrantHistory(transaction: transaction)
    }

    func touch(_ record: FeedRecord, _ how: Touch = .changed) throws {
        if let place: Int = places[record] {
            if how != .audience { entries[place].hasChanged = true }
            return
        }
        guard let standing: FeedRecord.Standing = try record.standing(in: transaction) else { return }
        let before: Audience? = how == .added ? nil : try audience(of: standing, in: &audiencesBefore)
        places[record] = entries.count
        entries.append(Entry(record: record, id: standing.id, before: before, hasChanged: how != .audience))
    }

    func touch(notice id: String, of person: Int, isNew: Bool) {
        if touchedNotices.insert(id).inserted { notices.append((id, person, isNew)) }
    }

    func save() throws -> Tally {
        if entries.isEmpty, notices.isEmpty { return tally }
        // Otherwise a reader could pass a number whose transaction has yet to commit, and never see it.
        try transaction.takeTurnToCommit()
        let memberships: [GrantHistory.Membership] = try grants.changedMemberships()
        for membership in memberships where !membership.isHeld { try write(membership) }
        let standings: [FeedRecord.Standing?] = try entries.map { try $0.record.standing(in: transaction) }
        // A record with a new ID is another record to a reader. Children go before their parents.
        for (index, entry) in entries.enumerated().reversed() {
            guard let id: String = standings[index]?.id, id != entry.id else { continue }
            try write(entry, to: nil)
            entries[index] = Entry(record: entry.record, id: id, before: nil, hasChanged: true)
        }
        var audiences: [Audience.Source: Audience] = [:]
        for (entry, standing) in zip(entries, standings) {
            try write(entry, to: standing.flatMap { try audience(of: $0, in: &audiences) })
        }
        for membership in memberships where membership.isHeld { try write(membership) }
        let withoutNotices: Tally = tally
        for (id, person, isNew) in notices {
            try write(
                .notice, id, Audience(visibility: .private, owner: person), from: isNew ? nil : .private, to: .private)
        }
        try flush()
        return withoutNotices
    }

    /// Someone who passes from one way of seeing it to another gets the delete before the create.
    private func write(_ entry: Entry, to after: Audience?) throws {
        let before: Audience? = entry.before
        guard let either: Audience = after?.channel == nil ? before ?? after : after else { return }
        let kind: RecordKind = entry.record.kind
        let (lost, gained): GrantHistory.Difference = try grants.difference(from: before?.grant, to: after?.grant)
        let staysInRoom: Bool = before?.room == after?.room
        if let before, before.isForMembers, !staysInRoom {
            try write(kind, entry.id, before, scope: .members, from: .private, to: nil)
        }
        for person in lost where person != either.owner {
            try write(kind, entry.id, either, grantee: person, from: .private, to: nil)
        }
        let isForNobody: Bool =
            either.owner == 0 && (before?.visibility ?? .private, after?.visibility ?? .private) == (.private, .private)
        if !isForNobody, entry.hasChanged || before?.visibility != after?.visibility {
            try write(kind, entry.id, either, from: before?.visibility, to: after?.visibility)
        }
        if entry.hasChanged, before?.grant != nil, after?.grant != nil {
            try write(kind, entry.id, either, grantee: 0, from: .private, to: .private)
        }
        if let after, after.isForMembers, entry.hasChanged || !staysInRoom {
            try write(kind, entry.id, after, scope: .members, from: staysInRoom ? .private : nil, to: .private)
        }
        for person in gained where person != either.owner {
            try write(kind, entry.id, either, grantee: person, from: nil, to: .private)
        }
    }

    private func write(_ membership: GrantHistory.Membership) throws {
        let audience = Audience(visibility: .private, owner: membership.person, channel: membership.channel)
        try write(
            .channel, membership.channel.rawValue, audience, scope: .membership,
            from: membership.isHeld ? nil : .private,
            to: membership.isHeld ? .private : nil)
    }

    /// A grantee of 0 is everyone who held the record by a grant at the time.
    private func write(
        _ kind: RecordKind, _ id: String, _ audience: Audience, scope: Scope = .record, grantee: Int? = nil,
        from before: Visibility?, to after: Visibility?
    ) throws {
        unsaved.append([
            "scope": scope, "kind": kind, "record": id, "whistle": audience.whistle, "channel": audience.channel,
            "owner": grantee ?? audience.owner, "is_granted": grantee != nil, "visibility_before": before,
            "visibility_after": after, "made_at": now,
        ])
        tally.rows += 1
        tally.hasGains = tally.hasGains || reach(of: after) > reach(of: before)
        tally.hasLosses = tally.hasLosses || reach(of: after) < reach(of: before)
        if unsaved.count == SQL.rowsAtOnce { try flush() }
    }

    private func reach(of visibility: Visibility?) -> Int {
        [nil, .private, .unlisted].firstIndex(of: visibility) ?? 3
    }

    private func flush() throws {
        if !unsaved.isEmpty { try transaction.execute(.insert(into: "change", rows: unsaved)) }
        unsaved = []
    }

    private func audience(of standing: FeedRecord.Standing, in known: inout [Audience.Source: Audience]) throws
        -> Audience?
    {
        guard standing.isShown else { return nil }
        if known[standing.source] == nil { known[standing.source] = try Audience.of(standing.source, in: transaction) }
        return known[standing.source].map { audience in standing.withheldFor.map(audience.narrowed) ?? audience }
    }
}
