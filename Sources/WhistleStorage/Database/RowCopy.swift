import WhistleSystem

/// Copies and compares every row of two databases of any kinds. SQLite's schema says what the tables are.
package struct RowCopy: Sendable {
    private struct Table: Sendable {
        let name: String
        let columns: [String]
        let key: [String]
        var isTextIndex: Bool = false

        var isNumbered: Bool { key == ["seq"] }
    }

    /// Parents before their children.
    private var tables: [Table] = []

    /// `skipped` names tables that belong to one copy, and do not travel.
    package init(migrations: [Migration], skipping skipped: Set<String>) throws {
        try SQLiteDatabase(nil, migrations: migrations).read { schema in
            var seen: Set<String> = skipped.union(["migration"])
            func add(_ name: String) throws {
                guard seen.insert(name).inserted else { return }
                for parent: String in try schema.values("SELECT \"table\" FROM pragma_foreign_key_list(\(name))") {
                    try add(parent)
                }
                let columns: SQL = "SELECT name FROM pragma_table_info(\(name))"
                tables.append(
                    try Table(
                        name: name, columns: schema.values(columns),
                        key: schema.values("\(columns) WHERE pk > 0 ORDER BY pk")))
            }
            for name: String in try schema.values(
                "SELECT name FROM pragma_table_list WHERE type = 'table' AND strict ORDER BY name")
            { try add(name) }
            for name: String in try schema.values(
                "SELECT name FROM pragma_table_list WHERE type = 'virtual' ORDER BY name") where !skipped.contains(name)
            {
                tables.append(Table(name: name, columns: ["rowid", "words"], key: ["rowid"], isTextIndex: true))
            }
        }
    }

    /// Replaces what the target holds. Numbers that were used and deleted stay used.
    package func copy(from source: any Transaction, to target: any Transaction) throws {
        try target.deferForeignKeys()
        for table in tables.reversed() { try target.execute("DELETE FROM \(names([table.name]))") }
        for table in tables {
            var highest: Int = 0
            try scan(table, in: source) { rows in
                let tuples: [SQL] = rows.map { "(\($0.map { "\($0)" }.joined(", ")))" }
                try target.execute(
                    "INSERT INTO \(names([table.name])) (\(names(table.columns))) VALUES \(tuples.joined(", "))")
                highest = rows.last.flatMap { Int(sqlValue: $0[0]) } ?? 0
            }
            if table.isNumbered {
                try target.setLastNumber(max(highest, source.lastNumber(in: table.name)), in: table.name)
            }
        }
        try target.finishLoading(tables.map(\.name))
    }

    /// The count and the hash of each table's rows.
    package func fingerprints(of source: any Transaction) throws -> [String: (rows: Int, hash: String)] {
        try tables.reduce(into: [:]) { prints, table in
            let digest = try Digest()
            var count: Int = 0
            try scan(table, in: source) { rows in
                count += rows.count
                var bytes: [UInt8] = []
                for value in rows.joined() {
                    switch value {
                    case .null: bytes.append(0)
                    case .integer(let number): bytes += "i\(number) ".utf8
                    case .text(let text): bytes += "t\(text.utf8.count) \(text)".utf8
                    case .bytes(let raw): bytes += "b\(raw.count) ".utf8 + raw
                    }
                }
                try bytes.withUnsafeBytes(digest.add)
            }
            prints[table.name] = (count, try digest.finish())
        }
    }

    /// In the order of the key, a few hundred rows at a time.
    private func scan(_ table: Table, in source: any Transaction, visit: ([[SQLValue]]) throws -> Void) throws {
        let key: SQL = names(table.key)
        let places: [Int] = table.key.compactMap(table.columns.firstIndex)
        var rest: SQL = ""
        while true {
            let query: SQL =
                "SELECT \(names(table.columns)) FROM \(names([table.name])) \(rest) ORDER BY \(key) LIMIT 500"
            let rows: [[SQLValue]] = try source.rows(query, mostBytes: 20_000_000).rows.map(\.values)
            guard let last: [SQLValue] = rows.last else { return }
            try visit(
                !table.isTextIndex
                    ? rows
                    : rows.map {
                        [
                            $0[0],
                            .text(
                                TextIndex.text(
                                    of: (String(sqlValue: $0[1]) ?? "").utf8.split(separator: 0x20).map {
                                        String(Substring($0))
                                    })),
                        ]
                    })
            rest = "WHERE (\(key)) > (\(places.map { "\(last[$0])" }.joined(", ")))"
        }
    }

    private func names(_ names: [String]) -> SQL { SQL(fromSchema: names.joined(separator: ", ")) }
}
