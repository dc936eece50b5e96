/// The row of headings, and the separator that makes it one.
struct SheetHeader {
    let separator: Unicode.Scalar
    let index: Int
    let headings: [String]
    private let sheet: NotesSheet

    private static let mostRowsAbove: Int = 100

    private init(separator: Unicode.Scalar, index: Int, headings: [String], sheet: NotesSheet) {
        self.separator = separator
        self.index = index
        self.sheet = sheet
        self.headings = headings.map { DelimitedText.unguarded($0.trimmed).composed }
    }

    /// The separator is whichever gives the best headings, so that no count of commas in the text can mislead.
    init(findingIn text: [Unicode.Scalar], of sheet: NotesSheet) throws {
        func best(splitting separators: [Unicode.Scalar]) -> SheetHeader? {
            separators.flatMap { separator in
                DelimitedText(text, separator: separator, mostRows: SheetHeader.mostRowsAbove).rows.enumerated().map {
                    SheetHeader(separator: separator, index: $0, headings: $1, sheet: sheet)
                }
            }.filter { $0.fileColumn != nil }.max { $0.rank < $1.rank }
        }
        let others: Set<Unicode.Scalar> = Set(text.prefix(4000).filter { !$0.isPartOfWord }).subtracting([
            "\"", "\n", "\r",
        ])
        let found: SheetHeader? =
            best(splitting: [",", ";", "\t", "|"])
            ?? best(splitting: Array(others.sorted().prefix(40))).flatMap {
                $0.rank.known > 1 || $0.index == 0 ? $0 : nil
            }
        guard let found else {
            throw Problem(
                .invalidInput,
                "'\(sheet.path)' has no column headed \(Spelling.list(Array(Cell.fileHeadings.prefix(3)))).",
                hint: "Add one, or say which names the recordings, as in --column 'Recording=file'.")
        }
        self = found
    }

    /// Each column's cell name; nil for one that is passed over.
    func meanings() throws -> [String?] {
        for (left, right) in sheet.columns where !hasHeading(left) && !hasHeading(right) {
            let names: [String] = headings.filter { !$0.isEmpty }
            throw sheet.fault(
                inRow: index + 1, "No column is headed '\(left)'.",
                advice: Spelling.hint(
                    for: left, among: names, otherwise: "There are \(Spelling.list(names, joinedBy: "and"))."))
        }
        let file: Int? = fileColumn
        let chosen: [String?] = headings.map(mapping)
        let taken: Set<String> = Set(chosen.compactMap { $0?.comparisonKey })
        let meanings: [String?] = headings.enumerated().map { column, heading in
            if column == file { return Cell.file }
            let name: String = (chosen[column] ?? heading).asHeading
            if chosen[column] == "" || name.hasPrefix(Cell.readOnlyPrefix) { return nil }
            // A column that was mapped to a detail takes it from one that merely has its name.
            let isTaken: Bool = chosen[column] == nil && taken.contains(name.comparisonKey)
            if Cell.details.contains(name.comparisonKey), !isTaken { return name.comparisonKey }
            return Cell.fieldPrefix + ((Cell.field(in: name) ?? name).nonEmpty ?? "column \(column + 1)")
        }
        var seen: [String: Int] = [:]
        for case (let column, let name?) in meanings.enumerated() {
            guard let first: Int = seen.updateValue(column, forKey: name) else { continue }
            throw sheet.fault(
                inRow: index + 1, "Columns \(first + 1) and \(column + 1) are both '\(Cell.field(in: name) ?? name)'.",
                advice: "Rename one.")
        }
        return meanings
    }

    var fileColumn: Int? {
        headings.firstIndex { mapping($0).map { Cell.fileHeadings.contains($0.comparisonKey) } ?? false }
            ?? Cell.fileHeadings.lazy.compactMap { name in
                headings.firstIndex { $0.utf8.count < 20 && $0.comparisonKey == name && mapping($0) == nil }
            }.first
    }

    private var rank: (isPlain: Int, known: Int, filled: Int) {
        // "File,memos.xlsx,Date,2024" is a title.
        let hasValues: Bool = headings.contains {
            $0.first?.isNumber == true || ["xlsx", "xls", "ods", "csv"].contains(LocalPath($0).fileExtension)
        }
        let known: Int = headings.count {
            (Cell.details + Cell.fileHeadings).contains((mapping($0) ?? $0).comparisonKey)
        }
        return (hasValues ? 0 : 1, known, headings.count { !$0.isEmpty })
    }

    private func hasHeading(_ name: String) -> Bool {
        !name.isEmpty && headings.contains { $0.comparisonKey == name.comparisonKey }
    }

    /// A mapping that is written the wrong way round is understood, when only that way names a heading.
    private func mapping(_ heading: String) -> String? {
        guard !sheet.columns.isEmpty, !heading.isEmpty, case let key = heading.comparisonKey else { return nil }
        return sheet.columns.first { $0.key.comparisonKey == key }?.value
            ?? sheet.columns.first {
                $0.value.comparisonKey == key && (Cell.details + Cell.fileHeadings).contains($0.key.comparisonKey)
                    && !hasHeading($0.key)
            }?.key
    }
}
