extension NewTune.Extraction {
    /// Only the start, the middle and the end are read, so that a second pass over a collection takes seconds.
    /// Tags are at one end or the other.
    init(of file: File, named path: LocalPath) throws {
        let (size, length): (Int, Int) = (try file.status().size, 65536)
        let samples: [UInt8] = try [0, size / 2, max(0, size - length)].flatMap {
            try file.bytes(at: $0, count: length)
        }
        let digest: String = try Digest.of(Array("\(size) \(path.name.composed)".utf8) + samples)
        self.init(fingerprint: String(digest.prefix(32)), version: MelodyExtractor.version)
    }
}

extension ParsedTune {
    /// A record's notes, named by its tags or else by its file, as in "03 - Artist - Title.mp3".
    init(record: Analysis, named path: LocalPath) throws(TuneFault) {
        guard record.melody.notes.count >= 3 else { throw TuneFault("No melody was heard in it.") }
        let tags: [String: String] = record.audio.tags
        let name: String = path.spacedStem
        let number: Substring = name.prefix(while: \.isNumber)
        let rest: Substring = name.dropFirst(number.count)
        // "99 Luftballons" keeps its number.
        let hasTrackNumber: Bool =
            (1...3).contains(number.count)
            && (rest.hasPrefix(". ") || rest.hasPrefix(" - ") || (number.hasPrefix("0") && rest.hasPrefix(" ")))
        let parts: [String] = (hasTrackNumber ? rest.drop(while: ". -".contains) : name[...]).split(separator: " - ")
            .map(String.init)
        let isCredited: Bool = parts.count == 2 && tags["title"] == nil
        self.init(
            title: tags["title"] ?? (isCredited ? parts[1] : parts.joined(separator: " - ")),
            composer: tags["composer"],
            melody: try Melody(checkingInPlace: record.melody.notes),
            artist: tags["artist"] ?? tags["album_artist"] ?? (isCredited ? parts[0] : nil), album: tags["album"])
    }
}

extension LocalPath {
    /// A file's name as a title.
    var spacedStem: String { String(stem.map { $0 == "_" ? " " : $0 }) }
}
