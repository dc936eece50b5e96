import FoundationEssentials

/// Writes the feed: for each record that a transaction touched, who could see it before and after, and no content.
/// Someone who gains or loses a record by a grant gets a row of their own. Those who keep it share one.
final class ChangeLog {
    enum Touch {
        case added
        case changed
        /// Only who can see it may have changed, so those who still can are not told.
        case audience
    }

    private struct Entry {
        let record: FeedRecord
        let id: String
        /// Nil if nobody could see it.
        let before: Audience?
        var hasChanged: Bool
    }

    private struct GrantChange: Hashable {
        let before: Audience.Grant?
        let after: Audience.Grant?
    }

    private typealias Difference = (lost: [Int], gained: [Int])

    let transaction: any Transaction
    private let now: Date
    private var entries: [Entry] = []
    private var places: [FeedRecord: Int] = [:]
    private var notices: [(id: String, person: Int, isNew: Bool)] = []
    private var touchedNotices: Set<String> = []
    private var audiencesBefore: [Audience.Source: Audience] = [:]
    /// Only of the grants that have changed hands.
    private var peopleBefore: [Audience.Grant: Set<Int>] = [:]
    private var differences: [GrantChange: Difference] = [:]
    private var unsaved: [SQL.Columns] = []

    init(transaction: any Transaction, now: Date) {
        self.transaction = transaction
        self.now = now
    }

    func touch(_ record: FeedRecord, _ how: Touch = .changed) throws {
        if let place: Int = places[record] {
            if how != .audience { entries[place].hasChanged = true }
            return
        }
        guard let standing: FeedRecord.Standing = try record.standing(in: transaction) else { return }
        let wasShown: Bool = how != .added && standing.isShown
        let before: Audience? = wasShown ? try audience(of: standing.source, in: &audiencesBefore) : nil
        places[record] = entries.count
        entries.append(Entry(record: record, id: standing.id, before: before, hasChanged: how != .audience))
    }

    func touch(notice id: String, of person: Int, isNew: Bool) {
        if touchedNotices.insert(id).inserted { notices.append((id, person, isNew)) }
    }

    /// Before a grant changes hands.
    func rememberPeople(in grant: Audience.Grant) throws {
        if peopleBefore[grant] == nil { peopleBefore[grant] = try grant.people(in: transaction) }
    }

    func save() throws {
        if entries.isEmpty, notices.isEmpty { return }
        // Otherwise a reader could pass a number whose transaction has yet to commit, and never see it.
        try transaction.takeTurnToCommit()
        var audiences: [Audience.Source: Audience] = [:]
        for entry in entries {
            let standing: FeedRecord.Standing? = try entry.record.standing(in: transaction)
            try write(entry, to: standing.flatMap { $0.isShown ? try audience(of: $0.source, in: &audiences) : nil })
        }
        for (id, person, isNew) in notices {
            let audience = Audience(
                visibility: .private, owner: person, grant: nil, whistle: nil, channel: nil)
            try write(.notice, id, audience, from: isNew ? nil : .private, to: .private)
        }
        try flush()
    }

    /// Someone who passes from one way of seeing it to another gets the delete before the create.
    private func write(_ entry: Entry, to after: Audience?) throws {
        let before: Audience? = entry.before
        guard let either: Audience = after?.channel == nil ? before ?? after : after else { return }
        let kind: RecordKind = entry.record.kind
        let (lost, gained): Difference = try difference(GrantChange(before: before?.grant, after: after?.grant))
        for person in lost where person != either.owner {
            try write(kind, entry.id, either, grantee: person, from: .private, to: nil)
        }
        let isForNobody: Bool = either.owner == 0 && either.visibility == .private
        if !isForNobody, entry.hasChanged || before?.visibility != after?.visibility {
            try write(kind, entry.id, either, from: before?.visibility, to: after?.visibility)
        }
        if entry.hasChanged, before?.grant != nil, after?.grant != nil {
            try write(kind, entry.id, either, grantee: 0, from: .private, to: .private)
        }
        for person in gained where person != either.owner {
            try write(kind, entry.id, either, grantee: person, from: nil, to: .private)
        }
    }

    private func difference(_ change: GrantChange) throws -> Difference {
        if let known: Difference = differences[change] { return known }
        let remembered: Set<Int>? = change.before.flatMap { peopleBefore[$0] }
        if change.before == change.after, remembered == nil { return ([], []) }
        let had: Set<Int> = try remembered ?? change.before?.people(in: transaction) ?? []
        let has: Set<Int> = try change.after?.people(in: transaction) ?? []
        let difference: Difference = (had.subtracting(has).sorted(), has.subtracting(had).sorted())
        differences[change] = difference
        return difference
    }

    /// A grantee of 0 is everyone who held the record by a grant at the time.
    private func write(
        _ kind: RecordKind, _ id: String, _ audience: Audience, grantee: Int? = nil, from before: Visibility?,
        to after: Visibility?
    ) throws {
        unsaved.append([
            "kind": kind, "record": id, "whistle": audience.whistle, "channel": audience.channel,
            "owner": grantee ?? audience.owner, "is_granted": grantee != nil, "visibility_before": before,
            "visibility_after": after, "made_at": now,
        ])
        if unsaved.count == SQL.rowsAtOnce { try flush() }
    }

    private func flush() throws {
        if !unsaved.isEmpty { try transaction.execute(.insert(into: "change", rows: unsaved)) }
        unsaved = []
    }

    private func audience(of source: Audience.Source, in known: inout [Audience.Source: Audience]) throws -> Audience? {
        if known[source] == nil { known[source] = try Audience.of(source, in: transaction) }
        return known[source]
    }
}
