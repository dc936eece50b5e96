import WhistleSystem

/// A tune's words: the w: lines under its music, verse after verse, and then the W: lines that are printed below it.
struct ABCWords {
    private var verses: [Verse] = []
    /// For each voice, the places in `verses` of its first verse, its second, and so on.
    private var placesByVoice: [Substring: [Int]] = [:]
    private var voice: Substring = ""
    /// How many verses have had their turn under the latest line of music.
    private var versesRead: Int = 0
    private var printed: Verse = Verse(marksLines: true)

    init(_ lines: [ABCLine]) {
        var lastField: (name: Character, value: String)?
        for line in lines {
            guard let (name, value) = line.field else {
                versesRead = 0
                if let mark: Range<String.Index> = line.text.firstRange(of: "[V:") {
                    enter(voice: line.text[mark.upperBound...])
                }
                continue
            }
            // Before "+:" was brought in, a backslash continued a line.
            let continues: Bool = name == "+" || (name == lastField?.name && lastField?.value.last == "\\")
            lastField = (name == "+" ? lastField?.name ?? name : name, value)
            let text: Substring = value.dropLast(value.last == "\\" ? 1 : 0)
            switch lastField?.name {
            case "V": enter(voice: text)
            case "w":
                if !continues || versesRead == 0 { versesRead += 1 }
                read(aligned: ABCText.decoded(String(text)))
            case "W":
                if !continues { printed.endLine() }
                printed.add(ABCText.decoded(String(text)) + " ")
            default: break
            }
        }
    }

    /// Voices that sing the same words give them once.
    var lyrics: Lyrics? {
        Lyrics(tidying: (verses + [printed]).map(\.unnumberedLines).distinct.flatMap { $0 })
    }

    private mutating func enter(voice heading: Substring) {
        voice = heading.drop(while: \.isWhitespace).prefix(40).prefix { !$0.isWhitespace && $0 != "]" }
    }

    private mutating func read(aligned text: String) {
        if placesByVoice[voice, default: []].count < versesRead {
            placesByVoice[voice, default: []].append(verses.count)
            verses.append(Verse(marksLines: false))
        }
        guard let place: Int = placesByVoice[voice]?.dropFirst(versesRead - 1).first else { return }
        var syllable: String = ""
        for character in text + " " {
            switch character {
            case "-" where syllable.last == "\\": syllable = syllable.dropLast() + "-"
            case "-", " ", "\t", "*", "|":
                if !syllable.isEmpty { verses[place].add(syllable + " ") }
                // A hyphen joins across spaces, skipped notes and the end of the line.
                if character == "-" { verses[place].continueWord() }
                syllable = ""
            case "~": syllable += " "
            case "_": break
            default: syllable.append(character)
            }
        }
    }
}
