/// A record's names, from its tags and from its file's name.
extension TuneNames {
    /// A ripper's placeholder in the tags gives way to a name that someone has typed for the file.
    init(tags: [String: String], fileName path: LocalPath, numbering: TrackNumbering) {
        let artist: String? = [tags["artist"], tags["album_artist"]].compactMap { $0 }.first {
            !ArtistName.isPlaceholder($0)
        }
        let track: Int? = tags["track"].flatMap { Int($0.prefix(while: \.isNumber)) }
        let filed = TuneNames(stem: path.stem, artist: artist) { numbering.withoutNumber($0, taggedAs: track) }
        let filedName = SongName(filed.title, by: filed.artist)
        // Some programs only copy the file's name into the tag.
        let tagged: String? = tags["title"] == path.stem ? nil : tags["title"] ?? tags["movementname"]
        if let tagged, case let name = SongName(tagged, by: artist), !name.isPlaceholder || filedName.isPlaceholder {
            self.init(title: tagged, artist: artist ?? (name.key == filedName.key ? filed.artist : nil))
        } else {
            self = filed
        }
        composer = tags["composer"].flatMap { ArtistName.isPlaceholder($0) ? nil : $0 }
        album = tags["album"].flatMap { TuneNames.isUnknown(album: $0) ? nil : $0 } ?? filed.album
        let grouping: String? = TuneNames.hasMovementNumber(title) ? tags["grouping"] : nil
        nameWork(tags["work"] ?? grouping, isMovement: tags.keys.contains { $0.hasPrefix("movement") })
    }

    /// Puts a movement's work before its title. With no work, a numbered movement takes its album.
    mutating func nameWork(_ work: String?, isMovement: Bool = false) {
        guard let work: String = work ?? (TuneNames.hasMovementNumber(title) ? album : nil),
            isMovement || TuneNames.isMovement(title), !title.comparisonKey.includes(work.comparisonKey)
        else { return }
        title = "\(work): \(title)"
    }

    /// Reads "Title" and "Artist - Title" with a track's number before any part, and "Artist - Album - 05 Title".
    private init(stem: String, artist tagged: String?, withoutNumber: (String) -> String) {
        let hasVideoID: Bool =
            stem.hasSuffix("]") && TitleParts.isVideoID(stem.dropLast().suffix(11)) && stem.count > 13
        let bare: String = hasVideoID ? stem.dropLast(13).trimmed : stem
        // As in "01-the_larks-harbour_lights".
        let hasBareDashes: Bool =
            !bare.contains(" ") && bare.contains("_") && !bare.includes("_-_") && bare.first?.isNumber == true
        let spaced: String = bare.map { ["_": " ", "–": "-", "—": "-"][$0] ?? String($0) }.joined()
        var parts: [String] = withoutNumber(spaced).split(separator: hasBareDashes ? "-" : " - ").compactMap(
            \.trimmed.nonEmpty)
        if parts.count > 1, SongName(parts[0], by: nil).isPlaceholder, parts[0].contains(where: \.isNumber) {
            parts.removeFirst()
        }
        let numbered: Int? = parts.indices.dropFirst().first {
            let rest: String = parts[$0...].joined(separator: " - ")
            return withoutNumber(spaced) == spaced && withoutNumber(rest) != rest
                && rest.prefix(while: \.isNumber).count < 3
        }
        if let numbered {
            self.init(
                title: withoutNumber(parts[numbered...].joined(separator: " - ")),
                artist: tagged ?? ArtistName(parts[0])?.typed,
                album: parts[1..<numbered].joined(separator: " - ").nonEmpty)
        } else {
            self.init(parts: parts.isEmpty ? [stem] : parts, artist: tagged)
        }
    }

    private init(parts: [String], artist tagged: String?) {
        func isArtist(_ part: String) -> Bool {
            ArtistName(tagged).map { ArtistName(part)?.agrees(with: $0) == true } ?? ArtistName.looksLikeABand(part)
        }
        let whole: String = parts.joined(separator: " - ")
        let hasArtist: Bool = parts.count > 1 && TitleParts(whole, isArtist: isArtist).parts.count > 1
        if !hasArtist || (TuneNames.isMovement(parts[1]) && !isArtist(parts[0]) && parts[0].contains(where: \.isNumber))
        {
            self.init(title: whole, artist: tagged)
        } else if parts.count == 2, tagged != nil, isArtist(parts[1]), !isArtist(parts[0]) {
            self.init(title: parts[0], artist: tagged)
        } else {
            self.init(title: parts.dropFirst().joined(separator: " - "), artist: tagged ?? ArtistName(parts[0])?.typed)
        }
    }

    private static func isMovement(_ title: String) -> Bool {
        let words: [String] = NameWords.words(in: title).filter { Int($0) == nil }
        return hasMovementNumber(title) || NameWords.movements.contains(words.first ?? "")
    }

    /// Such as "II. Adagio". "I. O. U." has none.
    private static func hasMovementNumber(_ title: String) -> Bool {
        guard let (number, rest) = title.splitOnce(at: ".") else { return false }
        return !number.isEmpty && number.allSatisfy("IVX".contains) && rest.prefix(while: \.isLetter).count > 1
    }

    static func isUnknown(album: String) -> Bool {
        NameWords.unknownAlbums.contains(NameWords.words(in: album.prefix { $0 != "(" }).joined(separator: " "))
    }
}

extension LocalPath {
    /// Its last part, with U+FFFD for what is neither UTF-8 nor in this encoding.
    func decoded(as encoding: TextEncoding?) -> LocalPath {
        LocalPath(DecodedText(lastPart.bytes, chosen: encoding).text)
    }

    /// A file's name as a title.
    var spacedStem: String { String(stem.map { $0 == "_" ? " " : $0 }) }
}
