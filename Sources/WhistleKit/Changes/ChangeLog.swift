import FoundationEssentials
import WhistleStorage

/// Collects what one transaction touches, and at its end writes one change for each record, and one more for each person
/// who sees it by a grant. A change holds no content, only who could see the record before and after.
final class ChangeLog {
    enum Touch {
        /// Nobody could see it before: it is new, or was hidden.
        case new
        case changed
        /// Only who can see it may have changed, so those who still can are not told.
        case audience
    }

    private struct Entry {
        let kind: Change.Kind
        let id: String
        let source: Audience.Source
        var touch: Touch
    }

    private let transaction: any Transaction
    private let now: Date
    /// As they were at the start of the transaction.
    private var audiences: [Audience.Source: Audience] = [:]
    private var entries: [Entry] = []
    private var places: [String: Int] = [:]
    private var notices: [(id: Notice.ID, person: Int, isNew: Bool)] = []
    private var touchedNotices: Set<Notice.ID> = []

    init(transaction: any Transaction, now: Date) { (self.transaction, self.now) = (transaction, now) }

    /// Call after adding a record, but before deleting it or changing who can see it.
    func touch(whistle seq: Int, _ touch: Touch = .changed) throws {
        try add(.whistle, audience(.whistle(seq))?.whistle?.rawValue, from: .whistle(seq), touch)
    }

    func touch(suggestion id: Suggestion.ID, on whistle: Int, _ touch: Touch = .changed) throws {
        try add(.suggestion, id.rawValue, from: .whistle(whistle), touch)
    }

    /// Those of the messages `m` that are not hidden.
    func touchMessages(where condition: SQL, _ touch: Touch = .changed) throws {
        for row in try transaction.rows(
            "SELECT m.* FROM \(MessageTable.tables) WHERE \(condition) AND \(MessageTable.isShown) ORDER BY m.seq")
        {
            try add(
                .message, row["id"],
                from: (row["channel"] as Int?).map(Audience.Source.room) ?? .whistle(row["whistle"]), touch)
        }
    }

    func touch(channel seq: Int, _ touch: Touch = .changed) throws {
        try add(.channel, audience(.channel(seq))?.channel?.rawValue, from: .channel(seq), touch)
    }

    /// For when a whistle comes into or goes out of someone's sight, with its suggestions and messages.
    func touchAudience(ofWhistle seq: Int) throws {
        try touch(whistle: seq, .audience)
        try touchChildren(ofWhistle: seq)
    }

    func touchChildren(ofWhistle seq: Int) throws {
        let ids: [Suggestion.ID] = try transaction.values(
            "SELECT s.id FROM \(SuggestionTable.tables) WHERE s.whistle = \(seq) ORDER BY s.seq")
        for id in ids { try touch(suggestion: id, on: seq, .audience) }
        try touchMessages(where: "m.whistle = \(seq)", .audience)
    }

    /// For when its members change.
    func touchAudience(ofChannel seq: Int) throws {
        try touch(channel: seq)
        guard try audience(.channel(seq))?.visibility == .private else { return }
        for whistle: Int in try transaction.values("SELECT seq FROM whistle WHERE channel = \(seq) ORDER BY seq") {
            try touchAudience(ofWhistle: whistle)
        }
        try touchMessages(where: "m.channel = \(seq)", .audience)
    }

    func touch(notice id: Notice.ID, of person: Int, isNew: Bool = false) {
        if touchedNotices.insert(id).inserted { notices.append((id, person, isNew)) }
    }

    /// A name is part of its person's whistles, messages and channels, and of the suggestions that they back.
    func recordRenaming(of person: Int) throws {
        for seq: Int in try transaction.values("SELECT seq FROM whistle WHERE owner = \(person) ORDER BY seq") {
            try touch(whistle: seq)
        }
        let backed: [Row] = try transaction.rows(
            "SELECT s.id, s.whistle FROM \(SuggestionTable.tables) JOIN vote v ON v.suggestion = s.seq WHERE v.voter = \(person)"
        )
        for row in backed { try touch(suggestion: row["id"], on: row["whistle"]) }
        try touchMessages(where: "m.author = \(person)")
        for seq: Int in try transaction.values("SELECT seq FROM channel WHERE owner = \(person)") {
            try touch(channel: seq)
        }
    }

    func save() throws {
        if entries.isEmpty, notices.isEmpty { return }
        // Otherwise a reader could pass a number whose transaction has yet to commit, and never see it.
        try transaction.takeTurnToCommit()
        var current: [Audience.Source: Audience?] = [:]
        for entry in entries {
            let after: Audience? = try current[entry.source] ?? Audience.of(entry.source, in: transaction)
            current.updateValue(after, forKey: entry.source)
            try write(
                entry, from: entry.touch == .new ? nil : audiences[entry.source], to: remains(entry) ? after : nil)
        }
        for (id, person, isNew) in notices {
            let audience: Audience = Audience(
                visibility: .private, owner: person, granted: [], whistle: nil, channel: nil)
            try write(.notice, id.rawValue, audience, from: isNew ? nil : .private, to: .private)
        }
    }

    private func remains(_ entry: Entry) throws -> Bool {
        switch entry.kind {
        case .suggestion: try transaction.exists("SELECT 1 FROM \(SuggestionTable.tables) WHERE s.id = \(entry.id)")
        case .message:
            try transaction.exists(
                "SELECT 1 FROM \(MessageTable.tables) WHERE m.id = \(entry.id) AND \(MessageTable.isShown)")
        default: true
        }
    }

    /// Someone who passes from one way of seeing it to another gets the delete before the create.
    private func write(_ entry: Entry, from before: Audience?, to after: Audience?) throws {
        guard let either: Audience = after?.channel == nil ? before ?? after : after else { return }
        let (had, has): (Set<Int>, Set<Int>) = (before?.granted ?? [], after?.granted ?? [])
        for person in had.subtracting(has).sorted() {
            try write(entry.kind, entry.id, either, grantee: person, from: .private, to: nil)
        }
        let isForNobody: Bool = either.owner == 0 && either.visibility == .private
        if !isForNobody, entry.touch != .audience || before?.visibility != after?.visibility {
            try write(entry.kind, entry.id, either, from: before?.visibility, to: after?.visibility)
        }
        for person in (entry.touch == .audience ? has.subtracting(had) : has).sorted() {
            try write(
                entry.kind, entry.id, either, grantee: person, from: had.contains(person) ? .private : nil, to: .private
            )
        }
    }

    private func write(
        _ kind: Change.Kind, _ id: String, _ audience: Audience, grantee: Int? = nil, from before: Visibility?,
        to after: Visibility?
    ) throws {
        try transaction.execute(
            .insert(
                into: "change",
                [
                    "kind": kind, "record": id, "whistle": audience.whistle, "channel": audience.channel,
                    "owner": grantee ?? audience.owner,
                    "is_granted": grantee != nil, "visibility_before": before, "visibility_after": after,
                    "made_at": now,
                ]))
    }

    private func add(_ kind: Change.Kind, _ id: String?, from source: Audience.Source, _ touch: Touch) throws {
        guard let id, try audience(source) != nil else { return }
        if let place: Int = places["\(kind) \(id)"] {
            if entries[place].touch == .audience { entries[place].touch = touch }
            return
        }
        places["\(kind) \(id)"] = entries.count
        entries.append(Entry(kind: kind, id: id, source: source, touch: touch))
    }

    private func audience(_ source: Audience.Source) throws -> Audience? {
        if audiences[source] == nil { audiences[source] = try Audience.of(source, in: transaction) }
        return audiences[source]
    }
}
