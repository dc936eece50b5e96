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
        let known: [Tune] = try await relink(&sources, in: book, atOnce: min(200, limits.pageSize))
        sources.removeAll { $0.extraction != nil && $0.isRecordKnown }
        let bytesInAll: Int = max(1, sources.reduce(0) { $0 + $1.found.size })
        var filesDone: Int = 0
        var bytesDone: Int = 0
        func report(_ added: [AddTunes.Added], _ problems: [Problem]) throws {
            try progress(
                TuneProgress(
                    added: added, problems: problems, filesDone: filesDone, filesInAll: sources.count,
                    fraction: Double(bytesDone) / Double(bytesInAll)))
        }
        try report(known.sorted { $0.source < $1.source }.map { AddTunes.Added(tune: $0, isNew: false) }, [])
        let sizes: [LocalPath: Int] = Dictionary(sources.map { ($0.found.path, $0.found.size) }, uniquingKeysWith: max)
        // A long record must not hold back the saving of those after it.
        let keepsOrder: Bool = sources.allSatisfy { $0.record == nil || $0.isRecordKnown }
        try await TuneFile.read(sources, limits: limits, keepsOrder: keepsOrder) { files in
            var added: [AddTunes.Added] = []
            for tunes in files.flatMap(\.tunes).split(weighing: mostJSONBytes, by: \.jsonBytes) {
                added += try await perform(AddTunes(tunes, to: book))
            }
            bytesDone += files.reduce(0) { $0 + sizes[$1.path, default: 0] }
            filesDone += files.count
            try report(added, files.flatMap(\.problems))
        }
    }

    /// Marks the sources whose records the book already has. Returns the tunes of those that are not charts.
    private func relink(_ sources: inout [TuneSource], in book: String, atOnce: Int) async throws -> [Tune] {
        var known: [Tune] = []
        for batch in sources.indices.filter({ sources[$0].record != nil }).split(intoRunsOf: atOnce) {
            let asked: [(index: Int, record: RelinkRecords.Record)] = batch.compactMap { index in
                sources[index].relinking.map { (index, $0) }
            }
            for run in asked.split(weighing: mostJSONBytes, by: { 1000 + ($0.record.lyrics?.jsonBytes ?? 0) }) {
                for (each, tune) in zip(run, try await perform(RelinkRecords(records: run.map(\.record), book: book))) {
                    sources[each.index].isRecordKnown = tune != nil
                    if let tune, sources[each.index].extraction != nil { known.append(tune) }
                }
            }
        }
        return known.distinct
    }
}

extension TuneSource {
    /// Nil when the words beside the record cannot be read. The record is then read again, which reports why.
    fileprivate var relinking: RelinkRecords.Record? {
        guard let record else { return nil }
        // No extractor made a chart's notes.
        let asked: NewTune.Extraction =
            extraction ?? NewTune.Extraction(fingerprint: record.extraction.fingerprint, version: 0)
        return try? RelinkRecords.Record(
            extraction: asked, path: record.path.description,
            lyrics: extraction == nil ? nil : Lyrics(beside: record.path)?.lines)
    }
}

/// What a server takes in one request, by default. The sizes below are generous guesses.
private let mostJSONBytes: Int = 900_000

extension NewTune {
    fileprivate var jsonBytes: Int {
        3000 + 64 * notes.count + 2 * (peaks?.bytes.count ?? 0) + (lyrics?.jsonBytes ?? 0)
    }
}

extension [LyricLine] {
    fileprivate var jsonBytes: Int { reduce(0) { $0 + 40 + 2 * $1.text.utf8.count } }
}
