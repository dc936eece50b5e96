import FoundationEssentials

/// What a request may use while it runs: one transaction, on behalf of one person.
final class Context {
    let transaction: any Transaction
    let access: Access
    let limits: Limits
    let hosting: Hosting
    let indexes: MelodyIndexes
    let cache: DownloadCache
    let now: Date = .timestamp
    private(set) lazy var changes: ChangeLog = ChangeLog(transaction: transaction, now: now)
    /// What happens on one occasion makes one notice. Several transactions can share one.
    lazy var occasion: String = Occasion.new()
    private(set) var scheduledJobs: ClosedRange<Int>?
    var hasForgottenResponses: Bool = false
    var spreadsAnswers: Bool = true

    init(_ transaction: any Transaction, access: Access, library: Library) {
        self.transaction = transaction
        self.access = access
        cache = library.options.cache
        (limits, hosting, indexes) = (library.options.limits, library.options.hosting, library.indexes)
    }

    var people: People { People(transaction: transaction) }
    var credentials: Credentials { Credentials(transaction: transaction) }
    var inbox: Inbox { Inbox(context: self) }
    var directory: Directory { Directory(context: self) }
    var channels: ChannelTable { ChannelTable(context: self) }
    var messages: MessageTable { MessageTable(context: self) }
    var imports: ImportMemory { ImportMemory(context: self) }
    var notifier: Notifier { Notifier(context: self) }
    var whistles: WhistleTable { WhistleTable(context: self) }
    var suggestions: SuggestionTable { SuggestionTable(context: self) }
    var assets: AssetTable { AssetTable(transaction: transaction) }
    var melodies: MelodyTable { MelodyTable(transaction: transaction, openedAt: now) }
    var tunes: TuneTable { TuneTable(transaction: transaction, showsPaths: access.isAdministrator) }
    var genres: GenreTable { GenreTable(transaction: transaction) }
    var search: SearchIndex { SearchIndex(transaction: transaction) }

    /// Records work to do after the commit. It survives a crash because it commits with its cause.
    func schedule(_ kind: Job.Kind, _ subject: String) throws {
        let number: Int = try transaction.insertNumbered(into: "job", ["kind": kind, "subject": subject])
        scheduledJobs = (scheduledJobs?.lowerBound ?? number)...number
    }
}

package enum Occasion {
    package static func new() -> String { [UInt8].random(count: 12).hex }
}
