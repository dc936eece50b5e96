import WhistleSystem

/// What one verse sings on one note.
struct MusicXMLSyllable {
    let verse: Int
    let text: String
    let endsWord: Bool
    let endsLine: Bool

    init(_ lyric: XMLElement) {
        // Some editors write "part1verse2".
        verse = lyric.attributes["number"]?.suffix(20).split { !$0.isNumber }.last.flatMap { Int($0) } ?? 1
        // An elision stands between two words that share the note.
        text = lyric.children.map { $0.name == "text" ? $0.text : $0.name == "elision" ? " " : "" }.joined()
        endsWord = !["begin", "middle"].contains(lyric.all("syllabic").last?.text)
        endsLine = lyric["end-line"] != nil || lyric["end-paragraph"] != nil
    }
}
