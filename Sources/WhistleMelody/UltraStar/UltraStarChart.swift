import WhistleSystem

/// Reads an UltraStar karaoke chart for its sung notes and words, at their times within the record.
package enum UltraStarChart {
    private static let mostBytes: Int = 2_000_000
    private static let usualHeaders: Set<String> = ["TITLE", "ARTIST", "BPM", "GAP", "MP3", "AUDIO"]

    /// Looks at the first 64 KB at most, for two of the usual headers and a line of notes.
    package static func isChart(_ head: [UInt8]) -> Bool {
        let lines: [String] = DecodedText(Array(head.prefix(65536))).text.lines.map(\.trimmed)
        return usualHeaders.intersection(lines.compactMap { header(in: $0)?.name }).count >= 2
            && lines.contains(where: isNote)
    }

    package static func read(_ bytes: [UInt8], encoding: TextEncoding? = nil) throws -> ParsedTune {
        guard bytes.count <= mostBytes else { throw TuneFault("It is more than \(ByteCount.text(mostBytes)) of text.") }
        let file = DecodedText(bytes, declared: declaredEncoding(in: bytes), chosen: encoding)
        var headers: [String: String] = [:]
        var music = UltraStarMusic()
        var flaws: [TuneFault] = []
        for (index, whole) in file.text.lines.enumerated() {
            // A space after a syllable ends a word, so it must stay.
            let line = String(whole.drop(while: \.isWhitespace))
            if ["E", "END"].contains(line.prefix(while: \.isLetter).uppercased()) { break }
            do throws(TuneFault) {
                if let (name, value) = header(in: line) {
                    headers[name] = value
                    try music.set(name, to: value)
                } else {
                    try music.read(line, numbered: index + 1)
                }
            } catch {
                flaws.append(TuneFault(error.reason, line: index + 1))
            }
            // The draft of version 2 leaves the length of a beat undecided.
            if let version: String = headers["VERSION"], Int(version.prefix(9).prefix(while: \.isNumber)) ?? 0 > 1 {
                throw TuneFault(
                    "It is in version \(version.prefix(20)) of the format. Save it as version 1.", line: index + 1)
            }
        }
        let melody: Melody
        do throws(TuneFault) {
            melody = try Melody(checkingInPlace: music.notes(flaws: &flaws))
        } catch {
            // A bad line, such as its BPM, may be why there is no tune.
            throw flaws.first.map { TuneFault("\($0.reason) \(error.reason)", line: $0.line) } ?? error
        }
        var tune = ParsedTune(
            title: headers["TITLE"]?.composed, melody: melody, artist: headers["ARTIST"]?.composed,
            album: headers["ALBUM"]?.composed,
            mediaFileNames: ["AUDIO", "MP3", "VOCALS", "INSTRUMENTAL", "VIDEO"].compactMap { headers[$0] },
            lyrics: try music.lyrics())
        let lost: String = flaws.count > 1 ? "That line and \(flaws.count - 1) more were" : "That line was"
        tune.warnings = flaws.prefix(1).map { TuneFault("\($0.reason) \(lost) left out.", line: $0.line) }
        return tune.withoutUnreadableText(in: file.encoding)
    }

    private static func declaredEncoding(in bytes: [UInt8]) -> TextEncoding? {
        String(decoding: bytes.prefix(65536), as: UTF8.self).lines.compactMap { header(in: $0.trimmed) }
            .first { $0.name == "ENCODING" }.flatMap { TextEncoding(declaredAs: $0.value) }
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
