import FoundationEssentials
import WhistleStorage
import WhistleSystem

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

    package init(_ rows: [Row], dryRun: Bool = false) {
        self.rows = rows
        self.dryRun = dryRun
    }
}

extension ApplyNotes: Operation {
    var writes: Bool { dryRun != true }

    func run(in context: Context) throws -> [Outcome] {
        try context.limits.checkPage(rows.count, of: "A list of notes")
        return try rows.map { row in
            let whistle: StoredWhistle = try context.whistles.requireOwned([row.whistle], to: "edit it")[0]
            try whistle.requireUnsealed(to: "take notes from a sheet")
            let notes = NotedCells(context: context)
            let record: Whistle = whistle.record
            let last: [String: String] = try notes.cells(of: whistle.seq)
            func now(_ name: String) -> String {
                name == Cell.answer ? record.answer?.title ?? "" : record.details[cell: name]
            }
            func isCurrent(_ name: String, _ text: String) -> Bool {
                name == Cell.date ? Date(yearFirst: text) == record.recordedAt : text == now(name)
            }
            // Emptying a cell takes back what the sheet said, and not what someone has put in its place.
            let differing: [String: String] = row.cells.filter { !NotedCells.isSame($0, $1, as: last[$0, default: ""]) }
            let wanted: [String: String] = differing.filter {
                !isCurrent($0, $1) && (!$1.isEmpty || isCurrent($0, last[$0, default: ""]))
            }
            let details: WhistleDetails = try record.details.applying(cells: wanted, in: context)
            let changed: [String] = wanted.keys.filter { $0 == Cell.answer || details[cell: $0] != now($0) }.sorted()
            if writes {
                _ = try context.whistles.update(whistle, to: details)
                if let answer: String = wanted[Cell.answer] {
                    try notes.answer(whistle, answer, insteadOf: last[Cell.answer])
                }
                try notes.remember(last.merging(differing) { $1 }, for: whistle.seq)
            }
            // Where no sheet has spoken, an edit is what differs from the first revision.
            let first: WhistleDetails = (try context.whistles.ancestor(of: whistle, revision: 1) ?? record).details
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
    func applying(cells: [String: String], in context: Context) throws -> WhistleDetails {
        if let unknown: String = cells.keys.first(where: { !Cell.details.contains($0) && Cell.field(in: $0) == nil }) {
            throw Problem(
                .invalidInput, "'\(unknown.prefix(60))' is not the name of a cell.",
                hint: "Use \(Spelling.list(Cell.details + [Cell.fieldPrefix + "NAME"])).")
        }
        var changes = WhistleChanges(cells: cells)
        var details: WhistleDetails = self
        changes.fields = changes.fields?.reduce(into: [:]) { $0?[spelling(ofField: $1.key)] = $1.value }
        changes.visibility = cells[Cell.visibility].map { $0.isEmpty ? .private : Visibility(rawValue: $0) }
        if let text: String = cells[Cell.date] {
            details.recordedAt = try text.nonEmpty.map { try Date(checked: .text($0)) }
        }
        return try details.applying(changes, in: context)
    }

    fileprivate subscript(cell name: String) -> String {
        switch name {
        case Cell.title: title ?? ""
        case Cell.comment: comment ?? ""
        case Cell.genre: genre
        case Cell.visibility: visibility.rawValue
        case Cell.date: recordedAt?.isoText ?? ""
        default: Cell.field(in: name).flatMap { fields[spelling(ofField: $0)] } ?? ""
        }
    }

    /// Headings are read in any case, so a sheet's "mood" is a whistle's "Mood".
    func spelling(ofField name: String) -> String {
        fields[name] != nil ? name : fields.keys.filter { Cell.heading($0) == name }.min() ?? name
    }
}
