import FoundationEssentials
import WhistleSystem

package enum SQLValue: Hashable, Sendable {
    case null
    case integer(Int)
    case text(String)
    case bytes([UInt8])
}

/// A type that a column can hold.
package protocol SQLConvertible {
    var sqlValue: SQLValue { get }
    init?(sqlValue: SQLValue)
}

/// One row of a result.
package struct Row: Sendable {
    let columns: [String: Int]
    let values: [SQLValue]

    package subscript<Value: SQLConvertible>(column: String) -> Value {
        get throws { try value(at: columns[column] ?? -1) }
    }

    func value<Value: SQLConvertible>(at index: Int) throws -> Value {
        guard values.indices.contains(index), let value: Value = Value(sqlValue: values[index]) else {
            let column: String = columns.first { $0.value == index }?.key ?? "a missing column"
            throw Problem(
                .damaged, "The library's database holds an unexpected value in '\(column)'.",
                hint: "Run `whistle check`, and restore the library from a copy if it finds damage.")
        }
        return value
    }
}

extension SQLValue: SQLConvertible {
    package var sqlValue: SQLValue { self }
    package init(sqlValue: SQLValue) { self = sqlValue }
}

extension Int: SQLConvertible {
    package var sqlValue: SQLValue { .integer(self) }
    package init?(sqlValue: SQLValue) {
        guard case .integer(let value) = sqlValue else { return nil }
        self = value
    }
}

extension String: SQLConvertible {
    package var sqlValue: SQLValue { .text(self) }
    package init?(sqlValue: SQLValue) {
        guard case .text(let value) = sqlValue else { return nil }
        self = value
    }
}

extension [UInt8]: SQLConvertible {
    package var sqlValue: SQLValue { .bytes(self) }
    package init?(sqlValue: SQLValue) {
        guard case .bytes(let value) = sqlValue else { return nil }
        self = value
    }
}

extension Bool: SQLConvertible {
    package var sqlValue: SQLValue { .integer(self ? 1 : 0) }
    package init?(sqlValue: SQLValue) {
        guard let value: Int = Int(sqlValue: sqlValue) else { return nil }
        self = value != 0
    }
}

extension Date: SQLConvertible {
    package var sqlValue: SQLValue { .integer(milliseconds) }
    package init?(sqlValue: SQLValue) {
        guard let value: Int = Int(sqlValue: sqlValue) else { return nil }
        self.init(milliseconds: value)
    }
}

extension Optional: SQLConvertible where Wrapped: SQLConvertible {
    package var sqlValue: SQLValue { self?.sqlValue ?? .null }
    package init?(sqlValue: SQLValue) {
        if sqlValue == .null {
            self = .none
        } else {
            guard let value: Wrapped = Wrapped(sqlValue: sqlValue) else { return nil }
            self = .some(value)
        }
    }
}

extension SQLConvertible where Self: RawRepresentable, RawValue == String {
    package var sqlValue: SQLValue { .text(rawValue) }
    package init?(sqlValue: SQLValue) {
        guard let text: String = String(sqlValue: sqlValue) else { return nil }
        self.init(rawValue: text)
    }
}
