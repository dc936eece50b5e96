import WhistleSystem

extension Lyrics {
    private static let timeBytes: Int = 3
    private static let noTime: Int = 0xFF_FFFF
    private static let lineEnd: UInt8 = UInt8(ascii: "\n")

    /// For each line: three bytes for its start in hundredths of a second, low byte first, its UTF-8, and a line feed.
    package var bytes: [UInt8] {
        var bytes: [UInt8] = []
        for line in lines {
            let time: Int = line.start.map { Int(($0 * 100).rounded()) } ?? Lyrics.noTime
            for place in 0..<Lyrics.timeBytes { bytes.append(UInt8(truncatingIfNeeded: time >> (8 * place))) }
            bytes += line.text.utf8
            bytes.append(Lyrics.lineEnd)
        }
        return bytes
    }

    /// Any bytes are safe to read. Nil when they hold no words.
    package init?(bytes: [UInt8]) {
        var lines: [LyricLine] = []
        var place: Int = 0
        while place < bytes.count, lines.count < Lyrics.mostLines {
            let time: Int = bytes.littleEndian(at: place, count: Lyrics.timeBytes)
            let text: ArraySlice<UInt8> = bytes.dropFirst(place + Lyrics.timeBytes).prefix { $0 != Lyrics.lineEnd }
            let start: Double? = time == Lyrics.noTime ? nil : Double(time) / 100
            lines.append(LyricLine(text: String(decoding: text, as: UTF8.self), start: start))
            place = text.endIndex + 1
        }
        self.init(tidying: lines)
    }
}
