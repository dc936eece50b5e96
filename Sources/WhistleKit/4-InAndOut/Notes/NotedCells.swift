import FoundationEssentials

/// What a sheet last said of each whistle.
struct NotedCells {
    let context: Context

    /// A date that is read again in another time zone has the same clock, or if it named its zone, the same moment.
    static func isSame(_ name: String, _ text: String, as other: String) -> Bool {
        guard name == Cell.date, !text.isEmpty, !other.isEmpty else { return text == other }
        return text.prefix(23) == other.prefix(23) || Date(yearFirst: text) == Date(yearFirst: other)
    }

    func cells(of whistle: Int) throws -> [String: String] {
        let stored: StoredJSON<[String: String]>? = try context.transaction.value(
            "SELECT noted_cells FROM whistle WHERE seq = \(whistle)")
        return stored?.value ?? [:]
    }

    func remember(_ cells: [String: String], for whistle: Int) throws {
        let filled: [String: String] = cells.filter { !$0.value.isEmpty }
        guard try filled != self.cells(of: whistle) else { return }
        try context.limits.checkPage(filled.count, of: "A row of notes")
        try context.transaction.execute("UPDATE whistle SET noted_cells = \(StoredJSON(filled)) WHERE seq = \(whistle)")
    }

    /// Makes all of a row's changes, as a step of this occasion's edit. With a nil answer, the whistle's stays.
    @discardableResult
    func save(
        _ details: WhistleDetails, cells: [String: String], answer: String?, insteadOf old: String?,
        on whistle: StoredWhistle
    ) throws -> Whistle {
        let last: [String: String] = try self.cells(of: whistle.seq)
        var effects = EditLog.Effects()
        for name in Set(last.keys).union(cells.keys) where last[name] != cells[name]?.nonEmpty {
            effects.cells = effects.cells ?? [:]
            effects.cells?[name] = .init(before: last[name] ?? "", after: cells[name] ?? "")
        }
        try remember(cells, for: whistle.seq)
        let before: String = whistle.record.answer?.title ?? ""
        if let answer, answer != before {
            try self.answer(whistle, answer, insteadOf: old, isOffered: details.visibility == .public)
            let after: String = try context.whistles.requireVisible(whistle.record.id).record.answer?.title ?? ""
            effects.answer = .init(before: before, after: after)
        }
        return try context.edits.save(details, on: whistle, effects: effects)
    }

    /// The sheet's earlier answer is withdrawn, so that a corrected spelling leaves no guess behind.
    /// Offering an answer round costs a search, which thousands of private memos should not each wait for.
    func answer(_ whistle: StoredWhistle, _ title: String, insteadOf old: String?, isOffered: Bool) throws {
        func guess(_ title: String?) throws -> StoredSuggestion? {
            guard let song: SongName = try title.map({ try context.tunes.name($0, by: nil) }) else { return nil }
            let namesakes: [SuggestionTable.Namesake] = try context.suggestions.namesakes(of: song, on: whistle.seq)
            return try SuggestionTable.twin(of: song, among: namesakes).map {
                try context.suggestions.requireVisible($0.id)
            }
        }
        if let earlier: Suggestion = try guess(old)?.record {
            if earlier.state == .accepted { _ = try ReopenWhistle(whistle.record.id).run(in: context) }
            // With more to it than a title, it was someone's own work.
            if earlier.yours, earlier.artist == nil, earlier.note == nil, earlier.link == nil {
                _ = try Withdraw(from: earlier.id).run(in: context)
            }
        }
        if title.isEmpty { return }
        let answer: Suggestion =
            try guess(title)?.record ?? AddSuggestion(to: whistle.record.id, title: title).run(in: context)
        let current: StoredWhistle = try context.whistles.requireVisible(whistle.record.id)
        _ = try context.accept(answer.id, on: current, isOffered: isOffered)
    }
}

extension NotedCells {
    /// For a migration: those that a sheet filled, or that an imported whistle began with.
    static func hideImportedFields(of whistle: Int, in transaction: any Transaction) throws {
        let find: SQL = """
            SELECT w.*, NULL AS channel_name, (SELECT details FROM revision WHERE whistle = w.seq AND number = 1) AS first
            FROM whistle w WHERE seq = \(whistle)
            """
        for row in try transaction.rows(find) {
            var details = try WhistleDetails(row)
            let first: WhistleDetails = try (row["first"] as StoredJSON<WhistleDetails>?)?.value ?? details
            let cells: [String: String] = try (row["noted_cells"] as StoredJSON<[String: String]>?)?.value ?? [:]
            let imported: [String] = try row["import_path"] as String? == nil ? [] : Array(first.fields.keys)
            for name in imported + cells.keys.compactMap(Cell.field).map(details.spelling) {
                details[field: name]?.isPrivate = true
            }
            try transaction.execute(.update("whistle", set: details.columns, where: "seq = \(whistle)"))
        }
    }
}
