/// The lists of `Media/Names/words.txt`, which a build plugin compiles in. An entry is its words, joined by spaces.
enum NameWords {
    static let labels: Set<String> = list("labels")
    static let weakLabels: Set<String> = list("weak labels")
    static let versions: Set<String> = list("versions")
    static let bracketedAdditions: Set<String> = list("bracketed additions")
    static let additionStarts: Set<String> = list("additions") { $0.hasSuffix("*") }
    static let additionEnds: Set<String> = list("additions") { $0.hasPrefix("*") }
    static let endings: Set<String> = list("endings")
    static let guests: Set<String> = list("guests")
    static let conjunctions: Set<String> = list("conjunctions")
    static let collaborations: Set<String> = list("collaborations")
    static let pronouns: Set<String> = list("pronouns")
    static let ensembles: Set<String> = list("ensembles")
    static let channels: Set<String> = list("channels")
    static let unknownTitles: Set<String> = Set(list("unknown titles").map { $0.filter { $0 != " " } })
    static let numberedTitles: Set<String> = list("numbered titles")
    static let unknownArtists: Set<String> = list("unknown artists")
    static let unknownAlbums: Set<String> = list("unknown albums")
    static let movements: Set<String> = list("movements")

    /// The most words that an entry of the additions or the endings has.
    static let longestPhrase: Int = 4

    /// Without case, accents or punctuation. A sharp or flat sign is spelled out, since it makes another key.
    static func words(in text: some StringProtocol) -> [String] {
        let signs: [Unicode.Scalar: String] = ["#": "sharp", "♯": "sharp", "♭": "flat"]
        var words: [String] = []
        var word: String = ""
        for scalar in String(text).folded.unicodeScalars {
            if scalar.isPartOfWord {
                word.unicodeScalars.append(scalar)
            } else if !word.isEmpty {
                words.append(word + (word.last?.isLetter == true ? signs[scalar] ?? "" : ""))
                word = ""
            }
        }
        return word.isEmpty ? words : words + [word]
    }

    private static let lines: [Substring] = embeddedFiles.filter { $0.name == "words.txt" }
        .flatMap { $0.text.description.lines }.filter { !$0.hasPrefix("#") }

    private static func list(_ name: String, where isWanted: (String) -> Bool = { _ in true }) -> Set<String> {
        let section: ArraySlice<Substring> = lines.drop { $0 != "[\(name)]" }.dropFirst().prefix { !$0.hasPrefix("[") }
        let entries: [String] = section.flatMap { $0.split(separator: ",").map(\.trimmed) }.filter(isWanted)
        return Set(entries.map { words(in: $0).joined(separator: " ") })
    }
}
