/// A title and perhaps an artist, as someone typed them. The title may hold the artist too, as in "Help - Beatles".
struct Song {
    /// One way to take it.
    struct Reading {
        let title: String
        let artist: String?
        /// The artist as typed.
        let credit: String?
        /// "Stand by Me" and "Day by Day" can be cut at their "by", but that alone does not make them other songs.
        var isDoubtful: Bool = false
    }

    /// As typed first. Each title is part of the key of the whole title.
    let readings: [Reading]

    init(_ title: String, by artist: String?) {
        let whole = Reading(title, by: artist)
        let words: [Substring] = title.split(whereSeparator: \.isWhitespace)
        let cuts: [Reading] = words.indices.dropFirst().dropLast().filter { Song.isJoint(words[$0]) }.prefix(4).flatMap
        { index -> [Reading] in
            let left: String = words[..<index].joined(separator: " ")
            let right: String = words[(index + 1)...].joined(separator: " ")
            var reading = Reading(left, by: right)
            // "Help - Live" names a version, and no artist.
            if index == words.count - 2, SongName.keyOfAnyVersion(title) == SongName.key(left) {
                return [Reading(left, by: nil)]
            }
            guard words[index].lowercased() == "by" else { return [reading, Reading(right, by: left)] }
            let isBeforePronoun: Bool = Song.pronouns.contains(SongName.key(String(words[index + 1])))
            reading.isDoubtful = isBeforePronoun || reading.title == reading.artist
            return [reading]
        }
        readings = [whole] + cuts.filter { artist == nil || $0.artist == whole.artist }
    }

    /// Whether they can be read as the same title with the same artist, or with none.
    func isCertainly(_ other: Song) -> Bool {
        readings.contains { own in other.readings.contains { ($0.title, $0.artist) == (own.title, own.artist) } }
    }

    /// The reading of this song that gives an artist to the other, which has only the title.
    func completing(_ other: Song) -> Reading? {
        guard other.readings[0].artist == nil else { return nil }
        return readings.first { $0.artist != nil && !$0.isDoubtful && $0.title == other.readings[0].title }
    }

    func mayBe(_ other: Song) -> Bool {
        isCertainly(other) || completing(other) != nil || other.completing(self) != nil
    }

    private static func isJoint(_ word: Substring) -> Bool { ["-", "--", "–", "—", "by"].contains(word.lowercased()) }

    private static let pronouns: Set<String> = [
        "her", "him", "his", "it", "me", "my", "myself", "our", "them", "their", "us", "you", "your", "yourself",
    ]
}

extension Song.Reading {
    fileprivate init(_ title: String, by artist: String?) {
        func key(_ name: String, without unwanted: String? = nil) -> String {
            let words: [Substring] = name.split(whereSeparator: \.isWhitespace)
            let rest: [Substring] = words.dropFirst(words.first?.lowercased() == "the" ? 1 : 0).filter {
                $0.lowercased() != unwanted
            }
            return SongName.key(rest.isEmpty ? name : rest.joined(separator: " "))
        }
        self.init(title: key(title), artist: artist.map { key($0, without: "and") }, credit: artist)
    }
}
