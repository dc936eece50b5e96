/// Rows of cells with a separator between them, as spreadsheets save them.
package struct DelimitedText {
    package private(set) var rows: [[String]] = []
    /// The index of the row in which a quote opens and never closes.
    package private(set) var unclosedRow: Int?
    /// Whether it stopped at one of the limits.
    package private(set) var isTooLarge: Bool = false

    /// The first two are a spreadsheet's own.
    package static let mostColumns: Int = 16_384
    package static let mostRows: Int = 1_048_576
    package static let mostCells: Int = 30_000_000

    package init(_ text: [Unicode.Scalar], separator: Unicode.Scalar, mostRows: Int = .max) {
        var place: Int = 0
        var row: [String] = []
        var cells: Int = 0
        func endsCell(_ index: Int) -> Bool {
            index == text.count || text[index] == separator || text[index] == "\n" || text[index] == "\r"
        }
        func pastSpaces(_ index: Int) -> Int {
            text[index...].firstIndex { $0 != " " || separator == " " } ?? text.count
        }
        while place < text.count || !row.isEmpty, rows.count < mostRows {
            cells += 1
            isTooLarge =
                row.count == DelimitedText.mostColumns || rows.count == DelimitedText.mostRows
                || cells > DelimitedText.mostCells
            if isTooLarge { return }
            var cell: String?
            if case let opening = pastSpaces(place), opening < text.count, text[opening] == "\"" {
                let (quoted, end): (String, Int?) = DelimitedText.quoted(in: text, from: opening + 1)
                if let end, endsCell(pastSpaces(end)) {
                    cell = quoted
                    place = pastSpaces(end)
                } else if end == nil || quoted.unicodeScalars.contains("\n") {
                    unclosedRow = unclosedRow ?? rows.count
                }
            }
            // Also for `"Hey" Jude`, whose quotes were typed and belong to the text.
            let start: Int = place
            while cell == nil, !endsCell(place) { place += 1 }
            row.append(cell ?? String(String.UnicodeScalarView(text[start..<place])))
            if place == text.count || text[place] != separator {
                rows.append(row)
                row = []
            }
            place = min(text.count, place + (text[place...].starts(with: ["\r", "\n"]) ? 2 : 1))
        }
    }

    /// A quoted cell's text, with plain line ends, and the index after its closing quote.
    private static func quoted(in text: [Unicode.Scalar], from start: Int) -> (String, end: Int?) {
        var cell: String.UnicodeScalarView = .init()
        var place: Int = start
        while place < text.count {
            let isPair: Bool = text[place...].starts(with: ["\"", "\""]) || text[place...].starts(with: ["\r", "\n"])
            if text[place] == "\"", !isPair { return (String(cell), place + 1) }
            cell.append(text[place] == "\r" ? "\n" : text[place])
            place += isPair ? 2 : 1
        }
        return (String(cell), nil)
    }

    /// CSV in which no cell can run as a formula. Excel needs the byte-order mark to read it as UTF-8.
    package static func csv(_ rows: [[String]]) -> String {
        // Every cell is quoted, so that a spreadsheet set to another separator cannot split a formula out of one.
        func cell(_ text: String) -> String {
            let safe: String = needsGuard(text.unicodeScalars.drop { $0 == "'" }) ? "'" + text : text
            return "\"" + safe.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined() + "\""
        }
        return "\u{FEFF}" + rows.map { $0.map(cell).joined(separator: ",") + "\r\n" }.joined()
    }

    /// A cell without what was put round it to keep it text: `'=1` or `="007"`.
    package static func unguarded(_ cell: String) -> String {
        if cell.count > 2, cell.hasPrefix("=\""), cell.hasSuffix("\"") { return String(cell.dropFirst(2).dropLast()) }
        let isGuarded: Bool = cell.unicodeScalars.first == "'" && needsGuard(cell.unicodeScalars.drop { $0 == "'" })
        return isGuarded ? String(cell.unicodeScalars.dropFirst()) : cell
    }

    private static func needsGuard(_ text: Substring.UnicodeScalarView) -> Bool {
        text.first { !$0.properties.isWhitespace }.map("=+-@＝＋－＠".unicodeScalars.contains) ?? false
    }
}
