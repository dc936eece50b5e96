/// A file that tunes can be read from: a score, a chart, a tunebook or a record.
struct TuneSource: Sendable {
    enum Content: Sendable {
        case written
        /// With the name that it gives its record, if any.
        case chart(audio: String?)
        case record(NewTune.Extraction)
        case unreadable(Problem)
    }

    struct Record: Sendable {
        let path: LocalPath
        let extraction: NewTune.Extraction
    }

    let found: FoundFile
    let content: Content
    /// Whether the caller named this very file, and not a folder that holds it.
    let isNamed: Bool
    /// The record itself, or the one beside a chart.
    private(set) var record: Record?
    /// Whether the book has that record's peaks, so that it need not be read.
    var isRecordKnown: Bool = false

    private static let writtenExtensions: Set<String> = [
        "abc", "mid", "midi", "kar", "rmi", "musicxml", "mxl", TunebookFile.fileExtension,
    ]

    /// Files, and whatever holds tunes under folders. A record that has a chart beside it goes with the chart.
    static func find(under paths: [LocalPath], cancellation: Cancellation) throws -> [TuneSource] {
        let named: Set<LocalPath> = Set(paths)
        var sources: [TuneSource] = try FolderWalk.files(under: paths, excluding: [], cancellation: cancellation)
            .parallelMap { cancellation.isCancelled ? nil : TuneSource($0, isNamed: named.contains($0.path)) }
            .compactMap { $0 }
        try cancellation.check()
        guard !sources.isEmpty else {
            throw Problem(
                .notFound, "There are no records, scores or charts there.",
                hint: "A folder is searched for audio, ABC, MIDI, MusicXML, UltraStar and tunebook files.")
        }
        var records: [String: Record] = [:]
        for source in try sources + sources.flatMap({ try $0.neighboursOfNamedChart() }) where source.extraction != nil
        {
            for name in [source.found.path.name, source.found.path.stem] {
                records[source.key(forNeighbour: name)] = source.record
            }
        }
        var charted: Set<LocalPath?> = []
        for index in sources.indices {
            guard case .chart(let audio) = sources[index].content else { continue }
            // A record that was converted has another extension than its chart says.
            let names: [String] = [audio, audio.map { LocalPath($0).stem }, sources[index].found.path.stem].compactMap {
                $0
            }
            sources[index].record = names.compactMap { records[sources[index].key(forNeighbour: $0)] }.first
            charted.insert(sources[index].record?.path)
        }
        return sources.filter { $0.extraction == nil || !charted.contains($0.record?.path) }
    }

    var extraction: NewTune.Extraction? { if case .record(let extraction) = content { extraction } else { nil } }

    /// The files that may be its record, which the caller has not named.
    private func neighboursOfNamedChart() throws -> [TuneSource] {
        guard isNamed, case .chart(let audio) = content else { return [] }
        let stems: [String?] = [audio.map { LocalPath($0).stem.folded }, found.path.stem.folded]
        let paths: [LocalPath] = try found.path.parent.entries().filter { stems.contains($0.stem.folded) }
            .map { found.path.parent / $0 }
        return try FolderWalk.files(under: paths, excluding: [], cancellation: Cancellation())
            .compactMap { TuneSource($0, isNamed: false) }
    }

    /// Charts are mostly made on Windows, where letter case does not count.
    private func key(forNeighbour name: String) -> String { "\(found.wholePath.parent)/\(name.folded)" }

    /// Nil for a file in a folder that holds no tune.
    private init?(_ found: FoundFile, isNamed: Bool) {
        self.found = found
        self.isNamed = isNamed
        do {
            if let verdict: ImportedFile = found.verdict {
                guard isNamed || verdict.outcome == .failed else { return nil }
                throw Problem(.invalidInput, "\(found.path): \(verdict.reason ?? "")", hint: "It was left out.")
            }
            let recognised: Content? = try TuneSource.content(of: File(found.path), named: found.path)
            guard let known: Content = recognised ?? (isNamed ? .written : nil) else { return nil }
            content = known
        } catch {
            content = .unreadable(Problem(error))
        }
        record = extraction.map { Record(path: found.wholePath, extraction: $0) }
    }

    /// Nil when neither its name nor its first bytes say that it holds a tune.
    static func content(of file: File, named path: LocalPath) throws -> Content? {
        switch path.fileExtension {
        case let ending where writtenExtensions.contains(ending): return .written
        case "xml": return try MusicXMLFile.isMusicXML(file.bytes(at: 0, count: 65536)) ? .written : nil
        case "txt":
            guard try UltraStarChart.isChart(file.bytes(at: 0, count: 65536)) else { return nil }
            // A broken chart is reported when it is read, and does not displace its record.
            let chart: ParsedTune? = try? UltraStarChart.read(file.contents(limit: TuneFile.largest))
            return chart.map { .chart(audio: $0.audioFileName) } ?? .written
        default:
            guard try FileSignature(file).claimsMedia(fileExtension: path.fileExtension) else { return nil }
            return .record(try NewTune.Extraction(of: file, named: path))
        }
    }
}
