/// An order, and paging through it by the last row's key, which stays right while others add and delete rows.
struct Keyset {
    /// Tells this order's cursors from another's. The keys of "name" and "title" are text, and the rest integers.
    let name: String
    /// Never null.
    let key: SQL
    /// A unique integer that settles ties.
    let tiebreak: SQL
    let isDescending: Bool
    /// Kinds of row that each have their own key and index, and are merged. With none, every row goes by `key`.
    var kinds: [(condition: SQL, key: SQL)] = []

    static func newestFirst(by number: SQL) -> Keyset {
        Keyset(name: "newest", key: number, tiebreak: number, isDescending: true)
    }

    /// Runs `SELECT columns FROM source` under the conditions, for one page.
    /// `extraBytes` is the text that an item holds beyond its row's.
    func page<Asked: PagedRequest>(
        for request: Asked, columns: SQL, from source: SQL, where conditions: [SQL], in context: Context,
        extraBytes: (Asked.Item) -> Int = { _ in 0 }, item: (Row) throws -> Asked.Item?
    ) throws -> Page<Asked.Item> {
        let size: Int = try context.limits.pageSize(asked: request.limit, usually: 50)
        let direction: SQL = isDescending ? "DESC" : "ASC"
        let order: SQL = "ORDER BY sort_key \(direction), sort_tiebreak \(direction) LIMIT \(size + 1)"
        func select(by key: SQL, where more: [SQL]) throws -> SQL {
            let conditions: [SQL] =
                try conditions + more + (request.after.map { [try beyond(cursor: $0, key: key)] } ?? [])
            return
                """
                SELECT \(columns), \(key) AS sort_key, \(tiebreak) AS sort_tiebreak FROM \(source) \
                WHERE \(conditions.joined(" AND ")) \(order)
                """
        }
        let parts: [SQL] = try kinds.map { "SELECT * FROM (\(try select(by: $0.key, where: [$0.condition]))) kind" }
        let query: SQL = kinds.isEmpty ? try select(by: key, where: []) : "\(parts.joined(" UNION ALL ")) \(order)"
        let (rows, isCut): ([Row], Bool) = try context.transaction.rows(query, mostBytes: context.pageBytes)
        // The last row is only there to show that there are more.
        let most: Int = isCut ? rows.count - 1 : min(size, rows.count)
        var items: [Asked.Item] = []
        var bytesLeft: Int = context.pageBytes
        var count: Int = 0
        while count < most, bytesLeft > 0 {
            if let next: Asked.Item = try item(rows[count]) {
                items.append(next)
                bytesLeft -= rows[count].textBytes + extraBytes(next)
            }
            count += 1
        }
        return Page(items: items, next: rows.count > count ? try cursor(at: rows[count - 1]) : nil)
    }

    private var label: String { name + (isDescending ? "-down" : "-up") }

    /// "ORDER.TIEBREAK.KEY", with a text key in hex so that the cursor is safe in a URL.
    private func cursor(at row: Row) throws -> String {
        let key: SQLValue = try row["sort_key"]
        let text: String = String(sqlValue: key).map { "x" + Array($0.utf8).hex } ?? String(Int(sqlValue: key) ?? 0)
        return "\(label).\(try row["sort_tiebreak"] as Int).\(text)"
    }

    private func beyond(cursor: String, key: SQL) throws -> SQL {
        let parts: [Substring] = cursor.split(separator: ".")
        guard parts.count == 3, parts[0] == label, let last: Int = Int(parts[1]),
            let lastKey: SQLValue = readKey(parts[2])
        else {
            throw Problem(
                .invalidInput, "'\(cursor)' is not a place in this list.",
                hint: "Start from the first page, or use the place that the page before gave, in the same order.")
        }
        return "(\(key), \(tiebreak)) \(isDescending ? "<" as SQL : ">") (\(lastKey), \(last))"
    }

    private func readKey(_ text: Substring) -> SQLValue? {
        guard ["name", "title"].contains(name) else { return Int(text).map(SQLValue.integer) }
        guard text.first == "x" else { return nil }
        return [UInt8](hex: text.dropFirst()).flatMap { $0.contains(0) ? nil : $0 }.map {
            .text(String(decoding: $0, as: UTF8.self))
        }
    }
}
