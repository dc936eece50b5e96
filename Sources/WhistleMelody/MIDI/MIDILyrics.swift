import WhistleSystem

extension MIDIFile {
    /// The words of the track that has most, since many files hold them twice. `clock` converts ticks to seconds.
    func lyrics(clock: (Int) -> Double) -> Lyrics? {
        let streams: [[MIDITrack.Text]] = tracks.map(\.lyricEvents) + tracks.map(\.textEvents).filter(isSoftKaraoke)
        let sung: [[MIDITrack.Text]] = streams.map { $0.filter { !$0.text.hasPrefix("@") } }
        guard let events: [MIDITrack.Text] = sung.max(by: { $0.count < $1.count }) else { return nil }
        let texts: [String] = events.map { withoutMarkup($0.text) }
        // By the standard a space ends a word. Notation programs write none, and put hyphens inside words instead.
        let marksWords: Bool = 10 * texts.count { $0.hasPrefix(" ") || $0.hasSuffix(" ") } > texts.count
        var verse = Verse(marksLines: 30 * texts.count { $0.contains(where: isLineBreak) } > texts.count)
        for (event, text) in zip(events, texts) {
            let pieces: [Substring] = text.split(omittingEmptySubsequences: false, whereSeparator: isLineBreak)
            for (index, piece) in pieces.enumerated() {
                if index > 0 { verse.endLine() }
                verse.add(hyphenated: piece, endsWord: !marksWords, at: clock(event.tick))
            }
        }
        return Lyrics(tidying: verse.unnumberedLines)
    }

    /// Other files use text events for remarks.
    private func isSoftKaraoke(_ events: [MIDITrack.Text]) -> Bool {
        events.contains { $0.text.hasPrefix("/") || $0.text.hasPrefix("\\") }
            && events.contains { $0.tick != events.first?.tick }
    }

    private func isLineBreak(_ character: Character) -> Bool {
        character.isNewline || character == "/" || character == "\\"
    }

    /// Takes out the MIDI association's {tags} and [readings], and the underscore that holds a syllable.
    private func withoutMarkup(_ text: String) -> String {
        // Only at the end is "\r" surely a line break, and not a new page that starts with an R.
        let endsLine: Bool = text.hasSuffix("\\r") || text.hasSuffix("\\n")
        var isInside: Bool = false
        return (endsLine ? String(text.dropLast()) : text).filter { character in
            if character == "{" || character == "[" { isInside = true }
            defer { if character == "}" || character == "]" { isInside = false } }
            return !isInside && character != "_"
        }
    }
}
