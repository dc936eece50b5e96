/// A table of words that a migration made. Callers split and fold the words, so every database agrees on them.
package struct TextIndex: Sendable {
    package let table: SQL

    package init(table: SQL) { self.table = table }

    /// PostgreSQL takes words of 2 KB, and 1 MB of them for a key. Every database keeps to that, so that they agree.
    package static func text(of words: [String]) -> String {
        var room: Int = 900_000
        return words.map(shortened).prefix { word in
            room -= word.utf8.count + 8
            return room >= 0
        }.joined(separator: " ")
    }

    package static func shortened(_ word: String) -> String {
        word.utf8.count <= 400 ? word : String(word.unicodeScalars.prefix(400))
    }
}
