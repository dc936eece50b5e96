extension NewTune.Extraction {
    /// Only the start, the middle and the end are read, so that a second pass over a collection takes seconds.
    /// Tags are at one end or the other.
    init(of file: File, named path: LocalPath) throws {
        let size: Int = try file.status().size
        let length: Int = 65536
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
        let tags: [String: String] = record.audio.tags
        let name: Substring = ParsedTune.withoutTrackNumber(path.spacedStem)
        var parts: [String] = name.split(separator: " - ").map(String.init)
        // As in "Artist - 05 - Title".
        if parts.count == 3, parts[1].allSatisfy(\.isNumber) { parts.remove(at: 1) }
        let isVersion: Bool = SongName.keyOfAnyVersion(String(name)) == parts.first.map(SongName.key)
        let isCredited: Bool = parts.count == 2 && !isVersion && tags["title"] == nil
        self.init(
            title: tags["title"] ?? (isCredited ? parts[1] : parts.joined(separator: " - ")),
            composer: tags["composer"],
            // Rap, drums or an orchestra may have no melody to follow, and are still known by their peaks.
            melody: record.melody.notes.count < 3
                ? Melody(notes: []) : try Melody(checkingInPlace: record.melody.notes),
            artist: tags["artist"] ?? tags["album_artist"] ?? (isCredited ? parts[0] : nil), album: tags["album"],
            lyrics: tags["lyrics"].flatMap(Lyrics.init(text:)))
    }

    /// Drops "03 ", "3. ", "3 - ", "03-" and "1-03 ". "99 Luftballons" and "5-4-3-2-1" keep their numbers.
    private static func withoutTrackNumber(_ name: String) -> Substring {
        let number: Substring = name.prefix { $0.isNumber || $0 == "-" }
        let rest: Substring = name.dropFirst(number.count)
        let lengths: [Int] = number.split(separator: "-").map(\.count)
        let isMarked: Bool = number.hasPrefix("0") || rest.hasPrefix(". ") || rest.hasPrefix(" - ")
        let isTrack: Bool = lengths == [1, 2] || ([[1], [2], [3]].contains(lengths) && isMarked)
        let title: Substring = rest.drop(while: ". -".contains)
        return isTrack && !title.isEmpty && (title != rest || number.hasSuffix("-")) ? title : name[...]
    }
}

extension LocalPath {
    /// A file's name as a title.
    var spacedStem: String { String(stem.map { $0 == "_" ? " " : $0 }) }
}
