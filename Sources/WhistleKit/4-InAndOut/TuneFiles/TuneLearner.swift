/// Brings files into a book by the cheapest means that will do: a record is known by its fingerprint, or else by its
/// samples, and only a new one is listened to. A file is marked as done after its tunes are saved.
struct TuneLearner {
    private(set) var learnt: Int = 0
    private(set) var updated: Int = 0
    private(set) var removedBefore: Int = 0
    /// False after a failure that may pass, which the next scan tries again.
    private(set) var isWhole: Bool = true

    private let book: String
    private let service: any WhistleService
    private let reader: TuneReader
    private let collection: Int
    private let machine: String
    /// The traits of the tunes that stay out.
    private let removed: Set<String>
    /// The paths of the files that are not as the last scan found them.
    private let changed: Set<String>
    private let atOnce: Int

    /// What a server takes in one request, by default. The sizes of tunes below are generous guesses.
    private static let mostJSONBytes: Int = 900_000
    /// Listening to a record takes about this many times as long as decoding it.
    private static let costOfListening: Int = 8

    init(
        _ scan: TuneScan, in service: any WhistleService, collection: Int, machine: String, removed: Set<String>,
        changed: Set<String>, atOnce: Int
    ) {
        book = scan.book
        reader = TuneReader(limits: scan.limits, decoder: (service as? Library)?.decoder ?? InProcessDecoder())
        self.service = service
        self.collection = collection
        self.machine = machine
        self.removed = removed
        self.changed = changed
        self.atOnce = atOnce
    }

    /// `missing` is how many of the book's tunes have no file.
    mutating func learn(_ sources: [TuneSource], missing: Int, _ progress: (TuneProgress) throws -> Void) async throws {
        var unknown: [TuneSource] = try await recognise(sources.filter { !$0.isOther }, bySound: false, progress)
        let records: Int = unknown.count { $0.extraction != nil }
        if (missing - updated) * Self.costOfListening >= records {
            unknown = try await recognise(unknown, bySound: true, progress)
        }
        try await listen(to: unknown, progress)
        // Last, so that an interrupted scan still finds that a cue sheet or a file of words has changed.
        try await finish(
            sources.filter(\.isOther).map { ($0, []) })
    }

    /// Returns the sources that are still to be read.
    private mutating func recognise(_ sources: [TuneSource], bySound: Bool, _ progress: (TuneProgress) throws -> Void)
        async throws -> [TuneSource]
    {
        var unknown: [TuneSource] = []
        let ask: @Sendable (TuneSource, Cancellation) -> [RelinkRecords.Record] = { [reader] source, cancellation in
            bySound && source.extraction == nil ? [] : reader.recognise(source, bySound: bySound, cancellation)
        }
        try await sources.inBatches(keepsOrder: true, ask) { batch in
            let records: [RelinkRecords.Record] = batch.flatMap { source, records in
                records.map { housed($0, in: source) }
            }
            var replies: ArraySlice<Tune?> = []
            for run in records.split(
                intoRunsOf: atOnce, weighing: Self.mostJSONBytes, by: { 4000 + ($0.lyrics?.jsonBytes ?? 0) })
            {
                replies += try await service.perform(RelinkRecords(records: run, book: book))
            }
            var done: [TuneSource] = []
            var known: [Tune] = []
            for (var source, records) in batch {
                let tunes: [Tune?] = Array(replies.prefix(records.count))
                replies = replies.dropFirst(records.count)
                let strangers: [RelinkRecords.Record] = zip(records, tunes).filter { $1 == nil }.map(\.0)
                if !records.isEmpty { source.isRecordKnown = strangers.isEmpty }
                guard source.extraction != nil, !records.isEmpty,
                    try strangers.allSatisfy({ try housed($0, in: source).details?.isAmong(removed: removed) == true })
                else {
                    unknown.append(source)
                    continue
                }
                done.append(source)
                known += tunes.compactMap { $0 }
                removedBefore += strangers.count
                if changed.contains(source.found.wholePath.description) { updated += tunes.count - strangers.count }
            }
            try await finish(done.map { ($0, []) })
            try progress(
                TuneProgress(
                    added: known.distinct.map { AddTunes.Added(tune: $0, isNew: false) }, filesInAll: sources.count))
        }
        return unknown
    }

