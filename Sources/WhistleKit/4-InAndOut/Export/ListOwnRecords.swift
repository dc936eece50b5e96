/// One of the caller's whistles with all that belongs to it.
package struct OwnRecord: Codable, Hashable, Sendable {
    package internal(set) var whistle: Whistle
    /// Of the stored bytes, which for a sealed whistle are not the recording's.
    package internal(set) var sha256: String
    /// Whether it has been public under its present ID. Nil from an older server.
    package let wasListed: Bool?
    package let suggestions: [Suggestion]
    /// Nil from an older server.
    package let comments: [Message]?
    /// What a notes sheet last said of it.
    package let notes: [String: String]

    fileprivate var textBytes: Int {
        suggestions.reduce(0) { $0 + $1.title.utf8.count + $1.textBytes }
            + (comments ?? []).reduce(0) { $0 + ($1.text?.utf8.count ?? 0) }
    }
}

/// Everything that an export needs of the caller's whistles, oldest first.
package struct ListOwnRecords: PagedRequest {
    package typealias Item = OwnRecord
    package typealias Response = Page<OwnRecord>

    /// Only this one.
    package var whistle: Whistle.ID?
    package var limit: Int?
    package var after: String?

    package init(of whistle: Whistle.ID? = nil, limit: Int? = nil) {
        self.whistle = whistle
        self.limit = limit
    }
}

extension ListOwnRecords: ReadOperation {
    func run(in context: Context) throws -> Page<OwnRecord> {
        try context.access.requireAccount()
        let chosen: [SQL] = try context.whistles.requireOwned(whistle.map { [$0] } ?? [], to: "copy it").map {
            "w.seq = \($0.seq)"
        }
        return try WhistleOrder.newest.keyset(reversed: true, in: context).page(
            for: self, columns: "\(StoredWhistle.columns), w.was_listed", from: StoredWhistle.tables,
            where: [StoredWhistle.joins, context.access.owns] + chosen, in: context,
            extraBytes: \.textBytes
        ) { row in
            let whistle = try StoredWhistle(row, access: context.access)
            return try OwnRecord(
                whistle: whistle.record, sha256: whistle.asset.rawValue, wasListed: row["was_listed"],
                suggestions: context.suggestions.all(where: "s.whistle = \(whistle.seq)").map(\.record),
                comments: context.messages.comments(on: whistle.seq),
                notes: NotedCells(context: context).cells(of: whistle.seq))
        }
    }
}

extension WhistleService {
    func ownRecords() async throws -> [OwnRecord] {
        try await all(ListOwnRecords(limit: perform(DescribeLibrary()).limits.pageSize))
    }
}
