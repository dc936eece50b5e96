/// A song's title and perhaps its artist, from a person, a tag, a score or a file's name. Every comparison of names
/// goes through it. The title may hold the artist too, as in "Help - Beatles".
struct SongName: Sendable {
    /// One way to take it.
    struct Reading: Sendable {
        /// A key, without versions, guests or labels.
        let title: String
        let artist: ArtistName?
        /// A doubtful reading counts only where the other name has the same title and the same artist.
        var isDoubtful: Bool = false
    }

    /// The whole title first. Its key holds the key of each other reading's title.
    private(set) var readings: [Reading]
    /// Whether it is what a ripper or a recorder calls anything, such as "Track 01".
    let isPlaceholder: Bool
    private let typedTitle: String

    private static let mostCuts: Int = 4

    init(_ title: String, by artist: String?) {
        let stated = ArtistName(artist)
        let cut = TitleParts(title) { part in
            stated.map { ArtistName(part)?.agrees(with: $0) == true } ?? ArtistName.looksLikeABand(part)
        }
        typedTitle = title
        isPlaceholder = SongName.isPlaceholder(cut.parts, hasArtist: stated != nil)
        readings = [Reading(title: SongName.key(of: cut.parts), artist: stated)]
        // People leave out the start of "(I Can't Get No) Satisfaction".
        if cut.parts[0].hasPrefix("("), let rest: String = cut.parts[0].splitOnce(at: ")")?.after.trimmed.nonEmpty {
            readings.append(Reading(title: SongName.key(of: [rest] + cut.parts.dropFirst()), artist: stated))
        }
        for reading in SongName.cutsAtDashes(cut) + SongName.cutsAtBy(cut.parts) {
            guard let stated else {
                readings.append(reading)
                continue
            }
            if reading.artist?.agrees(with: stated) == true {
                readings.append(Reading(title: reading.title, artist: stated))
            }
        }
    }

    /// The key of the whole title.
    var key: String { readings[0].title }

    /// The key of the title as it was typed, with its version. Libraries from 0.2.0 keep rulings-out under it.
    var spelling: String { NameWords.words(in: typedTitle).joined().nonEmpty ?? typedTitle.comparisonKey }

    /// The keys of the titles by which it may be known alone.
    var titles: [String] { readings.filter { !$0.isDoubtful }.map(\.title) }

    /// A key for each title with each of its artists. Two names that share one are the same song.
    var credits: [String] {
        readings.flatMap { reading in (reading.artist?.keys ?? []).map { "\(reading.title) by \($0)" } }
    }

    /// Whether they can be read as the same title with the same artist, or with none.
    func isCertainly(_ other: SongName) -> Bool {
        readings.contains { own in
            other.readings.contains { theirs in
                guard own.title == theirs.title else { return false }
                guard let artist: ArtistName = own.artist else { return theirs.artist == nil }
                return theirs.artist?.agrees(with: artist) == true
            }
        }
    }

    /// The artist that this name gives to the other, which has only the title.
    func artist(completing other: SongName) -> String? {
        guard other.readings[0].artist == nil else { return nil }
        return readings.first { $0.artist != nil && !$0.isDoubtful && $0.title == other.key }?.artist?.typed
    }

    func mayBe(_ other: SongName) -> Bool {
        isCertainly(other) || artist(completing: other) != nil || other.artist(completing: self) != nil
    }

    /// Takes one side of a dash for the title, if it alone is known to be one.
    func settled(by isKnownTitle: (String) throws -> Bool) rethrows -> SongName {
        guard readings.count(where: \.isDoubtful) > 1 else { return self }
        let known: [Int] = try readings.indices.dropFirst().filter { try isKnownTitle(readings[$0].title) }
        var name: SongName = self
        if known.count == 1 { name.readings[known[0]].isDoubtful = false }
        return name
    }

    /// Nothing but its words shows which side of a dash is the title, and a band's name must not pass for one.
    private static func cutsAtDashes(_ cut: TitleParts) -> [Reading] {
        cut.parts.indices.dropFirst().prefix(mostCuts).flatMap { index -> [Reading] in
            let sides: [[String]] = [Array(cut.parts[..<index]), Array(cut.parts[index...])]
            let texts: [String] = sides.map { $0.joined(separator: " ") }
            var bands: [Int] = [0, 1].filter { ArtistName.looksLikeABand(texts[$0]) }
            // A subtitle follows a colon, and "The Hills" may be the title where the other side has a "The" too.
            if bands == [1], cut.startsWithColon || NameWords.words(in: texts[0]).first == "the" { bands = [] }
            let artistSide: Int? = key(of: sides[0]) == key(of: sides[1]) ? 0 : bands.count == 1 ? bands[0] : nil
            return [0, 1].compactMap { side in
                ArtistName(texts[side]).map {
                    Reading(title: key(of: sides[1 - side]), artist: $0, isDoubtful: side != artistSide)
                }
            }
        }
    }

    /// "Stand by Me" and "Blinded by the Light" can be cut at their "by", but that alone does not make them other songs.
    private static func cutsAtBy(_ parts: [String]) -> [Reading] {
        let words: [Substring] = parts[parts.count - 1].split(separator: " ")
        return words.indices.dropFirst().dropLast().filter { words[$0].lowercased() == "by" }.prefix(mostCuts)
            .compactMap { index in
                let title: String = key(of: parts.dropLast() + [words[..<index].joined(separator: " ")])
                let rest: String = words[(index + 1)...].joined(separator: " ")
                let next: String = NameWords.words(in: rest).first ?? ""
                let isAPhrase: Bool =
                    NameWords.pronouns.contains(next) || (next == "the" && !ArtistName.looksLikeABand(rest))
                return ArtistName(rest).map {
                    Reading(title: title, artist: $0, isDoubtful: isAPhrase || title == $0.key)
                }
            }
    }

    private static func key(of parts: [String]) -> String {
        parts.map { essentialWords(in: $0).joined().nonEmpty ?? $0.comparisonKey }.joined()
    }

    /// Without "the", or an "and" that may as well have been "&".
    static func essentialWords(in text: String) -> [String] {
        let words: [String] = NameWords.words(in: text)
        let kept: [String] = words.enumerated().filter { index, word in
            word != "the" && !(index > 0 && index < words.count - 1 && NameWords.conjunctions.contains(word))
        }.map(\.element)
        return kept.isEmpty ? words : kept
    }

    /// A bare number is a title only where someone is credited with it, as Prince is with "7".
    private static func isPlaceholder(_ parts: [String], hasArtist: Bool) -> Bool {
        let key: String = NameWords.words(in: parts[parts.count - 1]).joined()
        let letters: String = key.filter { !$0.isNumber }
        guard letters.isEmpty, !key.isEmpty else {
            return NameWords.unknownTitles.contains(letters)
                || (letters != key && NameWords.numberedTitles.contains(letters))
        }
        return key.count <= 2 && (key.hasPrefix("0") || (parts.count == 1 && !hasArtist))
    }
}

extension SongName {
    /// How a tune's row spells its name, so that an index finds it by its title. Each placeholder is a song of its own.
    func storedKey(orFor id: Tune.ID) -> String {
        isPlaceholder ? " \(id)" : "\(readings.last { !$0.isDoubtful }?.title ?? key) \(readings[0].artist?.key ?? "")"
    }

    /// Holds for a tune `t` that has a title with this key.
    static func isTitle(_ key: String) -> SQL { "(t.name_key >= \(key + " ") AND t.name_key < \(key + "!"))" }
}
