import WhistleSystem

/// Records in a SQL database. A closure is a transaction: returning commits and throwing rolls back.
package protocol Database: Sendable {
    /// What messages call it.
    var name: String { get }

    /// Whether a write keeps all others out while it runs, and does not merely behave as if it had.
    var writesOneAtATime: Bool { get }

    /// Runs `body` on one consistent snapshot.
    func read<Result>(_ body: (any Transaction) throws -> Result) throws -> Result
    /// Runs `body` as if nobody else were writing, and returns once its changes are durable.
    /// `body` may be run again, so whatever else it does must be safe to repeat.
    func write<Result>(_ body: (any Transaction) throws -> Result) throws -> Result
    /// What is wrong with the database's own structure, a sentence each.
    func findDamage() throws -> [String]

    /// Writes one consistent snapshot to a new SQLite file, while others go on writing.
    func copy(to path: LocalPath, layout: RowCopy) throws

    /// Frees the room that deleted rows took, so that no page keeps a part of them.
    func rewrite() throws

    /// Empties any log of its own. Returns false if others were using it for all of that time.
    @discardableResult func settle(within seconds: Double) throws -> Bool

    /// Changes with every commit, from any process, and costs next to nothing to read. Nil where there is no such thing.
    var version: DatabaseVersion? { get }

    /// Changes soon after any commit that took its turn, and costs no query. Nil when the database must be asked.
    var changeHint: DatabaseVersion? { get }
}

/// A database server looks after its own files.
extension Database {
    package func rewrite() throws {}
    package func settle(within seconds: Double) throws -> Bool { true }
}

package struct DatabaseVersion: Equatable, Sendable {
    let words: SIMD4<UInt64>

    init(words: SIMD4<UInt64>) { self.words = words }
    package init(count: Int) { words = SIMD4(repeating: UInt64(count)) }
}

package protocol Transaction: AnyObject {
    /// Stops early, though never before the second row, once the rows hold more than `mostBytes` of text.
    func rows(_ sql: SQL, mostBytes: Int) throws -> (rows: [Row], isCut: Bool)
    /// Returns how many rows changed.
    @discardableResult func execute(_ sql: SQL) throws -> Int

    /// Replaces the words under which `key` is found in a text index. With none, the key is removed.
    func setWords(_ words: [String], for key: Int, in index: TextIndex) throws
    /// A text index may keep deleted words until this is done.
    func dropDeletedWords(from index: TextIndex) throws

    /// Keeps all other writers waiting until this transaction ends. It must come first in it.
    func excludeOtherWriters() throws

    /// A query for the keys that have, for every group, a word starting with one of the group's prefixes.
    func keys(in index: TextIndex, matching groups: [[String]]) -> SQL

    /// From here on, numbers are given out in the order of their commits. Watchers are woken by this one.
    func takeTurnToCommit() throws

    /// Fails any statement of this transaction that runs for longer.
    func limitStatements(toSeconds seconds: Double)

    // For copying a whole database. A table's name comes from the schema.
    func deferForeignKeys() throws
    /// The highest `seq` that the table has ever given out, where that is kept.
    func lastNumber(in table: String) throws -> Int
    func setLastNumber(_ number: Int, in table: String) throws
    func finishLoading(_ tables: [String]) throws
}

extension Transaction {
    /// A database server's connection has a deadline of its own.
    package func limitStatements(toSeconds seconds: Double) {}

    package func rows(_ sql: SQL) throws -> [Row] { try rows(sql, mostBytes: .max).rows }

    /// The first column of the first row.
    package func value<Value: SQLConvertible>(_ sql: SQL) throws -> Value? {
        guard let row: Row = try rows(sql).first else { return nil }
        return try row.first() as Value?
    }

    /// The first column of every row.
    package func values<Value: SQLConvertible>(_ sql: SQL) throws -> [Value] {
        try rows(sql).map { try $0.first() }
    }

    package func count(_ sql: SQL) throws -> Int { try value(sql) ?? 0 }

    package func exists(_ sql: SQL) throws -> Bool { try !rows("\(sql) LIMIT 1").isEmpty }

    /// Inserts one row, and returns the number that the database gave it in its `seq` column.
    package func insertNumbered(into table: SQL, _ columns: SQL.Columns) throws -> Int {
        try count("\(SQL.insert(into: table, columns)) RETURNING seq")
    }
}
