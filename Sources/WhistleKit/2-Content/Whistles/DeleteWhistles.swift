/// What goes with a whistle.
public struct Deletion: Codable, Hashable, Sendable {
    public let whistle: Whistle
    public let suggestions: Int
    public let votes: Int
    /// Nil from an older server.
    public let comments: Int?
    /// Zero when another whistle uses the same recording. A server counts only the caller's, so as to reveal no others.
    public let bytesFreed: Int
}

/// Deletes the caller's own whistles, all of them or none, with their suggestions, votes and revisions.
public struct DeleteWhistles: Request {
    public typealias Response = [Deletion]
    public let ids: [Whistle.ID]

    public init(_ ids: [Whistle.ID]) { self.ids = ids }
}

/// Says what `DeleteWhistles` would do, and changes nothing.
public struct PreviewDeletion: Request {
    public typealias Response = [Deletion]
    public let ids: [Whistle.ID]

    public init(of ids: [Whistle.ID]) { self.ids = ids }
}

extension DeleteWhistles: WriteOperation {
    var isOpenToTheBanned: Bool { true }

    func run(in context: Context) throws -> [Deletion] {
        let whistles: [StoredWhistle] = try context.whistles.requireOwned(ids, to: "delete it")
        let deletions: [Deletion] = try Deletion.of(whistles, in: context)
        for whistle in whistles { try context.whistles.delete(whistle) }
        return deletions
    }
}

/// Deletes one whistle, as `DeleteWhistles` does several.
public struct DeleteWhistle: Request {
    public typealias Response = Deletion
    public let id: Whistle.ID

    public init(_ id: Whistle.ID) { self.id = id }
}

extension DeleteWhistle: WriteOperation {
    var isOpenToTheBanned: Bool { true }

    func run(in context: Context) throws -> Deletion { try DeleteWhistles([id]).run(in: context)[0] }
}

extension PreviewDeletion: ReadOperation {
    func run(in context: Context) throws -> [Deletion] {
        try Deletion.of(context.whistles.requireOwned(ids, to: "delete it"), in: context)
    }
}

extension Deletion {
    fileprivate static func of(_ whistles: [StoredWhistle], in context: Context) throws -> [Deletion] {
        var doomed: [AssetID: Int] = [:]
        return try whistles.map { whistle in
            doomed[whistle.asset, default: 0] += 1
            let users: Int = try context.transaction.count(
                "SELECT count(*) FROM whistle w WHERE asset = \(whistle.asset) AND \(context.access.isHost ? "1 = 1" : context.access.owns)"
            )
            let votes: Int = try context.transaction.count(
                "SELECT count(*) FROM vote v JOIN suggestion s ON s.seq = v.suggestion WHERE s.whistle = \(whistle.seq)"
            )
            return Deletion(
                whistle: whistle.record, suggestions: whistle.record.suggestionCount, votes: votes,
                comments: try context.transaction.count(
                    "SELECT count(*) FROM message WHERE whistle = \(whistle.seq) AND channel IS NULL"),
                bytesFreed: users == doomed[whistle.asset] ? whistle.bytes : 0)
        }
    }
}
