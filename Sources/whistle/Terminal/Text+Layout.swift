import WhistleKit

extension Text {
    /// Breaks text at its own line ends and between words. A word wider than a line, such as a link, stays whole.
    static func wrap(_ text: String, to width: Int, style: Style = .plain) -> [Text] {
        text.lines.flatMap { paragraph -> [Text] in
            var lines: [String] = [""]
            var used: Int = 0
            for word in paragraph.split(separator: " ") {
                if used > 0, used + 1 + word.columns > width {
                    lines.append("")
                    used = 0
                }
                let piece: String = (used > 0 ? " " : "") + word
                lines[lines.count - 1] += piece
                used += piece.columns
            }
            return lines.map { line -> Text in "\(line, style)" }
        }
    }

    /// Two columns: labels, and values wrapped beside them. An entry with no value is left out.
    static func labelled(_ all: [(String, String?)], width: Int, labelWidth: Int = 0, labelStyle: Style = .dim)
        -> [Text]
    {
        let entries: [(String, String)] = all.compactMap { label, value in value.map { (label, $0) } }
        let column: Int = max(labelWidth, min(entries.map(\.0.columns).max() ?? 0, 26))
        return entries.flatMap { label, value in
            wrap(value, to: max(20, width - column - 2)).enumerated().map { index, line in
                let start: Text = index == 0 ? "\(label, labelStyle)" : ""
                return "\(start.padded(to: column))  \(line)"
            }
        }
    }
}