    private mutating func listen(to sources: [TuneSource], _ progress: (TuneProgress) throws -> Void) async throws {
        let bytesInAll: Int = max(1, sources.reduce(0) { $0 + $1.found.size })
        var bytesDone: Int = 0
        var step = TuneProgress(filesInAll: sources.count)
        // A long record must not hold back the saving of those after it.
        try await sources.inBatches(
            keepsOrder: sources.allSatisfy { $0.record == nil || $0.isRecordKnown }, reader.read
        ) { batch in
            let read: [NewTune] = batch.flatMap { source, file in
                file.tunes.map { tune in
                    var tune: NewTune = tune
                    tune.home = source.found.path.fileExtension == TunebookFile.fileExtension ? nil : home(of: source)
                    return tune
                }
            }
            let wanted: [NewTune] =
                try read.filter { try !$0.isAmong(removed: removed) }
            removedBefore += read.count - wanted.count
            step.added = []
            for tunes in wanted.split(weighing: Self.mostJSONBytes, by: \.jsonBytes) {
                step.added += try await service.perform(AddTunes(tunes, to: book))
            }
            learnt += step.added.count(where: \.isNew)
            updated += zip(wanted, step.added).count { !$1.isNew && changed.contains($0.home?.path ?? "") }
            try await finish(batch.map { ($0.source, $0.result.problems + $0.result.warnings) })
            bytesDone += batch.reduce(0) { $0 + $1.source.found.size }
            step.problems = batch.flatMap(\.result.problems)
            step.warnings = batch.flatMap(\.result.warnings)
            step.filesDone += batch.count
            step.fraction = Double(bytesDone) / Double(bytesInAll)
            try progress(step)
        }
    }

    private mutating func finish(_ done: [(source: TuneSource, problems: [Problem])]) async throws {
        let followed: [(source: TuneSource, problems: [Problem])] = done.filter {
            !$0.source.found.isNamed || $0.source.found.path.fileExtension != TunebookFile.fileExtension
        }
        let files: [CollectionFile] = followed.map { source, problems in
            let mayPass: Bool = problems.contains {
                [.system, .missingProgram, .busy, .diskFull, .cancelled].contains($0.code)
            }
            let more: String = problems.count > 1 ? " It has \(counted(problems.count - 1, "more problem"))." : ""
            return CollectionFile(
                path: source.found.wholePath.description, stamp: mayPass ? 0 : source.found.storedStamp,
                problem: problems.first.map {
                    String($0.description.unicodeScalars.filter { $0 != "\0" }.prefix(2000)).trimmed + more
                })
        }
        if files.contains(where: { $0.stamp == 0 }) { isWhole = false }
        for run in files.split(
            intoRunsOf: 500, weighing: Self.mostJSONBytes / 2,
            by: { $0.path.utf8.count + ($0.problem?.utf8.count ?? 0) })
        {
            try await service.perform(UpdateCollection(book: book, machine: machine, files: run))
        }
    }

    private func housed(_ record: RelinkRecords.Record, in source: TuneSource) -> RelinkRecords.Record {
        var record: RelinkRecords.Record = record
        record.details?.home = home(of: source)
        return record
    }

    private func home(of source: TuneSource) -> TuneHome {
        TuneHome(collection: collection, path: source.found.wholePath.description)
    }

}

extension NewTune {
    fileprivate var jsonBytes: Int {
        4000 + 64 * notes.count + 2 * (peaks?.bytes.count ?? 0) + (lyrics?.jsonBytes ?? 0)
    }
}

extension [LyricLine] {
    fileprivate var jsonBytes: Int { reduce(0) { $0 + 40 + 2 * $1.text.utf8.count } }
}
