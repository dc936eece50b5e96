import WhistleKit

/// Rows that fit a terminal. Into a pipe they go whole, separated by tabs, with no heading.
struct Table {
    struct Column {
        let title: String
        var alignsRight: Bool = false
        /// How narrow it may be cut; nil when it must stay whole.
        var leastWidth: Int?
        /// On a narrow terminal the highest number is dropped first, and 0 never.
        var dropOrder: Int = 0
    }

    private let columns: [Column]
    /// Settled by the first rows, so that later pages line up.
    private var layout: [(index: Int, width: Int)]?

    init(_ columns: [Column]) { self.columns = columns }

    mutating func print(_ rows: [[Text]], on console: Console) throws {
        if rows.isEmpty { return }
        guard let width: Int = console.terminalWidth else { return try console.print(tabSeparated: rows) }
        let heading: [[Text]] = layout == nil ? [columns.map { "\($0.title, .dim)" }] : []
        let fitted: [(index: Int, width: Int)] = layout ?? fit(heading + rows, in: width)
        layout = fitted
        try console.print(
            (heading + rows).map { row in
                fitted.reduce("" as Text) { line, column in
                    let isFirst: Bool = column.index == fitted.first?.index
                    let isLast: Bool = column.index == fitted.last?.index
                    let alignsRight: Bool = columns[column.index].alignsRight
                    let cell: Text =
                        columns[column.index].leastWidth == nil
                        ? row[column.index] : row[column.index].cut(to: column.width)
                    return
                        "\(line)\(isFirst ? "" : "  ")\(isLast && !alignsRight ? cell : cell.padded(to: column.width, onLeft: alignsRight))"
                }.cut(to: width)
            })
    }

    private func fit(_ rows: [[Text]], in width: Int) -> [(index: Int, width: Int)] {
        var shown: [(index: Int, width: Int)] = columns.indices.map { index in
            (index, rows.map { $0[index].columns }.max() ?? 0)
        }
        func slack(_ column: (index: Int, width: Int)) -> Int {
            max(0, column.width - (columns[column.index].leastWidth ?? .max))
        }
        var excess: Int { shown.reduce(-2) { $0 + $1.width + 2 } - width }

        for order in Set(columns.map(\.dropOrder)).sorted(by: >)
        where order > 0 && excess > shown.map(slack).reduce(0, +) {
            shown.removeAll { columns[$0.index].dropOrder == order }
        }
        while excess > 0, let widest: Int = shown.indices.max(by: { slack(shown[$0]) < slack(shown[$1]) }),
            slack(shown[widest]) > 0
        {
            shown[widest].width -= min(excess, max(1, slack(shown[widest]) / 8))
        }
        return shown
    }
}

extension Console {
    /// Prints the records under `--json`, and otherwise a row for each.
    func show<Record: Encodable>(_ records: [Record], in columns: [Table.Column], row: (Record) -> [Text]) throws {
        var table = Table(columns)
        try printsJSON ? print(json: records) : table.print(records.map(row), on: self)
    }
}
