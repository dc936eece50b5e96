/// Adds tunes to a book, which is made if it is new. A tune that the book already has is not added again.
public struct AddTunes: Request {
    /// A tune that is now in the book, and whether it is new there or has been learnt anew.
    public struct Added: Codable, Hashable, Sendable {
        public let tune: Tune
        public let isNew: Bool
    }

    public typealias Response = [Added]
    public var tunes: [NewTune]
    public var book: String

    public init(_ tunes: [NewTune], to book: String) {
        self.tunes = tunes
        self.book = book
    }
}

extension AddTunes: WriteOperation {
    func run(in context: Context) throws -> [Added] {
        let name: String = try context.limits.requiredTitle(book, called: "book's name")
        try context.access.requireAdministrator(to: "change tunebooks")
        try StarterBook.refuseChanges(to: name)
        if tunes.isEmpty { return [] }
        let book: Int = try context.tunes.findOrAddBook(name)
        return try tunes.map { tune in
            let checked: NewTune = try tune.checked(against: context.limits)
            let melody: Melody
            do {
                melody = try tune.melody()
            } catch let fault as TuneFault {
                throw Problem(.invalidInput, "'\(checked.title)': \(fault.reason)", hint: "Leave it out.")
            }
            try context.collections.require(checked.home, isOf: book)
            let added: Added = try context.tunes.add(checked, melody, to: book)
            try context.suggestions.rename(after: added.tune)
            return added
        }
    }
}

extension NewTune {
    static let mostOtherTitles: Int = 20

    func melody() throws -> Melody {
        let valid: [Note] = try Melody(validating: notes).notes
        if valid.isEmpty, peaks != nil { return Melody(notes: []) }
        return try keepsTimes == true || peaks != nil ? Melody(checkingInPlace: valid) : Melody(checking: valid)
    }

    func checked(against limits: Limits) throws -> NewTune {
        var tune: NewTune = self
        tune.title = try limits.requiredTitle(title, called: "tune's title")
        guard otherTitles?.count ?? 0 <= NewTune.mostOtherTitles else {
            throw Problem(
                .limitExceeded, "'\(tune.title)' has more than \(NewTune.mostOtherTitles) other titles.",
                hint: "Keep the best known.")
        }
        // They are stored one to a line.
        let others: [String] = try (otherTitles ?? []).compactMap {
            try limits.title($0.lines.joined(separator: " "), called: "other title")
        }
        tune.otherTitles = others.isEmpty ? nil : others
        tune.composer = try limits.title(composer, called: "composer")
        tune.artist = try limits.title(artist, called: "artist")
        tune.album = try limits.title(album, called: "album")
        tune.source = try limits.text(source, called: "source") ?? ""
        tune.recordPath = try limits.text(recordPath, called: "record's path")
        _ = try extraction.map { try limits.requiredTitle($0.fingerprint, called: "fingerprint") }
        tune.recordFingerprint = try limits.title(recordFingerprint, called: "fingerprint")
        tune.sound = try limits.title(sound, called: "sound's hash")
        guard (0...Melody.mostSeconds).contains(recordStart ?? 0) else {
            throw Problem(.invalidInput, "'\(tune.title)' starts outside its record.", hint: "Leave its start out.")
        }
        tune.peaks = peaks?.reference
        return tune
    }
}

/// Says which records a book has already learnt, and notes where each of those now is.
public struct RelinkRecords: Request {
    /// A record's file, as a book would know it.
    public struct Record: Codable, Hashable, Sendable {
        public let extraction: NewTune.Extraction
        public let path: String
        /// Those of a file beside it, which can change while the record does not.
        public var lyrics: [LyricLine]?
        /// From a scan: all that the file says of the tune without being listened to.
        var details: NewTune?
        /// Whether the names in `details` may lack tags that only a decoder reads.
        var keepsNames: Bool?
    }

    /// For each record its tune, or nil if it has none, or has one with no peaks or from an older extractor.
    /// A chart counts, and the version 0 asks for any.
    public typealias Response = [Tune?]
    public let records: [Record]
    public let book: String

    package init(records: [Record], book: String) {
        self.records = records
        self.book = book
    }
}

extension RelinkRecords: WriteOperation {
    func run(in context: Context) throws -> [Tune?] {
        try context.access.requireAdministrator(to: "change tunebooks")
        try context.limits.checkPage(records.count, of: "A request")
        let book: Int? = try context.tunes.findBook(context.limits.requiredTitle(book, called: "book's name"))
        return try records.map { record in try book.flatMap { try relink(record, in: $0, context) } }
    }

    private func relink(_ record: Record, in book: Int, _ context: Context) throws -> Tune? {
        let table: TuneTable = context.tunes
        let fingerprint: String = try context.limits.requiredTitle(record.extraction.fingerprint, called: "fingerprint")
        var details: NewTune? = try record.details?.checked(against: context.limits)
        let isSame: SQL =
            record.extraction.version == 0 ? TuneTable.isWholeRecord(fingerprint) : "t.digest = \(fingerprint)"
        guard
            let old: TuneTable.Saved = try table.saved(where: "t.book = \(book) AND \(isSame)")
                ?? table.saved(where: "t.book = \(book) AND t.sound = \(details?.sound) AND \(TuneTable.isVacant)")
        else { return nil }
        if record.keepsNames == true { details?.names = old.uncorrected ?? old.tune.names }
        if let details {
            try context.collections.require(details.home, isOf: book)
            try table.describe(old, as: details)
        } else {
            let path: String? = try context.limits.text(record.path, called: "record's path")
            try context.transaction.execute("UPDATE tune SET record_path = \(path) WHERE seq = \(old.seq)")
        }
        try table.save(record.lyrics, for: old.seq)
        let tune: Tune = try table.tune(old.tune.id).tune
        try context.suggestions.rename(after: tune)
        let hasPeaks: Bool = try context.transaction.exists("SELECT 1 FROM tune_peaks WHERE tune = \(old.seq)")
        return hasPeaks && tune.extractorVersion ?? 0 >= record.extraction.version ? tune : nil
    }
}

/// Removes tunes, all of them or none, and returns how many. Suggestions that came from them stay, and scans leave them out.
public struct RemoveTunes: Request {
    public typealias Response = Int
    public let ids: [Tune.ID]

    public init(_ ids: [Tune.ID]) { self.ids = ids }
}

extension RemoveTunes: WriteOperation {
    func run(in context: Context) throws -> Int {
        try context.access.requireAdministrator(to: "change tunebooks")
        for id in ids {
            try StarterBook.refuseChanges(to: context.tunes.tune(id).tune.book)
            try context.tunes.rememberRemoval(of: id)
        }
        return try ids.reduce(0) { $0 + (try context.tunes.remove(where: "id = \($1)")) }
    }
}

/// Removes a book, and returns how many tunes went with it.
public struct RemoveTunebook: Request {
    public typealias Response = Int
    public let name: String

    public init(_ name: String) { self.name = name }
}

extension RemoveTunebook: WriteOperation {
    func run(in context: Context) throws -> Int {
        try context.access.requireAdministrator(to: "change tunebooks")
        try StarterBook.refuseChanges(to: name)
        let book: Int = try context.tunes.book(named: name)
        try context.transaction.execute("DELETE FROM collection WHERE book = \(book)")
        return try context.tunes.remove(where: "book = \(book)")
    }
}
