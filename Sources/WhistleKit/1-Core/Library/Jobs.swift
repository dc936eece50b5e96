import FoundationEssentials

/// Work that follows a commit. Doing one twice is harmless, so a crash in the middle only leaves it to do again.
package struct Job: Sendable {
    enum Kind: String, SQLConvertible, CaseIterable {
        /// Remove an asset's bytes, if nothing uses them by then. The subject is its hash.
        case freeAsset = "free asset"
        /// Suggest the song that a whistle sounds like. The subject is its ID.
        case suggestSong = "suggest song"
        /// Offer a solved whistle's answer to the open ones like it. The subject is its ID.
        case spreadAnswer = "spread answer"
        /// Index a whistle's words again, after a migration. The subject is its ID.
        case indexWhistle = "index whistle"
        /// Make private the fields that an import gave a whistle, after a migration. The subject is its ID.
        case hideImportedFields = "hide imported fields"
        /// Work out the keys of every tune's and guess's name, after a migration. It has no subject.
        case nameSongs = "name songs"
        /// Tell a device what is new on a whistle or in a channel. The subject is a `PushTopic`.
        case push

        var queue: Queue {
            switch self {
            case .freeAsset: .storage
            case .suggestSong, .spreadAnswer, .indexWhistle, .hideImportedFields, .nameSongs: .matching
            case .push: .push
            }
        }
    }

    /// A server works through each by itself, so that a silent object store holds up no matching.
    package enum Queue: CaseIterable, Sendable {
        case matching, storage, push

        /// How many a server takes at once.
        var batchSize: Int { [.storage: 50, .push: 16][self] ?? 1 }
    }

    let number: Int
    let kind: Kind
    let subject: String
}

/// Records jobs with their cause, so that they survive a crash. There is at most one of a kind for a subject.
final class JobTable {
    private(set) var scheduled: [Job] = []
    /// Those that the request's reply depends on.
    private(set) var awaited: [Job] = []
    private let transaction: any Transaction
    /// Whether a server's own threads take the jobs that are due.
    private let hasRunner: Bool

    /// How long a job is left to whoever has begun it. One that fails is tried again after this.
    private static let leaseSeconds: Double = 300

    init(transaction: any Transaction, hasRunner: Bool = false) {
        self.transaction = transaction
        self.hasRunner = hasRunner
    }

    func schedule(_ kind: Job.Kind, _ subject: String, isAwaited: Bool = false) throws {
        try schedule(kind, all: [subject], isAwaited: isAwaited)
    }

    func schedule(_ kind: Job.Kind, all subjects: [String], isAwaited: Bool = false) throws {
        let due: Int = isAwaited && hasRunner ? (Date() + JobTable.leaseSeconds).milliseconds : 0
        for run in subjects.distinct.split(intoRunsOf: SQL.rowsAtOnce) {
            // Under a new number, so that whoever is doing the old one does not strike this off with it.
            try transaction.execute(
                "DELETE FROM job WHERE kind = \(kind) AND subject IN (\(run.map { "\($0)" }.joined(", ")))")
            let insert: SQL = .insert(into: "job", rows: run.map { ["kind": kind, "subject": $0, "due_at": due] })
            let jobs: [Job] = try transaction.rows("\(insert) RETURNING seq, subject").map {
                try Job(number: $0["seq"], kind: kind, subject: $0["subject"])
            }
            scheduled += jobs
            if isAwaited { awaited += jobs }
        }
    }

    func postpone(_ job: Job, until time: Date) throws {
        try transaction.execute("UPDATE job SET due_at = \(time) WHERE seq = \(job.number)")
    }

    /// The oldest first.
    func waiting(in queues: [Job.Queue], dueBy time: Date, most: Int) throws -> [Job] {
        let kinds: [SQL] = Job.Kind.allCases.filter { queues.contains($0.queue) }.map { "\($0)" }
        return try transaction.rows(
            "SELECT * FROM job WHERE kind IN (\(kinds.joined(", "))) AND due_at <= \(time) ORDER BY seq LIMIT \(most)"
        ).map { try Job(number: $0["seq"], kind: $0["kind"], subject: $0["subject"]) }
    }

    /// Returns those that nobody else has taken meanwhile.
    func claim(_ jobs: [Job]) throws -> [Job] {
        try jobs.filter {
            try transaction.execute(
                "UPDATE job SET due_at = \(Date() + JobTable.leaseSeconds) WHERE seq = \($0.number) AND due_at <= \(Date())"
            ) > 0
        }
    }

    func remove(_ jobs: [Job]) throws {
        for job in jobs { try transaction.execute("DELETE FROM job WHERE seq = \(job.number)") }
    }
}
