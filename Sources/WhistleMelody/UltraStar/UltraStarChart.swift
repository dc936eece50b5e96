import WhistleSystem

/// Reads an UltraStar karaoke chart for its sung notes and words, at their times within the record.
package enum UltraStarChart {
    private static let mostBytes: Int = 2_000_000
    private static let usualHeaders: Set<String> = ["TITLE", "ARTIST", "BPM", "GAP", "MP3", "AUDIO"]

    /// Looks at the first 64 KB at most, for two of the usual headers and a line of notes.
    package static func isChart(_ head: [UInt8]) -> Bool {
        let lines: [String] = String(legacyText: Array(head.prefix(65536))).lines.map(\.trimmed)
        return usualHeaders.intersection(lines.compactMap { header(in: $0)?.name }).count >= 2
            && lines.contains(where: isNote)
    }

    package static func read(_ bytes: [UInt8]) throws -> ParsedTune {
        guard bytes.count <= mostBytes else { throw TuneFault("It is more than \(ByteCount.text(mostBytes)) of text.") }
        var headers: [String: String] = [:]
        var music = UltraStarMusic()
        for (index, whole) in String(legacyText: bytes).lines.enumerated() {
            // A space after a syllable ends a word, so it must stay.
            let line = String(whole.drop(while: \.isWhitespace))
            if line.first == "E" || line.first == "e" { break }
            do throws(TuneFault) {
                if let (name, value) = header(in: line) {
                    headers[name] = value
                    try music.set(name, to: value)
                } else {
                    try music.read(line)
                }
            } catch {
                throw TuneFault(error.reason, line: index + 1)
            }
        }
        return ParsedTune(
            title: headers["TITLE"]?.composed, melody: try Melody(checkingInPlace: music.notes()),
            artist: headers["ARTIST"]?.composed,
            album: headers["ALBUM"]?.composed, audioFileName: headers["AUDIO"] ?? headers["MP3"],
            lyrics: try music.lyrics())
    }

    private static func isNote(_ line: String) -> Bool {
        ":*FRGfrg".contains(line.first ?? " ") && UltraStarMusic.fields(of: line).count { Int($0) != nil } == 3
    }

    /// Reads "#Title: Air". An empty value counts as no header.
    private static func header(in line: String) -> (name: String, value: String)? {
        guard line.first == "#", let (name, value) = line.dropFirst().splitOnce(at: ":"), !value.isEmpty else {
            return nil
        }
        return (name.uppercased(), value)
    }
}
