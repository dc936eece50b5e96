import FoundationEssentials

/// One file's row, checked.
struct FileNotes: Sendable {
    let row: Int
    var cells: [String: String]
    var warnings: [String] = []
}

/// Pairs a sheet's rows with files. A cell that cannot be used stops the import before it has stored anything.
struct NotesPlan {
    let sheet: NotesSheet
    let genres: [String]
    let limits: Limits

    /// What people type where they have nothing to say.
    private static let blanks: Set<String> = ["-", "–", "—", "?", "??", "???", "n/a", "#n/a", "unknown"]

    /// Gives the files their notes, and returns the rows that have no file.
    func annotate(_ files: inout [FoundFile]) throws -> [FoundFile] {
        let rows: [SheetRow] = try sheet.rows()
        let matcher = FileMatcher(files)
        var strays: [FoundFile] = []
        var faults: [(row: Int, problem: Problem)] = []
        let dottedOrder: DateOrder? = NotesPlan.order(ofDotted: rows.compactMap { $0.cells[Cell.date] })
        func leave(_ row: SheetRow, _ outcome: ImportedFile.Outcome, _ reason: String) {
            var stray = FoundFile(path: LocalPath(row.file), folder: "", relativePath: "")
            stray.verdict = stray.result(outcome, reason: "Row \(row.number) of the sheet \(reason)")
            stray.verdict?.row = row.number
            strays.append(stray)
        }
        for row in rows {
            let found: [Int] = row.namings.lazy.map(matcher.files).first { !$0.isEmpty } ?? []
            guard found.count == 1, case let index = found[0] else {
                let names: String = Spelling.list(found.prefix(3).map { "'\(files[$0].relativePath)'" })
                if found.isEmpty {
                    leave(row, .skipped, row.file.isEmpty ? "names no file." : "has no such file.")
                } else {
                    leave(row, .failed, "could mean \(names). Give its path.")
                }
                continue
            }
            do {
                let notes: FileNotes = try checked(row, dottedOrder: dottedOrder)
                if let first: FileNotes = files[index].notes, first.cells != notes.cells {
                    leave(row, .failed, "is for the same file as row \(first.row), which was used. Remove one.")
                }
                files[index].notes = files[index].notes ?? notes
            } catch let problem as Problem {
                faults.append((row.number, problem))
            }
        }
        for row in rows {
            guard
                let lost: String = row.swallowed.first(where: {
                    matcher.files(named: $0).contains { files[$0].notes == nil }
                })
            else { continue }
            faults.append(
                (
                    row.number,
                    Problem(
                        .invalidInput, "A quote runs on into the row for '\(lost)'.", hint: "Close it, or remove it.")
                ))
        }
        guard let (row, problem) = faults.first else { return strays }
        let others: [String] =
            faults.dropFirst().prefix(8).map { String($0.row) } + (faults.count > 9 ? ["\(faults.count - 9) more"] : [])
        let more: String =
            others.isEmpty
            ? "" : " See also row\(others.count > 1 ? "s" : "") \(Spelling.list(others, joinedBy: "and"))."
        throw sheet.fault(inRow: row, problem.message, advice: "\(problem.advice)\(more)")
    }

    /// Day first, unless the column shows otherwise. Nil if no one order fits it.
    private static func order(ofDotted column: [String]) -> DateOrder? {
        let readings: [[DateOrder: Date]] = Set(column).filter(TypedDate.isDotted).map { TypedDate.readings(of: $0) }
        return DateOrder.all.first { order in readings.allSatisfy { $0.isEmpty || $0[order] != nil } }
    }

    private func checked(_ row: SheetRow, dottedOrder: DateOrder?) throws -> FileNotes {
        var notes = FileNotes(row: row.number, cells: row.cells)
        for name in [Cell.genre, Cell.date, Cell.visibility, Cell.answer]
        where NotesPlan.blanks.contains(notes.cells[name]?.lowercased() ?? "") {
            notes.cells[name] = ""
        }
        if let typed: String = notes.cells[Cell.date]?.nonEmpty {
            notes.cells[Cell.date] = try date(
                typed, order: sheet.dateOrder ?? (TypedDate.isDotted(typed) ? dottedOrder : nil)
            ).zonedText
        }
        if let typed: String = notes.cells[Cell.visibility]?.nonEmpty {
            try Visibility(rawValue: typed.comparisonKey).require(among: Visibility.all, called: "visibility")
            notes.cells[Cell.visibility] = typed.comparisonKey
        }
        if let typed: String = notes.cells[Cell.genre] { settleGenre(typed, in: &notes) }
        _ = try limits.title(notes.cells[Cell.answer], called: "answer")
        _ = try WhistleDetails(visibility: .private).applyingText(
            of: WhistleChanges(cells: notes.cells), limits: limits)
        return notes
    }

    /// A genre that the library lacks is no reason to stop, and its name is not lost.
    private func settleGenre(_ typed: String, in notes: inout FileNotes) {
        let known: String? = typed.isEmpty ? "" : GenreTable.find(typed, among: genres)
        let genre: String = known ?? GenreTable.nearest(to: typed, among: genres)
        let field: String = Cell.fieldPrefix + Cell.genre
        notes.cells[Cell.genre] = genre
        notes.cells[field] = notes.cells[field]?.nonEmpty ?? (known == nil ? typed : "")
        if known == nil { notes.warnings = ["There is no genre '\(typed)', so it is \(genre), with that as a field."] }
    }

    private func date(_ typed: String, order: DateOrder?) throws -> Date {
        let readings: [DateOrder: Date] = TypedDate.readings(of: typed)
        if let order, !readings.isEmpty {
            try order.require(among: DateOrder.all, called: "order of dates")
            guard let date: Date = readings[order] else {
                throw Problem(
                    .invalidInput, "'\(typed)' is not a date in the order \(order).",
                    hint: "Correct it, or --date-order.")
            }
            return date
        }
        guard let date: Date = readings.values.first else {
            let isSerial: Bool = Double(typed).map { (10_000..<100_000).contains($0) } ?? false
            throw Problem(
                .invalidInput, "'\(typed.prefix(60))' is not a date.",
                hint: isSerial
                    ? "It looks like a count of days: format the column as dates, and save it again."
                    : "Write it as 2026-03-01, or keep the column as a text field with --column date=fields.date.")
        }
        guard readings.values.contains(where: { $0 != date }) else { return date }
        let choices: [String] = DateOrder.all.compactMap { order in
            readings[order].map { "--date-order \(order) for \($0.localText.prefix(10))" }
        }
        throw Problem(
            .invalidInput, "The date '\(typed)' can be read in more than one way.",
            hint: "Add \(Spelling.list(choices)).")
    }
}
