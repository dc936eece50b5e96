/// A CSV or TSV file with a row of details for each recording.
public struct NotesSheet: Sendable {
    public var path: LocalPath
    /// What each of these headings stands for: `file`, `title`, `genre`, `comment`, `date`, `visibility`, `answer`, a
    /// field's name, or when empty, nothing.
    public var columns: [String: String]
    /// Needed only for dates that could be read two ways.
    public var dateOrder: DateOrder?
    /// Needed only for a sheet that is not UTF-8 and has no byte order mark.
    public var encoding: TextEncoding?

    /// `columns` says what a heading means, and `dateOrder` how to read a date such as 01/02/03.
    public init(_ path: LocalPath, columns: [String: String] = [:], dateOrder: DateOrder? = nil) {
        self.path = path
        self.columns = columns
        self.dateOrder = dateOrder
    }
}

/// A row under the headings.
struct SheetRow {
    /// As a spreadsheet numbers it.
    let number: Int
    let file: String
    /// As they were typed, under the names that `Cell` gives.
    let cells: [String: String]
    /// For each further line of its cells, what would be the file if that line were a row.
    let swallowed: [String]

    /// A sheet may give a file's folder, or its whole path, beside its name. The surest comes first.
    var namings: [String] {
        let places: [String] = cells.filter {
            Cell.field(in: $0.key).map { ["path", "filepath", "folder", "directory"].contains($0.comparisonKey) }
                ?? false
        }
        .values.filter { !$0.isEmpty && !file.isEmpty }.sorted()
        return places.flatMap { ($0.lowercased().hasSuffix(file.lowercased()) ? [$0] : []) + [$0 + "/" + file] } + [
            file
        ]
    }
}

extension NotesSheet {
    func rows() throws -> [SheetRow] {
        try rows(in: File(path).contents(limit: 200_000_000))
    }

    /// Every cell that an import would use, for the fuzzer.
    package func cells(in bytes: [UInt8]) throws -> [String] {
        try rows(in: bytes).flatMap { $0.namings + $0.cells.values }
    }

    private func rows(in bytes: [UInt8]) throws -> [SheetRow] {
        guard !bytes.starts(with: [0x50, 0x4B, 3, 4]), !bytes.starts(with: [0xD0, 0xCF, 0x11, 0xE0]) else {
            throw Problem(
                .invalidInput, "'\(path)' is a workbook, and not text.",
                hint: "In the spreadsheet program, save it as CSV.")
        }
        let contents = DecodedText(bytes, chosen: encoding)
        guard contents.isWhole else {
            throw Problem(
                .invalidInput, "'\(path)' is not \(contents.encoding) text, at line \(contents.firstBadLine).",
                hint: "Save it as CSV UTF-8, or name its encoding: --encoding windows-1252 is usual for Excel in "
                    + "Western Europe and the Americas. Nothing was imported.")
        }
        // A no-break space comes with pasted text, and looks like any other.
        let text: [Unicode.Scalar] = contents.text.unicodeScalars.map { $0 == "\u{A0}" ? " " : $0 }
        let header = try SheetHeader(findingIn: Array(text.prefix(500_000)), of: self)
        let table = DelimitedText(text, separator: header.separator)
        guard !table.isTooLarge, table.rows.count * header.headings.count <= DelimitedText.mostCells else {
            throw Problem(
                .limitExceeded,
                """
                '\(path)' has more than \(DelimitedText.mostColumns) columns, \
                \(DelimitedText.mostRows) rows or \(DelimitedText.mostCells) cells.
                """,
                hint: "Split it, or remove its empty rows and columns. Nothing was imported.")
        }
        if let index: Int = table.unclosedRow, index >= header.index {
            throw fault(inRow: index + 1, "A quote opens and does not close.", advice: "Close it, or remove it.")
        }
        let meanings: [String?] = try header.meanings()
        return try table.rows.enumerated().dropFirst(header.index + 1).compactMap { index, row in
            let row: [String] = row.map { DelimitedText.unguarded($0.trimmed).trimmed.composed }
            // Sheets that were joined, or made for printing, repeat their headings.
            if row.allSatisfy(\.isEmpty) || row.starts(with: header.headings) { return nil }
            if let extra: String = row.dropFirst(meanings.count).first(where: { !$0.isEmpty }) {
                throw fault(
                    inRow: index + 1, "'\(extra.prefix(40))' is beyond the last column.",
                    advice: "Put quotes round a cell that holds the separator, or add a heading.")
            }
            var cells: [String: String] = [:]
            for case (let column, let name?) in meanings.enumerated() {
                cells[name] = column < row.count ? row[column] : ""
            }
            let swallowed: [String] = table.rows[index].flatMap { $0.lines.dropFirst() }.compactMap { line in
                let pieces: [Substring] = line.split(
                    separator: Character(header.separator), omittingEmptySubsequences: false)
                return pieces.count > 1 ? pieces.dropFirst(header.fileColumn ?? 0).first?.trimmed : nil
            }
            return SheetRow(
                number: index + 1, file: cells.removeValue(forKey: Cell.file) ?? "", cells: cells, swallowed: swallowed)
        }
    }

    func fault(inRow row: Int, _ message: String, advice: Advice) -> Problem {
        Problem(.invalidInput, "\(path), row \(row): \(message)", advice: "\(advice) Nothing was imported.")
    }
}
