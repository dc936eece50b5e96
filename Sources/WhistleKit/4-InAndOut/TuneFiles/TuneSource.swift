/// A file in a music folder, and what it is to a book.
struct TuneSource: Sendable {
    enum Content: Sendable {
        case written
        /// With the names that it gives its record, and then its stems and video.
        case chart(media: [String])
        case record(NewTune.Extraction)
        /// No tune of its own: a picture, a playlist, or a chart's record.
        case other
        /// Something that may be music, and why it is not read.
        case leftOut(Problem)
        case unreadable(Problem)
    }

    struct Record: Sendable {
        let path: LocalPath
        let extraction: NewTune.Extraction
    }

    let found: FoundFile
    let folder: MusicFolder
    private(set) var content: Content
    /// The record itself, or the one beside a chart.
    private(set) var record: Record?
    /// Whether the book has that record's peaks, so that it need not be read.
    var isRecordKnown: Bool = false

    private static let writtenExtensions: Set<String> = [
        "abc", "mid", "midi", "kar", "rmi", "musicxml", "mxl", TunebookFile.fileExtension,
    ]
    private static let editorsExtensions: Set<String> = [
        "mscz", "mscx", "sib", "mus", "musx", "dorico", "cap", "capx", "nwc", "ly", "gp", "gp3", "gp4", "gp5", "gpx",
    ]
    private static let stemEndings: [String] = [
        "[voc]", "[vocals]", "[instr]", "[instrumental]", "[karaoke]", "[video]",
    ]
    /// Binary files that are often found among music, and are not worth a start of ffmpeg.
    private static let otherExtensions: Set<String> = [
        "bmp", "tif", "tiff", "ico", "psd", "cdg", "db", "log", "nfo", "exe", "dll", "lnk", "torrent", "asd",
    ]

    /// One for each file, in order. The records that a chart names go with the chart.
    static func sources(of files: [FoundFile], in places: MusicPlaces, _ cancellation: Cancellation) throws
        -> [TuneSource]
    {
        let paths: [LocalPath] = files.map(\.wholePath.parent).distinct
        let folders: [LocalPath: MusicFolder] = Dictionary(
            uniqueKeysWithValues: zip(paths, paths.parallelMap { MusicFolder($0, encoding: places.encoding(in: $0)) }))
        var sources: [TuneSource] = files.parallelMap { file in
            cancellation.isCancelled ? nil : folders[file.wholePath.parent].map { TuneSource(file, in: $0) }
        }.compactMap { $0 }
        try cancellation.check()
        var records: [String: [Record]] = [:]
        for source in try sources + sources.flatMap({ try $0.neighboursOfNamedChart() }) {
            guard let record: Record = source.record else { continue }
            // As in "Ebb [VOC]", which a chart need not name.
            let whole: String? = stemEndings.first(where: record.path.stem.lowercased().hasSuffix).map {
                record.path.stem.dropLast($0.count).trimmed
            }
            for name in [record.path.name, record.path.stem] + (whole.map { ["\($0)["] } ?? []) {
                records[source.key(forNeighbour: name), default: []].append(record)
            }
        }
        var charted: Set<LocalPath> = []
        for index in sources.indices {
            guard case .chart(let media) = sources[index].content else { continue }
            // A record that was converted has another extension than its chart says.
            let stems: [String] = media.map { LocalPath($0).stem }
            var names: [String] = zip(media, stems).prefix(1).flatMap { [$0, $1] }
            names += [sources[index].found.path.stem] + media + stems
            names += stems.prefix(1).map { "\($0)[" }
            let own: [Record] = names.flatMap { records[sources[index].key(forNeighbour: $0)] ?? [] }
            sources[index].record =
                own.first { FileSignature.isAudio(fileExtension: $0.path.fileExtension) } ?? own.first
            charted.formUnion(own.map(\.path))
        }
        for index in sources.indices
        where sources[index].extraction != nil && charted.contains(sources[index].found.wholePath) {
            sources[index].content = .other
            sources[index].record = nil
        }
        return sources
    }

