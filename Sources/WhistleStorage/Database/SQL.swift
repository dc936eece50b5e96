/// A statement or a piece of one. Interpolated values become parameters, so users' text never becomes SQL.
package struct SQL: ExpressibleByStringInterpolation, Sendable {
    package typealias Columns = KeyValuePairs<StaticString, any SQLConvertible>

    /// The text, with `?` for each parameter.
    package private(set) var text: String = ""
    package private(set) var parameters: [SQLValue] = []

    package init(stringLiteral text: StaticString) { self.text = text.description }

    /// For the names of tables and columns, as the schema itself gave them.
    init(fromSchema names: String) { text = names }
    package init(stringInterpolation: StringInterpolation) { self = stringInterpolation.sql }

    package struct StringInterpolation: StringInterpolationProtocol {
        var sql: SQL = ""

        package init(literalCapacity: Int, interpolationCount: Int) {}

        package mutating func appendLiteral(_ text: StaticString) { sql.text += text.description }

        package mutating func appendInterpolation(_ piece: SQL) {
            sql.text += piece.text
            sql.parameters += piece.parameters
        }

        package mutating func appendInterpolation(_ value: some SQLConvertible) {
            sql.text += "?"
            sql.parameters.append(value.sqlValue)
        }

        package mutating func appendInterpolation(_ value: (some SQLConvertible)?) {
            appendInterpolation(value.sqlValue)
        }
    }

    /// A good number of rows for one insert.
    package static let rowsAtOnce: Int = 100

    package static func insert(into table: SQL, _ columns: Columns) -> SQL { insert(into: table, rows: [columns]) }

    /// For a row whose columns come from two places.
    package static func insert(into table: SQL, _ columns: Columns, and more: Columns) -> SQL {
        let all: [Columns.Element] = Array(columns) + more
        let names: [SQL] = all.map { SQL(stringLiteral: $0.key) }
        return
            "INSERT INTO \(table) (\(names.joined(", "))) VALUES (\(all.map { "\($0.value.sqlValue)" }.joined(", ")))"
    }

    /// Every row has the same columns, in the same order.
    package static func insert(into table: SQL, rows: [Columns]) -> SQL {
        let names: [SQL] = rows.first?.map { SQL(stringLiteral: $0.key) } ?? []
        var sql: SQL = "INSERT INTO \(table) (\(names.joined(", "))) VALUES "
        let places: String = "(" + repeatElement("?", count: names.count).joined(separator: ", ") + ")"
        sql.text += repeatElement(places, count: rows.count).joined(separator: ", ")
        for row in rows { for column in row { sql.parameters.append(column.value.sqlValue) } }
        return sql
    }

    package static func update(_ table: SQL, set columns: Columns, and more: Columns = [:], where condition: SQL) -> SQL
    {
        let assignments: [SQL] = (Array(columns) + more).map { "\(SQL(stringLiteral: $0.key)) = \($0.value.sqlValue)" }
        return "UPDATE \(table) SET \(assignments.joined(", ")) WHERE \(condition)"
    }
}

extension [SQL] {
    package func joined(_ separator: SQL) -> SQL {
        var joined: SQL.StringInterpolation = .init(literalCapacity: 0, interpolationCount: count)
        for (index, piece) in enumerated() {
            if index > 0 { joined.appendInterpolation(separator) }
            joined.appendInterpolation(piece)
        }
        return SQL(stringInterpolation: joined)
    }
}
