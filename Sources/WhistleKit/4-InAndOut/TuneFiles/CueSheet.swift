/// The songs of an album, and where in its files each starts.
package struct CueSheet: Sendable {
    package struct Track: Sendable {
        /// As the sheet spells it.
        package let file: String
        package fileprivate(set) var start: Double?
        fileprivate(set) var names: TuneNames
    }

    /// Each has a start, and those of one file are in order.
    package private(set) var tracks: [Track] = []
    /// Whether a name was left out because it could not be decoded.
    private(set) var hasLostNames: Bool = false

    static let largest: Int = 1_000_000
    private static let mostTracks: Int = 999
    private static let framesPerSecond: Double = 75

    package init(_ text: String) throws(TuneFault) {
        var album = TuneNames(title: "")
        var file: String = ""
        var isInTrack: Bool = false
        var isInAudio: Bool = false
        for (index, line) in text.lines.enumerated() {
            var (command, value): (String, String) = CueSheet.parts(of: line)
            if command == "REM", case let remark = CueSheet.parts(of: value), remark.command == "COMPOSER" {
                (command, value) = remark
            }
            switch command {
            case "FILE": file = CueSheet.fileName(in: value)
            case "TRACK":
                isInTrack = true
                isInAudio = !value.uppercased().includes("MODE") && !value.uppercased().includes("CDI")
                let number: Int = Int(value.prefix(while: \.isNumber).prefix(4)) ?? tracks.count + 1
                let names = TuneNames(
                    title: "Track \(number)", composer: album.composer, artist: album.artist, album: album.album)
                if isInAudio { tracks.append(Track(file: file, names: names)) }
                guard tracks.count <= CueSheet.mostTracks else {
                    throw TuneFault("It has more than \(CueSheet.mostTracks) tracks.")
                }
            case "INDEX" where isInAudio: try readIndex(value, in: file, line: index + 1)
            case "TITLE", "PERFORMER", "SONGWRITER", "COMPOSER":
                guard let name: String = readName(value) else { continue }
                if !isInTrack { CueSheet.set(command == "TITLE" ? "ALBUM" : command, to: name, in: &album) }
                if isInAudio { CueSheet.set(command, to: name, in: &tracks[tracks.count - 1].names) }
            default: break
            }
        }
        guard !tracks.isEmpty else { throw TuneFault("It has no audio tracks.") }
        for (index, track) in tracks.enumerated() {
            guard let start: Double = track.start else {
                throw TuneFault("Its track '\(track.names.title)' has no INDEX 01.")
            }
            guard index == 0 || tracks[index - 1].file != track.file || tracks[index - 1].start ?? 0 < start else {
                throw TuneFault("Its track '\(track.names.title)' does not start after the one before.")
            }
        }
    }

    /// A track belongs to the file that has its INDEX 01. Its INDEX 00 starts the gap before it.
    private mutating func readIndex(_ value: String, in file: String, line: Int) throws(TuneFault) {
        let (number, time): (String, String) = CueSheet.parts(of: value)
        guard Int(number) == 1 || (Int(number) == 0 && tracks[tracks.count - 1].start == nil) else { return }
        let parts: [UInt16] = time.split(separator: ":", omittingEmptySubsequences: false).compactMap {
            UInt16($0.trimmed)
        }
        guard parts.count == 3, time.count(where: { $0 == ":" }) == 2, parts[1] < 60, parts[2] < 100 else {
            throw TuneFault(
                "'\(time.prefix(40))' is not a time in minutes, seconds and frames, such as 03:25:40.", line: line)
        }
        let start: Double = Double(parts[0]) * 60 + Double(parts[1]) + Double(parts[2]) / CueSheet.framesPerSecond
        tracks[tracks.count - 1] = Track(file: file, start: start, names: tracks[tracks.count - 1].names)
    }

    private mutating func readName(_ value: String) -> String? {
        guard !value.unicodeScalars.contains("\u{FFFD}") else {
            hasLostNames = true
            return nil
        }
        return (CueSheet.quoted(in: value) ?? value).trimmed.composed.nonEmpty
    }

    private static func set(_ command: String, to name: String, in names: inout TuneNames) {
        switch command {
        case "TITLE": names.title = name
        case "ALBUM": names.album = TuneNames.isUnknown(album: name) ? nil : name
        case "PERFORMER": names.artist = ArtistName(name)?.typed ?? names.artist
        default: names.composer = ArtistName(name)?.typed ?? names.composer
        }
    }

    private static func parts(of line: some StringProtocol) -> (command: String, value: String) {
        let text: String = line.trimmed
        let command: Substring = text.prefix { !$0.isWhitespace }
        return (command.uppercased(), text.dropFirst(command.count).trimmed)
    }

    /// From the first quotation mark to the last, since a title may have its own.
    private static func quoted(in value: String) -> String? {
        guard let first: Character = value.first, "\"“„".contains(first) else { return nil }
        let rest: Substring = value.dropFirst()
        return String(rest[..<(rest.lastIndex(where: "\"”“".contains) ?? rest.endIndex)])
    }

    /// Without its type, and without the folder that it had on the ripper's machine.
    private static func fileName(in value: String) -> String {
        let words: [Substring] = value.split(whereSeparator: \.isWhitespace)
        let path: String =
            quoted(in: value) ?? words.dropLast(words.last?.contains(".") == true ? 0 : 1).joined(separator: " ")
        return String(path.split { $0 == "/" || $0 == "\\" }.last ?? "")
    }
}