    var extraction: NewTune.Extraction? { if case .record(let extraction) = content { extraction } else { nil } }
    var isOther: Bool { if case .other = content { true } else { false } }

    /// The files that may be its record, which the caller has not named.
    private func neighboursOfNamedChart() throws -> [TuneSource] {
        guard found.isNamed, case .chart(let media) = content else { return [] }
        let stems: [String] = media.map { LocalPath($0).stem.folded } + [found.path.stem.folded]
        let paths: [LocalPath] = try found.path.parent.entries().filter { stems.contains($0.stem.folded) }.map {
            found.path.parent / $0
        }
        return try FolderWalk.files(
            under: paths.filter { try $0.status()?.kind == .regular }, excluding: [], cancellation: Cancellation()
        )
        .map { TuneSource($0, in: folder) }
    }

    /// Charts are mostly made on Windows, where letter case does not count.
    private func key(forNeighbour name: String) -> String { "\(found.wholePath.parent)/\(name.folded)" }

    private init(_ found: FoundFile, in folder: MusicFolder) {
        self.found = found
        self.folder = folder
        do { content = try TuneSource.content(of: found, in: folder) } catch { content = .unreadable(Problem(error)) }
        record = extraction.map { Record(path: found.wholePath, extraction: $0) }
    }

    private static func content(of found: FoundFile, in folder: MusicFolder) throws -> Content {
        func leftOut(_ problem: Problem) -> Content { found.isNamed ? .unreadable(problem) : .leftOut(problem) }
        func problem(_ reason: String) -> Problem { Problem(.invalidInput, "\(found.path): \(reason)", hint: "") }
        if let verdict: ImportedFile = found.verdict,
            let reason: String = verdict.reason?.replacing(FolderWalk.leftoverRemedy, with: "")
        {
            if verdict.outcome == .failed {
                return .unreadable(Problem(.system, "\(found.path): \(reason)", hint: "It was left out."))
            }
            return [FolderWalk.sidecar, Leftovers.cache].contains(reason) && !found.isNamed
                ? .other : leftOut(problem(reason))
        }
        if let sheet = folder.cueSheets[found.path.lastPart] { return sheet.problem.map(leftOut) ?? .other }
        if Playlist.isPlaylist(found.path) { return .other }
        if let advice: String = OutOfReach.advice(for: found.path) {
            return leftOut(problem(advice.replacing("import again", with: "scan again")))
        }
        if editorsExtensions.contains(found.path.fileExtension) {
            return leftOut(problem("Only the program that made it can read it. Export it from there as MusicXML."))
        }
        return try content(of: File(found.path), named: found.path, encoding: folder.encoding)
            ?? (found.isNamed ? .written : .other)
    }

    /// Nil when neither its name nor its first bytes say that it may hold a tune.
    static func content(of file: File, named path: LocalPath, encoding: TextEncoding? = nil) throws -> Content? {
        switch path.fileExtension {
        case let ending where writtenExtensions.contains(ending): return .written
        case "xml": return try MusicXMLFile.isMusicXML(file.bytes(at: 0, count: 65536)) ? .written : nil
        case "txt":
            guard try UltraStarChart.isChart(file.bytes(at: 0, count: 65536)) else { return nil }
            // A broken chart is reported when it is read, and does not displace its record.
            let chart: ParsedTune? = try? UltraStarChart.read(
                file.contents(limit: TuneFile.largest), encoding: encoding)
            return chart.map { .chart(media: $0.mediaFileNames) } ?? .written
        default:
            let signature = try FileSignature(file)
            // ffmpeg knows more formats than any list here.
            let isWorthATry: Bool =
                try !signature.isSomethingElse && !otherExtensions.contains(path.fileExtension)
                && file.status().size >= 1024
                && file.bytes(at: 0, count: 8192).contains(0)
            guard signature.claimsMedia(fileExtension: path.fileExtension) || isWorthATry else { return nil }
            return .record(try NewTune.Extraction(of: file, named: path))
        }
    }
}
