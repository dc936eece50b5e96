extension StringProtocol {
    /// The lines, whichever system ended them, empty ones included.
    package var lines: [SubSequence] {
        split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" || $0 == "\r" }
    }

    package var trimmed: String {
        let rest: SubSequence = drop(while: \.isWhitespace)
        return rest.lastIndex { !$0.isWhitespace }.map { String(rest[...$0]) } ?? ""
    }

    /// Some editors start a UTF-8 file with one.
    package var withoutByteOrderMark: SubSequence { drop { $0 == "\u{FEFF}" } }

    package var nonEmpty: String? { isEmpty ? nil : String(self) }

    /// What stands before and after the first `separator`, each trimmed.
    package func splitOnce(at separator: Character) -> (before: String, after: String)? {
        firstIndex(of: separator).map { (self[..<$0].trimmed, self[index(after: $0)...].trimmed) }
    }

    /// Whether `text` occurs, byte for byte.
    package func includes(_ text: String) -> Bool { Array(utf8).offset(of: text) != nil }
}
