/// Whoever a song is credited to, without guests, "The" or a video site's additions.
struct ArtistName: Sendable {
    let typed: String
    /// The keys of the whole name and of each of its members.
    let keys: Set<String>
    /// The same for every spelling of the whole name.
    let key: String
    private let lastWord: String

    /// Nil for a placeholder, such as "Unknown Artist".
    init?(_ typed: String?) {
        guard let typed, !ArtistName.isPlaceholder(typed) else { return nil }
        let name: String = TitleParts(typed).parts.joined(separator: " ")
        let members: [[String]] = name.split { "&+,;/".contains($0) }.flatMap { member in
            NameWords.words(in: member).split {
                NameWords.conjunctions.contains($0) || NameWords.collaborations.contains($0)
            }.map(Array.init)
        }
        let named: [[String]] = members.filter { member in
            !NameWords.pronouns.contains(member[0]) && !NameWords.ensembles.union(["the"]).isSuperset(of: member)
        }
        self.typed = typed
        key = ArtistName.key(of: Array(members.joined())).nonEmpty ?? name.comparisonKey
        let words: [String] = members.joined().filter { $0 != "the" }
        // "Bach, Johann Sebastian" and "J. S. Bach" are "Johann Sebastian Bach".
        let initials: String = words.dropLast().map { $0.prefix(1) }.joined() + (words.last ?? "")
        let others: [String] = [key, words.sorted().joined(), words.count > 2 ? initials : ""]
        keys = Set((named.map(ArtistName.key) + others).filter { !$0.isEmpty })
        lastWord = named.first?.last.flatMap { NameWords.ensembles.contains($0) ? nil : $0 } ?? key
    }

    /// "Queen" agrees with "Queen & David Bowie", and "Beethoven" with "Ludwig van Beethoven".
    func agrees(with other: ArtistName) -> Bool {
        !keys.isDisjoint(with: other.keys) || lastWord == other.key || other.lastWord == key
    }

    static func isPlaceholder(_ typed: String) -> Bool {
        typed.trimmed.isEmpty || NameWords.unknownArtists.contains(NameWords.words(in: typed).joined(separator: " "))
    }

    /// Such as "The Larks" and "Harbour Brass Band".
    static func looksLikeABand(_ text: String) -> Bool {
        let words: [String] = NameWords.words(in: text)
        guard let last: String = words.last, words.count > 1 else { return false }
        return NameWords.ensembles.contains(last) || (words[0] == "the" && words.count <= 3 && last.hasSuffix("s"))
    }

    private static func key(of words: [String]) -> String {
        var key: String = words.filter { $0 != "the" }.joined()
        // A channel's name has no spaces, as in "TheLarksVEVO".
        if let channel: String = NameWords.channels.first(where: { key.hasSuffix($0) && key != $0 }) {
            key = String(key.dropLast(channel.count).trimmingPrefix(words.count == 1 ? "the" : ""))
        }
        return key
    }
}
