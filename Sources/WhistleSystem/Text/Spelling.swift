/// Help for someone who mistyped one of a few known words.
package enum Spelling {
    /// "Did you mean …?" when a choice is close, and otherwise the fallback.
    package static func hint<Hint: ExpressibleByStringLiteral>(
        for typed: String, among choices: [String], otherwise fallback: Hint
    ) -> Hint where Hint.StringLiteralType == String {
        closest(to: typed, among: choices).map { Hint(stringLiteral: "Did you mean '\($0)'?") } ?? fallback
    }

    /// "a, b or c".
    package static func list(_ choices: [String], joinedBy word: String = "or") -> String {
        guard choices.count > 1, let last: String = choices.last else { return choices.joined() }
        return "\(choices.dropLast().joined(separator: ", ")) \(word) \(last)"
    }

    private static func closest(to typed: String, among choices: [String]) -> String? {
        let typed: [Character] = Array(typed.comparisonKey.prefix(64))
        let scored: [(choice: String, edits: Int)] = choices.map { choice in
            let key: [Character] = Array(choice.comparisonKey)
            return (choice, typed.count >= 3 && key.starts(with: typed) ? 1 : edits(from: typed, to: key))
        }
        return scored.filter { $0.edits <= (typed.count > 4 ? 2 : 1) }.min { $0.edits < $1.edits }?.choice
    }

    /// Edit distance, where swapping two neighbours is one edit.
    private static func edits(from source: [Character], to target: [Character]) -> Int {
        var rows: [[Int]] = [Array(0...target.count)]
        for (row, letter) in source.enumerated() {
            var next: [Int] = [row + 1]
            for (column, other) in target.enumerated() {
                var best: Int = min(
                    rows[row][column] + (letter == other ? 0 : 1), rows[row][column + 1] + 1, next[column] + 1)
                if row > 0, column > 0, letter == target[column - 1], source[row - 1] == other {
                    best = min(best, rows[row - 1][column - 1] + 1)
                }
                next.append(best)
            }
            rows.append(next)
        }
        return rows[source.count][target.count]
    }
}
