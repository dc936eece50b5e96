import WhistleSystem

struct ABCLine {
    let number: Int
    /// Without its comment.
    let text: String
    let isBlank: Bool
    /// Set for a line such as "T:Greensleeves".
    let field: (name: Character, value: String)?

    init(number: Int, _ whole: String) {
        self.number = number
        isBlank = whole.isEmpty
        let bytes: [UInt8] = Array(whole.utf8)
        var isQuoted: Bool = false
        let lastQuote: Int = bytes.lastIndex(of: UInt8(ascii: "\"")) ?? -1
        let comment: Int? = bytes.indices.first { index in
            if bytes[index] == UInt8(ascii: "\"") { isQuoted.toggle() }
            let isEscaped: Bool = index > 0 && bytes[index - 1] == UInt8(ascii: "\\")
            return bytes[index] == UInt8(ascii: "%") && !isEscaped
                && !(isQuoted && index < lastQuote)
        }
        text = String(decoding: bytes[..<(comment ?? bytes.count)], as: UTF8.self).trimmed
        // "A:|" is a note and a repeat sign.
        let start: [Character] = Array(text.prefix(3))
        let isField: Bool =
            start.count >= 2 && start[1] == ":" && start[0].isASCII && (start[0].isLetter || start[0] == "+")
            && !(start.count == 3 && "|:".contains(start[2]) && "ABCDEFGabcdefgz".contains(start[0]))
        field = isField ? (start[0], text.dropFirst(2).trimmed) : nil
    }

    var isPlainlyMusic: Bool { field == nil && text.contains("|") }

    /// A remark with no field in front of it, whose letters would otherwise be played.
    var isProse: Bool {
        field == nil && !text.contains(where: "|\"![+".contains) && text.count(where: "ilmnoprst".contains) >= 3
    }
}
