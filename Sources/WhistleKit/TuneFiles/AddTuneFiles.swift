/// What has become of some more of the files that are being added to a book.
public struct TuneProgress: Sendable {
    public let added: [AddTunes.Added]
    /// Each names its file.
    public let problems: [Problem]
    /// Of those that have to be read, which leaves out the records that the book already has.
    public let filesDone: Int
    public let filesInAll: Int
    /// From 0 to 1, by size.
    public let fraction: Double
}

extension WhistleService {
    /// Adds the tunes of records, scores, charts and tunebooks, and of those under folders, to a book. Files are read on
    /// this machine, on all cores. Cancelling the task stops it, and running it again carries on.
    public func addTunes(
        in paths: [LocalPath], to book: String, limits: Limits = Limits(), progress: (TuneProgress) throws -> Void
    ) async throws {
        var sources: [TuneSource] = try await offload { try TuneSource.find(under: paths, cancellation: $0) }
        // Someone who may not change the book hears so before the long part.
        try await perform(AddTunes([], to: book))
        let known: [String: Tune] = try await relink(sources, in: book, atOnce: min(200, limits.pageSize))
        sources.removeAll { $0.extraction.flatMap { known[$0.fingerprint] } != nil }
        let bytesInAll: Int = max(1, sources.reduce(0) { $0 + $1.found.size })
        var filesDone: Int = 0
        var bytesDone: Int = 0
        func report(_ added: [AddTunes.Added], _ problems: [Problem]) throws {
            try progress(
                TuneProgress(
                    added: added, problems: problems, filesDone: filesDone, filesInAll: sources.count,
                    fraction: Double(bytesDone) / Double(bytesInAll)))
        }
        try report(known.values.sorted { $0.source < $1.source }.map { AddTunes.Added(tune: $0, isNew: false) }, [])
        let sizes: [LocalPath: Int] = Dictionary(sources.map { ($0.found.path, $0.found.size) }, uniquingKeysWith: max)
        // A long record must not hold back the saving of those after it.
        let keepsOrder: Bool = sources.allSatisfy { $0.extraction == nil }
        try await TuneFile.read(sources, limits: limits, keepsOrder: keepsOrder) { files in
            var added: [AddTunes.Added] = []
            // The weight is a generous guess at a tune's JSON.
            for tunes in files.flatMap(\.tunes).split(weighing: 900_000, by: { 3000 + 64 * $0.notes.count }) {
                added += try await perform(AddTunes(tunes, to: book))
            }
            bytesDone += files.reduce(0) { $0 + sizes[$1.path, default: 0] }
            filesDone += files.count
            try report(added, files.flatMap(\.problems))
        }
    }

    /// The tunes of the records that the book already has, by fingerprint.
    private func relink(_ sources: [TuneSource], in book: String, atOnce: Int) async throws -> [String: Tune] {
        let records: [RelinkRecords.Record] = sources.compactMap { source in
            source.extraction.map { RelinkRecords.Record(extraction: $0, path: source.recordPath ?? "") }
        }
        var known: [String: Tune] = [:]
        for run in records.split(intoRunsOf: atOnce) {
            for (record, tune) in zip(run, try await perform(RelinkRecords(records: run, book: book))) {
                known[record.extraction.fingerprint] = tune
            }
        }
        return known
    }
}
