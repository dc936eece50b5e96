import WhistleSystem

extension Lyrics {
    /// Leaves room for a time stamp on every word.
    private static let mostTextScalars: Int = 10 * mostCharacters
    private static let mostStampsOnALine: Int = 50

    /// Reads a lyrics tag or an .lrc file: plain lines, or lines with times such as "[01:23.45]".
    package init?(text: String) {
        let bounded = String(text.unicodeScalars.prefix(Lyrics.mostTextScalars))
        var entries: [(line: LyricLine, order: Double)] = []
        var offset: Double = 0
        for line in bounded.withoutByteOrderMark.lines.map(LRCLine.init) {
            offset = line.offset ?? offset
            for start in line.stamps.prefix(Lyrics.mostStampsOnALine) {
                entries.append((LyricLine(text: line.words, start: start), start))
            }
            // A line with no time stays behind the one before it.
            if line.stamps.isEmpty { entries.append((LyricLine(text: line.words), entries.last?.order ?? 0)) }
        }
        let ordered: [LyricLine] = entries.sorted { $0.order < $1.order }.map(\.line)
        self.init(tidying: ordered.map { LyricLine(text: $0.text, start: $0.start.map { max(0, $0 - offset) }) })
    }
}

/// A line, with the brackets that open it taken off: times, tags such as "[ar:…]", and labels such as "[Chorus]".
private struct LRCLine {
    private(set) var stamps: [Double] = []
    /// How many seconds sooner than its stamp every line is sung.
    private(set) var offset: Double?
    private(set) var words: String = ""

    private static let longestStamp: Int = "000:00.000]".count

    init(_ line: Substring) {
        var rest: Substring = line.drop(while: \.isWhitespace)
        while rest.first == "[", let end: String.Index = rest.firstIndex(of: "]") {
            read(tag: rest[..<end].dropFirst())
            rest = rest[end...].dropFirst().drop(while: \.isWhitespace)
        }
        while let character: Character = rest.popFirst() {
            // The enhanced form has a stamp for each word.
            if character == "<" || character == "[",
                let end: String.Index = rest.prefix(LRCLine.longestStamp).firstIndex(where: ">]".contains),
                LRCLine.seconds(in: rest[..<end]) != nil
            {
                rest = rest[end...].dropFirst()
            } else {
                words.append(character)
            }
        }
    }

    private mutating func read(tag: Substring) {
        if let seconds: Double = LRCLine.seconds(in: tag) {
            stamps.append(seconds)
        } else if let (name, value) = tag.splitOnce(at: ":"), name.lowercased() == "offset" {
            offset = Int(value).map { Double($0) / 1000 }
        }
    }

    /// Reads "01:23", "01:23.45" or "01:23:45", whose last part is also a fraction.
    private static func seconds(in stamp: Substring) -> Double? {
        let parts: [Substring] = stamp.split(whereSeparator: ":.,".contains)
        guard stamp.contains(":"), (2...3).contains(parts.count), parts.joined().allSatisfy(\.isNumber),
            let minutes = Double(parts[0]), let seconds = Double(parts.dropFirst().joined(separator: "."))
        else { return nil }
        return 60 * minutes + seconds
    }
}
