import FoundationEssentials

/// A book as a file, for another library to add: a line that names the format, then a tune to a line, all in JSON.
enum TunebookFile {
    static let fileExtension: String = "tunebook"
    /// About 35,000 records.
    static let largest: Int = 1_000_000_000
    /// More than the longest tune's notes and peaks take.
    private static let longestLine: Int = 2_000_000
    private static let linesAtOnce: Int = 500
    private static let mostFaults: Int = 100
    static let header: String = #"{"format":"whistle tunebook","version":1}"#

    static func isTunebook(_ head: [UInt8]) -> Bool {
        String(decoding: head, as: UTF8.self).lines.first { !$0.trimmed.isEmpty }?.contains(#""whistle tunebook""#)
            == true
    }

    /// Some lines at a time, so that memory holds little more than the file and its tunes.
    static func read(_ bytes: [UInt8]) -> [Result<NewTune, TuneFault>] {
        struct Header: Decodable { let version: Int }
        var lines = Lines(rest: bytes[...])
        guard (try? JSON.decode(Header.self, from: lines.next()?.text ?? ""))?.version == 1 else {
            return [.failure(TuneFault("It is damaged, or is from a newer version of Whistle.", line: 1))]
        }
        var results: [Result<NewTune, TuneFault>] = []
        var faults: Int = 0
        while case let batch = (0..<linesAtOnce).compactMap({ _ in lines.next() }), !batch.isEmpty {
            guard faults < mostFaults else {
                return results + [
                    .failure(TuneFault("It has too many bad lines, so the rest was left out.", line: batch[0].number))
                ]
            }
            for result in batch.parallelMap(tune) {
                results.append(result)
                if case .failure = result { faults += 1 }
            }
        }
        return results
    }

    @Sendable private static func tune(on line: Lines.Line) -> Result<NewTune, TuneFault> {
        do {
            guard line.bytes.count <= longestLine else {
                throw TuneFault("It is longer than \(ByteCount.text(longestLine)).")
            }
            return .success(try JSON.decode(ExportedTune.self, from: line.text).unpacked())
        } catch {
            let reason: String? = (error as? TuneFault)?.reason ?? (error as? Problem)?.message
            return .failure(TuneFault(reason ?? "It is not a tune.", line: line.number))
        }
    }
}

/// The lines of a file that are not blank.
private struct Lines {
    struct Line: Sendable {
        let number: Int
        let bytes: ArraySlice<UInt8>

        var text: String { String(decoding: bytes, as: UTF8.self) }
    }

    var rest: ArraySlice<UInt8>
    var number: Int = 0

    mutating func next() -> Line? {
        while !rest.isEmpty {
            let line: ArraySlice<UInt8> = rest.prefix { $0 != 10 && $0 != 13 }
            rest = rest.dropFirst(line.count + (rest[line.endIndex...].starts(with: [13, 10]) ? 2 : 1))
            number += 1
            if line.contains(where: { $0 > 32 }) { return Line(number: number, bytes: line) }
        }
        return nil
    }
}

/// A tune as a tunebook file has it. Its words, which are their writer's work, and its record's place are left out.
public struct ExportedTune: Codable, Hashable, Sendable {
    public let title: String
    public let otherTitles: [String]?
    public let composer: String?
    public let artist: String?
    public let album: String?
    public let source: String
    public let extraction: NewTune.Extraction?
    /// In base 64, ten bytes a note, low byte first: two for its pitch in 256ths of a semitone, then four each for its
    /// start and its length in milliseconds.
    public let notes: String
    /// Nil for a tune with no record.
    public let peaks: Peaks?

    fileprivate func unpacked() throws -> NewTune {
        guard let bytes: Data = Data(base64Encoded: notes) else { throw TuneFault("Its notes are not in base 64.") }
        var tune = NewTune(title: title, composer: composer, source: source, notes: Melody(bytes: Array(bytes)).notes)
        tune.otherTitles = otherTitles
        tune.artist = artist
        tune.album = album
        tune.extraction = extraction
        tune.keepsTimes = true
        tune.peaks = peaks
        tune.notes = try tune.melody().notes
        return try tune.checked(against: Limits())
    }
}

/// Lists a book's tunes with their notes and peaks, in the order in which they were added.
public struct ExportTunes: PagedRequest {
    public typealias Item = ExportedTune
    public typealias Response = Page<ExportedTune>

    public let book: String
    public var limit: Int?
    public var after: String?

    public init(book: String, limit: Int? = nil) {
        self.book = book
        self.limit = limit
    }
}

extension ExportTunes: ReadOperation {
    func run(in context: Context) throws -> Page<ExportedTune> {
        try context.access.requireAdministrator(to: "export a tunebook")
        return try Keyset(name: "added", key: "t.seq", tiebreak: "t.seq", isDescending: false).page(
            for: self, columns: "\(TuneTable.columns), t.digest, t.notes, t.seq", from: TuneTable.tables,
            where: ["t.book = \(context.tunes.book(named: book))"], in: context,
            extraBytes: { $0.notes.utf8.count + ($0.peaks?.bytes.count ?? 0) * 4 / 3 }
        ) { row in
            let tune: Tune = try context.tunes.tune(row)
            return try ExportedTune(
                title: tune.title, otherTitles: tune.otherTitles, composer: tune.composer, artist: tune.artist,
                album: tune.album, source: tune.source,
                extraction: tune.extractorVersion.map {
                    NewTune.Extraction(fingerprint: try row["digest"], version: $0)
                }, notes: Data(row["notes"] as [UInt8]).base64EncodedString(),
                peaks: context.transaction.value("SELECT content FROM tune_peaks WHERE tune = \(row["seq"] as Int)")
                    .map(Peaks.init(bytes:)))
        }
    }
}

extension WhistleService {
    /// Writes a book to a file that `addTunes` can read, whole or not at all. Returns how many tunes it holds.
    @discardableResult
    public func exportTunebook(_ book: String, to path: LocalPath, overwriting: Bool = false) async throws -> Int {
        let output = try OutputFile(path, overwriting: overwriting)
        let gathered: File = try File.temporary(name: "the tunebook")
        var count: Int = 0
        try gathered.write(Array(TunebookFile.header.utf8) + [10])
        let pageSize: Int = try await perform(DescribeLibrary()).limits.pageSize
        try await forEachPage(of: ExportTunes(book: book, limit: pageSize)) { page in
            try gathered.write(page.items.flatMap { try JSON.bytes($0) + [10] })
            count += page.items.count
            return true
        }
        try await offload { _ in try output.write(gathered.copy) }
        return count
    }
}
