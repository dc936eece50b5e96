import FoundationEssentials

/// Collects what one transaction touches, and at its end writes one change for each record.
/// A change holds no content, only who could see the record before and after.
final class ChangeLog {
    private struct Audience {
        let whistle: Whistle.ID
        let owner: Int
        /// At the start of the transaction.
        let visibility: Visibility
    }

    private struct Entry {
        let kind: Change.Kind
        let id: String
        let whistle: Int
        let isNew: Bool
    }

    private let transaction: any Transaction
    private let now: Date
    private var audiences: [Int: Audience] = [:]
    private var entries: [Entry] = []
    private var notices: [(id: Notice.ID, person: Int, isNew: Bool)] = []
    private var touched: Set<String> = []

    init(transaction: any Transaction, now: Date) { (self.transaction, self.now) = (transaction, now) }

    /// Call after adding a whistle, but before deleting it or changing its visibility.
    func touch(whistle seq: Int, isNew: Bool = false) throws {
        guard let id: Whistle.ID = try audience(of: seq)?.whistle else { return }
        add(Entry(kind: .whistle, id: id.rawValue, whistle: seq, isNew: isNew))
    }

    func touch(suggestion id: Suggestion.ID, on whistle: Int, isNew: Bool = false) throws {
        _ = try audience(of: whistle)
        add(Entry(kind: .suggestion, id: id.rawValue, whistle: whistle, isNew: isNew))
    }

    /// For when they come into or go out of sight with their whistle.
    func touchSuggestions(on whistle: Int) throws {
        let ids: [Suggestion.ID] = try transaction.values(
            "SELECT id FROM suggestion WHERE whistle = \(whistle) ORDER BY seq")
        for id in ids { try touch(suggestion: id, on: whistle) }
    }

    func touch(notice id: Notice.ID, of person: Int, isNew: Bool = false) {
        if touched.insert(id.rawValue).inserted { notices.append((id, person, isNew)) }
    }

    /// A name is part of its person's whistles, and of the suggestions that they back.
    func recordRenaming(of person: Int) throws {
        for seq: Int in try transaction.values("SELECT seq FROM whistle WHERE owner = \(person) ORDER BY seq") {
            try touch(whistle: seq)
        }
        let backed: [Row] = try transaction.rows(
            "SELECT s.id, s.whistle FROM vote v JOIN suggestion s ON s.seq = v.suggestion WHERE v.voter = \(person)")
        for row in backed { try touch(suggestion: row["id"], on: row["whistle"]) }
    }

    func save() throws {
        for entry in entries {
            guard let audience: Audience = audiences[entry.whistle] else { continue }
            let after: Visibility? = try transaction.value(
                entry.kind == .whistle
                    ? "SELECT visibility FROM whistle WHERE seq = \(entry.whistle)"
                    : "SELECT w.visibility FROM \(SuggestionTable.tables) WHERE s.id = \(entry.id)")
            try write(
                entry.kind, entry.id, whistle: audience.whistle, owner: audience.owner,
                from: entry.isNew ? nil : audience.visibility, to: after)
        }
        for (id, person, isNew) in notices {
            try write(.notice, id.rawValue, whistle: nil, owner: person, from: isNew ? nil : .private, to: .private)
        }
    }

    private func write(
        _ kind: Change.Kind, _ id: String, whistle: Whistle.ID?, owner: Int, from before: Visibility?,
        to after: Visibility?
    ) throws {
        guard before != nil || after != nil else { return }
        try transaction.execute(
            .insert(
                into: "change",
                [
                    "kind": kind, "record": id, "whistle": whistle, "owner": owner, "visibility_before": before,
                    "visibility_after": after, "made_at": now,
                ]))
    }

    private func add(_ entry: Entry) {
        if touched.insert("\(entry.kind) \(entry.id)").inserted { entries.append(entry) }
    }

    private func audience(of whistle: Int) throws -> Audience? {
        if let known: Audience = audiences[whistle] { return known }
        audiences[whistle] = try transaction.rows("SELECT id, owner, visibility FROM whistle WHERE seq = \(whistle)")
            .first.map { try Audience(whistle: $0["id"], owner: $0["owner"], visibility: $0["visibility"]) }
        return audiences[whistle]
    }
}
