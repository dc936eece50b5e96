import FoundationEssentials

/// What a request may use while it runs: one transaction, on behalf of one person.
/// Each table adds its own property, beside its declaration.
final class Context {
    let transaction: any Transaction
    let access: Access
    let limits: Limits
    let hosting: Hosting
    let indexes: Indexes
    let cache: DownloadCache
    /// A page ends once it holds about this much text.
    let pageBytes: Int
    let now: Date = .timestamp
    /// Stops a long search that nobody is waiting for.
    var cancellation: Cancellation = Cancellation()
    var journal: Journal = Journal()
    lazy var changeLog: ChangeLog = ChangeLog(transaction: transaction, now: now)
    /// What happens on one occasion makes one notice. Several transactions can share one.
    lazy var occasion: String = Occasion.new()
    private(set) lazy var jobs: JobTable = JobTable(transaction: transaction, hasRunner: hasJobRunner)
    private let hasJobRunner: Bool

    init(_ transaction: any Transaction, access: Access, library: Library) {
        self.transaction = transaction
        self.access = access
        limits = library.options.limits
        hosting = library.options.hosting
        indexes = library.indexes
        cache = library.options.cache
        pageBytes = library.pageBytes
        hasJobRunner = library.wakeJobRunner != nil
        if limits.isServed { transaction.limitStatements(toSeconds: 30) }
    }
}

package enum Occasion {
    package static func new() -> String { [UInt8].random(count: 12).hex }
}
