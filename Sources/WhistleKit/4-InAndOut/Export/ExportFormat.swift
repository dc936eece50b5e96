import FoundationEssentials

/// How an export's records are written. Only JSON can be imported again whole.
public struct ExportFormat: OpenSet, ListedSet {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static let json: ExportFormat = ExportFormat(rawValue: "json")
    public static let csv: ExportFormat = ExportFormat(rawValue: "csv")
    public static let xml: ExportFormat = ExportFormat(rawValue: "xml")
    public static let plist: ExportFormat = ExportFormat(rawValue: "plist")
    public static let all: [ExportFormat] = [.json, .csv, .xml, .plist]
}

/// A whistle's record, with its file and its suggestions among its keys.
struct ExportEntry: Encodable {
    /// Within the export's folder; nil when the recording could not be written.
    let file: String?
    let record: OwnRecord

    private enum CodingKeys: CodingKey { case file, sha256, wasListed, suggestions, comments, notes }

    func encode(to encoder: any Encoder) throws {
        try record.whistle.encode(to: encoder)
        var values: KeyedEncodingContainer<CodingKeys> = encoder.container(keyedBy: CodingKeys.self)
        try values.encodeIfPresent(file, forKey: .file)
        try values.encode(record.sha256, forKey: .sha256)
        try values.encode(record.wasListed ?? false, forKey: .wasListed)
        try values.encode(record.suggestions, forKey: .suggestions)
        try values.encode(record.comments ?? [], forKey: .comments)
        try values.encode(record.notes, forKey: .notes)
    }
}

extension ExportFormat {
    static let marker: String = "whistle-export"
    static let version: Int = 1

    var fileNames: [String] { ["whistles.\(rawValue)"] + (self == .csv ? ["suggestions.csv", "comments.csv"] : []) }

    /// One for each of `fileNames`.
    func contents(for entries: [ExportEntry]) throws -> [[UInt8]] {
        switch self {
        case .csv:
            return [whistleRows(entries), suggestionRows(entries), commentRows(entries)].map {
                Array(DelimitedText.csv($0).utf8)
            }
        case .json:
            // A whistle on each line, for diff and grep.
            let lines: String = try entries.map { try JSON.text($0) }.joined(separator: ",\n")
            return [
                Array("{\"format\":\"\(Self.marker)\",\"version\":\(Self.version),\"whistles\":[\n\(lines)\n]}\n".utf8)
            ]
        default:
            let whistles: JSONValue = try JSONValue(encoding: entries).withoutNulls.fitForXML
            let document: JSONValue = [
                "format": .text(Self.marker), "version": .integer(Self.version), "whistles": whistles,
            ]
            guard self == .plist else {
                return [Array(("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + document.xml(named: "export")).utf8)]
            }
            let encoder = PropertyListEncoder()
            encoder.outputFormat = .xml
            return [Array(try encoder.encode(document))]
        }
    }

    /// Headed so that the file is also a notes sheet.
    private func whistleRows(_ entries: [ExportEntry]) -> [[String]] {
        // A sheet's headings have no case, so "Mood" and "mood" share a column, unless one whistle has both.
        let fields: [String] = Set(entries.flatMap { $0.record.whistle.fields.keys.map(\.asHeading) }).sorted()
        let clashes: [String] = Set(
            entries.map(\.record.whistle.details).flatMap { details in
                details.fields.keys.filter { $0 != details.spelling(ofField: $0.asHeading) }
            }
        ).sorted()
        let reserved: [String] = Cell.details + Cell.fileHeadings
        let headings: [String] = fields.map {
            reserved.contains($0.comparisonKey) || $0.contains(".") ? Cell.fieldPrefix + $0 : $0
        }
        let facts: [String] =
            ["id", "added", "artist", "seconds", "source", "sha256", "envelope"] + clashes.map { Cell.fieldPrefix + $0 }
        return [[Cell.file] + Cell.details + headings + facts.map { Cell.readOnlyPrefix + $0 }]
            + entries.map { entry in
                let whistle: Whistle = entry.record.whistle
                var cells: [String: String] = whistle.details.texts
                cells[Cell.answer] = whistle.answer?.title
                if whistle.visibility == .channel { cells[Cell.visibility] = nil }
                let details: [String?] = [entry.file] + Cell.details.map { cells[$0] }
                let facts: [String?] = [
                    whistle.id.rawValue, whistle.createdAt.isoText, whistle.answer?.artist,
                    whistle.audio?.seconds.text(decimals: 3),
                    whistle.origin?.path ?? whistle.origin?.fileName, entry.record.sha256, whistle.envelope,
                ]
                return
                    (details + fields.map { whistle.fields[whistle.details.spelling(ofField: $0)] } + facts
                    + clashes.map { whistle.fields[$0] }).map { $0 ?? "" }
            }
    }

    private func commentRows(_ entries: [ExportEntry]) -> [[String]] {
        let rows: [[String?]] = entries.flatMap { entry in
            (entry.record.comments ?? []).map {
                [
                    entry.file, $0.whistle?.rawValue, $0.id.rawValue, $0.author, $0.text, $0.clip?.whistle.rawValue,
                    $0.createdAt.isoText,
                ]
            }
        }
        return [["file", "whistle", "id", "author", "text", "clip", "added"]] + rows.map { $0.map { $0 ?? "" } }
    }

    private func suggestionRows(_ entries: [ExportEntry]) -> [[String]] {
        let headings: [String] = [
            "file", "whistle", "id", "title", "artist", "state", "author", "automatic", "note", "link", "votes",
            "backers", "added",
        ]
        return [headings]
            + entries.flatMap { entry in
                entry.record.suggestions.map { guess in
                    let backers: [String] = guess.backers.map {
                        [$0.name, $0.note, $0.link].compactMap { $0 }.joined(separator: ": ")
                    }
                    let cells: [String?] = [
                        entry.file, guess.whistle.rawValue, guess.id.rawValue, guess.title, guess.artist,
                        guess.state.rawValue,
                        guess.author, String(guess.automatic), guess.note, guess.link, String(guess.votes),
                        backers.joined(separator: "\n"), guess.createdAt.isoText,
                    ]
                    return cells.map { $0 ?? "" }
                }
            }
    }
}
