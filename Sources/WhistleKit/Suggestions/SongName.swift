/// When two guesses name the same song.
enum SongName {
    /// A title or an artist without case, accents or punctuation. A sharp or flat sign is kept, since it is another key.
    static func key(_ name: String) -> String {
        let signs: [Character: String] = ["#": "sharp", "♯": "sharp", "♭": "flat"]
        let spelled: [String] = zip(" " + name, name).map { before, character in
            (before.isLetter ? signs[character] : nil) ?? String(character)
        }
        return spelled.joined().comparisonKey
    }
}
