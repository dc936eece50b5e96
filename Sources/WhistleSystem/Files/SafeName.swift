extension String {
    /// As one part of a path on any common disk. Someone's text must not choose the folder, hide the file, or look
    /// like an option. Nil when nothing is left.
    package var safeFileName: String? {
        let isUnsafe: (Unicode.Scalar) -> Bool = { "/\\:*?\"<>|".unicodeScalars.contains($0) || $0.steersTerminal }
        let replaced = String(UnicodeScalarView(composed.unicodeScalars.map { isUnsafe($0) ? "_" : $0 }))
        var room: Int = 120
        var kept: Substring = Substring(replaced.unicodeScalars.drop(while: ".-~ ".unicodeScalars.contains)).prefix {
            room -= $0.utf8.count
            return room >= 0
        }
        // Windows drops a dot or a space at the end, and takes some names for devices.
        while kept.last == "." || kept.last?.isWhitespace == true { kept.removeLast() }
        let word: String = kept.prefix { $0 != "." }.lowercased()
        let isNumbered: Bool =
            word.count == 4 && word.last?.isNumber == true && ["com", "lpt"].contains(word.prefix(3))
        return isNumbered || ["con", "prn", "aux", "nul"].contains(word) ? "_" + kept : kept.nonEmpty
    }
}
