/// A value kept in a column as JSON.
struct StoredJSON<Value: Codable>: SQLConvertible {
    let value: Value
    let sqlValue: SQLValue

    init(_ value: Value) throws {
        self.value = value
        sqlValue = .text(try JSON.text(value))
    }

    init?(sqlValue: SQLValue) {
        guard let text: String = String(sqlValue: sqlValue), let value: Value = try? JSON.decode(from: text) else {
            return nil
        }
        self.value = value
        self.sqlValue = sqlValue
    }
}
