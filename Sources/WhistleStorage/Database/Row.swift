import FoundationEssentials
import WhistleSystem

@usableFromInline
package enum SQLValue: Hashable, Sendable {
    case null
    case integer(Int)
    case text(String)
    case bytes([UInt8])
}

/// A type that a column can hold.
@usableFromInline
package protocol SQLConvertible {
    var sqlValue: SQLValue { get }
    init?(sqlValue: SQLValue)
}

/// The names of a result's columns.
package struct ColumnNames: Sendable {
    let names: [String]
    /// A page looks up a thousand columns, and Swift's own hashing was a tenth of its time.
    private let hashes: [UInt64]

    package init(_ names: [String]) {
        self.names = names
        hashes = names.map { ColumnNames.hash($0.utf8) }
    }

    func index(of name: StaticString) -> Int? { hashes.firstIndex(of: name.withUTF8Buffer(ColumnNames.hash)) }

    /// FNV-1a. The names are the program's own, so nobody can choose two that collide.
    private static func hash(_ bytes: some Sequence<UInt8>) -> UInt64 {
        bytes.reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
    }
}

/// One row of a result.
@usableFromInline
package struct Row: Sendable {
    let columns: ColumnNames
    let values: [SQLValue]

    package init(columns: ColumnNames, values: [SQLValue]) {
        self.columns = columns
        self.values = values
    }

    package var textBytes: Int {
        values.reduce(0) { sum, value in if case .text(let text) = value { sum + text.utf8.count } else { sum } }
    }

    @inlinable
    package subscript<Value: SQLConvertible>(column: StaticString) -> Value {
        get throws {
            guard let stored: SQLValue = stored(in: column), let value: Value = Value(sqlValue: stored) else {
                throw unexpected(in: column.description)
            }
            return value
        }
    }

    func first<Value: SQLConvertible>() throws -> Value {
        guard let value: Value = Value(sqlValue: values[0]) else { throw unexpected(in: columns.names[0]) }
        return value
    }

    @usableFromInline
    func stored(in column: StaticString) -> SQLValue? { columns.index(of: column).map { values[$0] } }

    @usableFromInline
    func unexpected(in column: String) -> Problem {
        Problem(
            .damaged, "The library's database holds an unexpected value in '\(column)'.",
            advice: "Run \(command: "whistle check"), and \(command: "whistle restore") a backup if it finds damage.")
    }
}

extension SQLValue: SQLConvertible {
    @inlinable package var sqlValue: SQLValue { self }
    @inlinable package init(sqlValue: SQLValue) { self = sqlValue }
}

extension Int: SQLConvertible {
    @inlinable package var sqlValue: SQLValue { .integer(self) }
    @inlinable package init?(sqlValue: SQLValue) {
        guard case .integer(let value) = sqlValue else { return nil }
        self = value
    }
}

extension String: SQLConvertible {
    @inlinable package var sqlValue: SQLValue { .text(self) }
    @inlinable package init?(sqlValue: SQLValue) {
        guard case .text(let value) = sqlValue else { return nil }
        self = value
    }
}

extension [UInt8]: SQLConvertible {
    @inlinable package var sqlValue: SQLValue { .bytes(self) }
    @inlinable package init?(sqlValue: SQLValue) {
        guard case .bytes(let value) = sqlValue else { return nil }
        self = value
    }
}

extension Bool: SQLConvertible {
    @inlinable package var sqlValue: SQLValue { .integer(self ? 1 : 0) }
    @inlinable package init?(sqlValue: SQLValue) {
        guard let value: Int = Int(sqlValue: sqlValue) else { return nil }
        self = value != 0
    }
}

extension Date: SQLConvertible {
    @usableFromInline package var sqlValue: SQLValue { .integer(milliseconds) }
    @usableFromInline package init?(sqlValue: SQLValue) {
        guard let value: Int = Int(sqlValue: sqlValue) else { return nil }
        self.init(milliseconds: value)
    }
}

extension Optional: SQLConvertible where Wrapped: SQLConvertible {
    @inlinable package var sqlValue: SQLValue { self?.sqlValue ?? .null }
    @inlinable package init?(sqlValue: SQLValue) {
        if sqlValue == .null {
            self = .none
        } else {
            guard let value: Wrapped = Wrapped(sqlValue: sqlValue) else { return nil }
            self = .some(value)
        }
    }
}

extension SQLConvertible where Self: RawRepresentable, RawValue == String {
    @inlinable package var sqlValue: SQLValue { .text(rawValue) }
    @inlinable package init?(sqlValue: SQLValue) {
        guard let text: String = String(sqlValue: sqlValue) else { return nil }
        self.init(rawValue: text)
    }
}
