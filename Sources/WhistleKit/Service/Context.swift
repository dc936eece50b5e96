import FoundationEssentials

/// What a request may use while it runs: one transaction, on behalf of one person.
final class Context {
    let transaction: any Transaction
    let access: Access
    let limits: Limits
    let indexes: MelodyIndexes
    let now: Date = .timestamp
    private(set) var hasScheduledJobs: Bool = false

    init(transaction: any Transaction, access: Access, limits: Limits, indexes: MelodyIndexes) {
        self.indexes = indexes
        self.transaction = transaction
        self.access = access
        self.limits = limits
    }

    var whistles: WhistleTable { WhistleTable(context: self) }
    var suggestions: SuggestionTable { SuggestionTable(context: self) }
    var assets: AssetTable { AssetTable(transaction: transaction) }
    var melodies: MelodyTable { MelodyTable(transaction: transaction) }
    var tunes: TuneTable { TuneTable(transaction: transaction) }
    var genres: GenreTable { GenreTable(transaction: transaction) }
    var search: SearchIndex { SearchIndex(transaction: transaction) }

    /// Records work to do after the commit. It survives a crash because it commits with its cause.
    func schedule(_ kind: Job.Kind, _ subject: String) throws {
        try transaction.execute(.insert(into: "job", ["kind": kind, "subject": subject]))
        hasScheduledJobs = true
    }
}
