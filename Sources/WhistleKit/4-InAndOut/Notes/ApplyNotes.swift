import FoundationEssentials

/// Applies rows of a notes sheet to the caller's whistles. Each remembers its last row, and only the cells that differ
/// from that are applied, so that edits made since then survive.
package struct ApplyNotes: Request {
    package struct Row: Codable, Hashable, Sendable {
        package let whistle: Whistle.ID
        /// Under `title`, `genre`, `comment`, `date`, `visibility`, `answer` or `fields.NAME`.
        package let cells: [String: String]

        package init(_ whistle: Whistle.ID, cells: [String: String]) {
            self.whistle = whistle
            self.cells = cells
        }
    }

    package struct Outcome: Codable, Hashable, Sendable {
        /// The cells that changed the whistle.
        package let changed: [String]
        /// Those of them that replaced an edit.
        package let replacedEdits: [String]
    }

    /// In the order of the rows.
    package typealias Response = [Outcome]

    package let rows: [Row]
    /// Says what would change, and saves nothing.
    package var dryRun: Bool?
    /// Requests that share one are undone together, with the import that has it too.
    package var occasion: String?
    /// The folder that is being imported.
    package var source: String?

    package init(_ rows: [Row], dryRun: Bool = false) {
        self.rows = rows
        self.dryRun = dryRun
    }
}

extension ApplyNotes: Operation {
    var writes: Bool { dryRun != true }

    func run(in context: Context) throws -> [Outcome] {
        try context.limits.checkPage(rows.count, of: "A list of notes")
        if let occasion: String = try context.limits.title(occasion, called: "occasion") { context.occasion = occasion }
        let outcomes: [Outcome] = try apply(in: context)
        if writes, outcomes.contains(where: { !$0.changed.isEmpty }),
            let source: String = try context.limits.text(source, called: "source")
        {
            try context.imports.begin(from: source)
        }
        return outcomes
    }

    private func apply(in context: Context) throws -> [Outcome] {
        try rows.map { row in
            let whistle: StoredWhistle = try context.whistles.requireOwned([row.whistle], to: "edit it")[0]
            try whistle.requireUnsealed(to: "take notes from a sheet")
            let notes = NotedCells(context: context)
            let record: Whistle = whistle.record
            let last: [String: String] = try notes.cells(of: whistle.seq)
            func now(_ name: String) -> String {
                name == Cell.answer ? record.answer?.title ?? "" : whistle.details[cell: name]
            }
            func isCurrent(_ name: String, _ text: String) -> Bool {
                name == Cell.date ? Date(yearFirst: text) == record.recordedAt : text == now(name)
            }
            // Emptying a cell takes back what the sheet said, and not what someone has put in its place.
            let differing: [String: String] = row.cells.filter { !NotedCells.isSame($0, $1, as: last[$0, default: ""]) }
            let wanted: [String: String] = differing.filter {
                !isCurrent($0, $1) && (!$1.isEmpty || isCurrent($0, last[$0, default: ""]))
            }
            let details: WhistleDetails = try whistle.details.applying(cells: wanted, after: last, in: context)
            let changed: [String] = wanted.keys.filter { $0 == Cell.answer || details[cell: $0] != now($0) }.sorted()
            if writes {
                try notes.save(
                    details, cells: last.merging(differing) { $1 }, answer: wanted[Cell.answer],
                    insteadOf: last[Cell.answer], on: whistle)
            }
            // Where no sheet has spoken, an edit is what differs from the first revision.
            let first: WhistleDetails = try context.whistles.details(of: whistle, atRevision: 1) ?? whistle.details
            return Outcome(
                changed: changed,
                replacedEdits: changed.filter { name in
                    last[name].map { !isCurrent(name, $0) } ?? (!now(name).isEmpty && now(name) != first[cell: name])
                })
        }
    }
}

extension WhistleChanges {
    /// The cells that are text.
    init(cells: [String: String]) {
        var fields: [String: String] = [:]
        for (name, text) in cells { if let field: String = Cell.field(in: name) { fields[field] = text } }
        self.init(title: cells[Cell.title], comment: cells[Cell.comment], genre: cells[Cell.genre], fields: fields)
    }
}

extension WhistleDetails {
    /// A field that a sheet fills is private, unless the sheet has filled it before and the owner has shown it since.
    func applying(cells: [String: String], after last: [String: String] = [:], in context: Context) throws
        -> WhistleDetails
    {
        if let unknown: String = cells.keys.first(where: { !Cell.details.contains($0) && Cell.field(in: $0) == nil }) {
            throw Problem(
                .invalidInput, "'\(unknown.prefix(60))' is not the name of a cell.",
                hint: "Use \(Spelling.list(Cell.details + [Cell.fieldPrefix + "NAME"])).")
        }
        var changes = WhistleChanges(cells: cells)
        changes.fields = changes.fields?.reduce(into: [:]) { $0?[spelling(ofField: $1.key)] = $1.value }
        let newNames: [String] = cells.keys.filter { last[$0] == nil }.compactMap(Cell.field)
        changes.shownFields = Dictionary(uniqueKeysWithValues: newNames.map { ($0, false) })
        changes.visibility = cells[Cell.visibility].map { $0.isEmpty ? .private : Visibility(rawValue: $0) }
        if let text: String = cells[Cell.date] {
            changes.clear = [.recordedAt]
            changes.recordedAt = try text.nonEmpty.map { try Date(checked: .text($0)) }
        }
        return try applying(changes, in: context)
    }

    fileprivate subscript(cell name: String) -> String {
        Cell.field(in: name).map { fields[spelling(ofField: $0)] ?? "" } ?? texts[name] ?? ""
    }
}
