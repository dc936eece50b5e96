/// A title cut at its dashes, without what shops, video sites and taggers add to it.
struct TitleParts {
    /// As typed. There is at least one.
    let parts: [String]
    /// Whether the first cut was at a colon, before which an artist or a work usually stands.
    let startsWithColon: Bool

    private static let dashes: Set<Substring> = ["-", "--", "–", "—", "|", "/", "//", "~", "·", "•"]
    private static let brackets: [Character: Character] = ["(": ")", "[": "]", "{": "}", "（": "）", "【": "】"]

    /// `isArtist` spares the title in "The Larks - Live in Hope", which could be a version of a song "The Larks".
    init(_ title: String, isArtist: (String) -> Bool = { _ in false }) {
        let words: [Substring] = TitleParts.withoutAddedBrackets(title).split(whereSeparator: \.isWhitespace)
        let pieces: [ArraySlice<Substring>] = words.flatMap { $0.hasSuffix(":") ? [$0.dropLast(), "-"] : [$0] }
            .split(whereSeparator: TitleParts.dashes.contains)
        let cut: [String] = pieces.map(TitleParts.withoutEnding)
        var kept: [String] = cut.indices.filter { index in
            let whole: String = pieces[index].joined(separator: " ")
            if index == 0 { return cut.count < 3 || !TitleParts.isOnlyLabels(whole) }
            if TitleParts.isVersion(whole) || TitleParts.isVersion(cut[index]) { return false }
            return !TitleParts.fitsAnAddition(cut[index]) || (index == 1 && isArtist(cut[0]))
        }.map { cut[$0] }
        if kept.isEmpty { kept = [title] }
        parts = kept
        startsWithColon = words.first { $0.hasSuffix(":") || TitleParts.dashes.contains($0) }?.hasSuffix(":") == true
    }

    /// Whether text in brackets names a version, a guest, a year or a video's kind.
    private static func isBracketedAddition(_ text: String) -> Bool {
        let words: [String] = NameWords.words(in: text)
        let isIntroduced: Bool = words.indices.dropFirst().prefix(2).contains {
            NameWords.bracketedAdditions.contains(words[..<$0].joined(separator: " "))
                && !NameWords.pronouns.contains(words[$0])
        }
        return isIntroduced || isOnlyLabels(text) || fitsAnAddition(text) || isVideoID(text)
            || (words.count == 1 && isYear(words[0]))
    }

    /// Such as "Live at Home", "Ada's Remix" and 'From "The Harbour"'.
    private static func fitsAnAddition(_ text: String) -> Bool {
        let words: [String] = NameWords.words(in: text).filter { !isYear($0) }
        let namesItsFilm: Bool = ["from \"", "from “"].contains(where: text.lowercased().hasPrefix)
        return namesItsFilm
            || words.indices.dropFirst().prefix(NameWords.longestPhrase).contains { length in
                NameWords.additionStarts.contains(words.prefix(length).joined(separator: " "))
                    || NameWords.additionEnds.contains(words.suffix(length).joined(separator: " "))
            }
    }

    /// "Part 2" and "No. 5" tell songs apart, so a number needs a label beside it.
    private static func isOnlyLabels(_ text: String) -> Bool {
        let words: [String] = NameWords.words(in: text)
        let letters: [String] = words.compactMap { $0.filter { !$0.isNumber }.nonEmpty }
        return NameWords.endings.contains(words.joined(separator: " "))
            || (NameWords.labels.isSuperset(of: letters) && !NameWords.weakLabels.isSuperset(of: letters))
    }

    private static func isVersion(_ text: String) -> Bool {
        let words: [String] = NameWords.words(in: text)
        return words.count == 1 ? NameWords.versions.contains(words[0]) : isOnlyLabels(text)
    }

    private static func isYear(_ word: String) -> Bool { Int(word).map((1900...2099).contains) ?? false }

    private static func withoutAddedBrackets(_ title: String) -> String {
        var kept: String = ""
        var open: [(start: String.Index, closer: Character)] = []
        for character in title {
            if let (start, closer) = open.last, character == closer {
                open.removeLast()
                let inside = String(kept[start...].dropFirst())
                if isBracketedAddition(inside) {
                    kept.replaceSubrange(start..., with: " ")
                    continue
                }
            } else if let closer: Character = brackets[character], open.count < 3 {
                open.append((kept.endIndex, closer))
            }
            kept += "–—｜".contains(character) ? " - " : character == "：" ? ": " : String(character)
        }
        return kept
    }

    /// The eleven characters that a downloader adds in brackets.
    static func isVideoID(_ text: some StringProtocol) -> Bool {
        text.count == 11 && text.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "-_".contains($0)) }
            && text.dropFirst().contains(where: \.isUppercase) && text.contains(where: \.isLowercase)
    }

    /// Drops a guest, and labels such as "Official Video", unless nothing would be left.
    private static func withoutEnding(_ words: ArraySlice<Substring>) -> String {
        let plain: [String] = words.map { NameWords.words(in: $0).joined(separator: " ") }
        // "10,000 ft" has no guest.
        var end: Int = plain.dropFirst().dropLast().firstIndex(where: NameWords.guests.contains) ?? plain.count
        while let start: Int = (max(1, end - NameWords.longestPhrase)..<max(1, end)).first(where: {
            NameWords.endings.contains(plain[$0..<end].joined(separator: " "))
        }) {
            end = start
        }
        return words.prefix(end).joined(separator: " ")
    }
}
