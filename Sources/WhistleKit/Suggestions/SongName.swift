/// The keys by which titles and artists are compared.
enum SongName {
    /// A title or an artist without case, accents or punctuation. A sharp or flat sign is kept, since it is another key.
    static func key(_ name: String) -> String {
        let signs: [Character: String] = ["#": "sharp", "♯": "sharp", "♭": "flat"]
        let spelled: [String] = zip(" " + name, name).map { before, character in
            (before.isLetter ? signs[character] : nil) ?? String(character)
        }
        return spelled.joined().comparisonKey
    }

    /// What all versions of a song share: the key of its title without "(Live)", "- 2009 Remaster" and the like.
    static func keyOfAnyVersion(_ title: String) -> String {
        let parts: [Substring] = title.replacing(" - ", with: "(").split { "([".contains($0) }
        let kept: [Substring] = parts.dropFirst().filter { part in
            !part.lowercased().split { !$0.isLetter }.contains { versionWords.contains($0) }
        }
        return key((parts.prefix(1) + kept).joined(separator: " "))
    }

    /// Two references that share any of these are one song.
    static func keys(of title: String, by artist: String?) -> [String] {
        [keyOfAnyVersion(title)]
            + Song(title, by: artist).readings.compactMap { reading in
                isPlaceholder(key: reading.title) ? nil : reading.artist.map { "\(reading.title) by \($0)" }
            }
    }

    /// Whether it is what a ripper or a recorder calls anything, such as "Track 01".
    static func isPlaceholder(key: String) -> Bool {
        let word: String = key.filter { !$0.isNumber }
        return word.isEmpty ? key.count <= 2 : ["audio", "audiotrack", "song", "track", "untitled"].contains(word)
    }

    private static let versionWords: Set<Substring> = [
        "acoustic", "bonus", "cover", "demo", "duet", "edit", "feat", "featuring", "ft", "instrumental", "karaoke",
        "live", "mix", "mono", "remaster", "remastered", "remix", "reprise", "stereo", "unplugged", "version",
    ]
}
