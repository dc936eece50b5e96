import WhistleStorage
import WhistleSystem

extension PostgresConnection: Transaction {
    func rows(_ sql: SQL, mostBytes: Int) throws -> (rows: [Row], isCut: Bool) {
        var rows: [Row] = []
        var bytes: Int = 0
        var isCut: Bool = false
        try run(sql, rowByRow: mostBytes != .max) { row in
            rows.append(row)
            bytes += row.textBytes
            isCut = bytes > mostBytes && rows.count > 1
            return !isCut
        }
        return (rows, isCut)
    }

    func execute(_ sql: SQL) throws -> Int { try run(sql) }

    func setWords(_ words: [String], for key: Int, in index: TextIndex) throws {
        try run(
            words.isEmpty
                ? "DELETE FROM \(index.table) WHERE rowid = \(key)"
                : """
                INSERT INTO \(index.table) (rowid, words) VALUES (\(key), \(TextIndex.text(of: words)))
                ON CONFLICT (rowid) DO UPDATE SET words = excluded.words
                """)
    }

    /// A cast takes the words as they are, with none of PostgreSQL's own splitting or stemming.
    func keys(in index: TextIndex, matching groups: [[String]]) -> SQL {
        let query: String = groups.map { prefixes in
            "("
                + prefixes.map { "'\(TextIndex.shortened($0).filter { $0 != "'" && $0 != "\\" })':*" }.joined(
                    separator: " | ") + ")"
        }.joined(separator: " & ")
        // Through an array, or the planner would walk the whole of a list's order in the hope of filling its page early.
        return "SELECT unnest(ARRAY(SELECT rowid FROM \(index.table) WHERE lexemes @@ CAST(\(query) AS TSQUERY)))"
    }

    /// The server vacuums its own files.
    func dropDeletedWords(from index: TextIndex) {}

    func excludeOtherWriters() throws { try run(script: "LOCK migration IN EXCLUSIVE MODE") }

    /// The lock goes only once the commit can be seen, so nobody can take a later number and be seen first.
    func takeTurnToCommit() throws {
        try run(script: "SELECT pg_advisory_xact_lock('migration'::regclass::oid::int8); NOTIFY whistle")
    }

    func deferForeignKeys() throws { try run(script: "SET CONSTRAINTS ALL DEFERRED") }

    func lastNumber(in table: String) throws -> Int {
        try count("SELECT pg_sequence_last_value(pg_get_serial_sequence(\(table), 'seq'))")
    }

    func setLastNumber(_ number: Int, in table: String) throws {
        try run("SELECT setval(pg_get_serial_sequence(\(table), 'seq'), \(max(1, number)), \(number) > 0)")
    }

    func finishLoading(_ tables: [String]) throws { try run(script: "ANALYZE " + tables.joined(separator: ", ")) }
}
