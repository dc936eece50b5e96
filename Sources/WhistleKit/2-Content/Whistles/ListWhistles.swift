import FoundationEssentials

/// Lists public whistles, the caller's own, and those in their channels or shared with them. Every filter that is set must hold.
public struct ListWhistles: PagedRequest {
    public typealias Item = Whistle
    public typealias Response = Page<Whistle>

    public var genre: String?
    /// The owner's name.
    public var user: String?
    /// The name of the person whose suggestion was accepted.
    public var solvedBy: String?
    /// Only a question counts as open.
    public var status: Whistle.Status?
    /// Only questions, or only what is just to be heard.
    public var question: Bool?
    public var visibility: Visibility?
    /// The caller's imports at or under this path: within the imported folder, from its name, or from the root.
    public var path: String?
    /// Words that must each start a word of the title, comment, fields or guesses, or of the caller's own origin.
    public var search: String?
    /// Only other people's whistles on which the caller has no guess or vote.
    public var unanswered: Bool?
    /// Only those with no suggestion at all.
    public var unguessed: Bool?
    /// Only the caller's own that are not private.
    public var asked: Bool?
    /// Only what this import of the caller's added.
    public var `import`: PastImport.ID?
    /// Fields that it must have, in any case and with any accents. An empty value stands for any.
    public var fields: [String: String]?
    /// Fields that it must have, each with any one of the values.
    public var fieldChoices: [String: [String]]?
    /// The earliest and the latest that it was recorded, or with no such date, added.
    public var since: Date?
    public var until: Date?
    public var channel: String?
    /// Only those that others have shared with the caller.
    public var shared: Bool?
    /// Only sealed whistles, or none.
    public var sealed: Bool?
    /// Newest first when nil.
    public var sort: WhistleOrder?
    public var reversed: Bool?
    public var limit: Int?
    public var after: String?

    public init(
        genre: String? = nil, user: String? = nil, status: Whistle.Status? = nil, visibility: Visibility? = nil,
        path: String? = nil, search: String? = nil, sort: WhistleOrder? = nil, limit: Int? = nil
    ) {
        self.genre = genre
        self.user = user
        self.status = status
        self.visibility = visibility
        self.path = path
        self.search = search
        self.sort = sort
        self.limit = limit
    }
}

extension ListWhistles {
    /// No list of values is empty.
    var wantedFields: [(name: String, values: [String])] {
        (fields ?? [:]).map { ($0, [$1]) } + (fieldChoices ?? [:]).map { ($0, $1.isEmpty ? [""] : $1) }
    }
}

extension ListWhistles: WithWiderChoices {
    package static let choices: [String: [String]] = ["visibility": Visibility.possible.map(\.rawValue)]
}

extension ListWhistles: ReadOperation {
    func run(in context: Context) throws -> Page<Whistle> {
        try (sort ?? .newest).keyset(reversed: reversed == true, in: context).page(
            for: self, columns: StoredWhistle.columns, from: StoredWhistle.tables,
            where: [StoredWhistle.joins, context.access.mayList] + filters(in: context), in: context
        ) { try StoredWhistle($0, access: context.access).record }
    }

    func filters(in context: Context) throws -> [SQL] {
        var filters: [SQL] = []
        if let genre { filters.append("w.genre = \(try context.genres.require(genre))") }
        if let user { filters.append("w.owner = \(try context.people.find(user) ?? -1)") }
        if let solvedBy { filters.append(WhistleTable.isSolved(by: try context.people.find(solvedBy))) }
        if let status {
            try status.require(among: Whistle.Status.all, called: "status")
            filters.append(status == .open ? "answer.id IS NULL AND w.is_question = 1" : "answer.id IS NOT NULL")
        }
        if let visibility {
            try visibility.require(among: Visibility.possible, called: "visibility")
            filters.append("w.visibility = \(visibility)")
        }
        if let path { filters += [context.access.owns, try ListWhistles.isUnder(path.composed, in: context)] }
        if let search: String = try context.limits.title(search, called: "search") {
            filters.append(
                try SearchIndex(transaction: context.transaction).condition(for: search, access: context.access))
        }
        if let id: PastImport.ID = self.import { filters.append("w.import_run = \(try context.importRun(id))") }
        if !wantedFields.isEmpty {
            try context.limits.checkPage(wantedFields.flatMap(\.values).count, of: "A filter")
            filters.append(
                try SearchIndex(transaction: context.transaction).condition(
                    forFields: wantedFields, access: context.access))
        }
        if let question { filters.append("w.is_question = \(question)") }
        if unguessed == true { filters.append("w.suggestion_count = 0") }
        if asked == true { filters.append("\(context.access.owns) AND w.visibility <> 'private'") }
        if let since { filters.append("coalesce(w.recorded_at, w.created_at) >= \(since)") }
        if let until { filters.append("coalesce(w.recorded_at, w.created_at) <= \(until)") }
        if let channel {
            filters.append("w.channel = \(try context.channels.requireReadable(channel).seq) AND w.is_hidden = 0")
        }
        if shared == true {
            filters.append("w.seq IN (SELECT whistle FROM share WHERE person = \(context.access.caller))")
        }
        if let sealed {
            filters.append(sealed ? "w.envelope IS NOT NULL AND \(context.access.owns)" : "w.envelope IS NULL")
        }
        if unanswered == true {
            filters.append(
                """
                NOT \(context.access.owns) AND NOT EXISTS (SELECT 1 FROM suggestion s JOIN vote v ON v.suggestion = s.seq
                WHERE s.whistle = w.seq AND v.voter = \(context.access.caller))
                """)
        }
        return filters
    }

    /// Whole components only, so that publishing "day 1" does not publish "day 10".
    private static func isUnder(_ path: String, in context: Context) throws -> SQL {
        func starts(_ column: SQL, with parts: some Collection<Substring>, from root: String = "") -> SQL {
            let prefix: String = root + parts.map { $0 + "/" }.joined()
            return "substr(\(column) || '/', 1, CAST(\(prefix.unicodeScalars.count) AS INTEGER)) = \(prefix)"
        }
        let parts: [Substring] = path.split(separator: "/")
        if path.hasPrefix("/") { return starts("w.import_folder || '/' || w.import_path", with: parts, from: "/") }
        guard let first: Substring = parts.first else {
            throw Problem(
                .invalidInput, "The path is empty.", hint: "Name a folder that was imported, or one inside it.")
        }
        // With Songs/Songs imported, "Songs" is the inner folder. The narrower reading is the safer one to publish.
        let inside: SQL = starts("w.import_path", with: parts)
        if try context.transaction.exists("SELECT 1 FROM whistle w WHERE \(context.access.owns) AND \(inside)") {
            return inside
        }
        let name: String = "/" + first
        return """
            substr(w.import_folder, length(w.import_folder) - CAST(\(name.unicodeScalars.count) AS INTEGER) + 1) = \(name)
            AND \(starts("w.import_path", with: parts.dropFirst()))
            """
    }
}
