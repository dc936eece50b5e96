/// One line of notes in a score.
struct MusicXMLVoice {
    let notes: [MusicXMLPart.WrittenNote]
    /// Its part's place from the top of the page.
    let part: Int
    /// Whether its part has the name of a singer of the tune, such as "Soprano".
    let isNamedAsSung: Bool
    /// Whether its part has two full voices, as each staff of a hymn has.
    let isPaired: Bool

    private struct Onset: Hashable {
        let measure: Int
        /// In thousandths of a quarter note, so that parts with different divisions agree.
        let place: Double

        init(_ note: MusicXMLPart.WrittenNote) {
            measure = note.measure
            place = (note.start * 1000).rounded()
        }
    }

    /// The voice that carries the tune, and the one that carries the words. `voices` are from the top of the page.
    static func leading(among voices: [MusicXMLVoice]) -> (tune: MusicXMLVoice, words: MusicXMLVoice)? {
        let syllables: [Int] = voices.map { $0.notes.count { !$0.syllables.isEmpty } }
        let shares: [Int] =
            syllables.contains { $0 > 0 } ? syllables : voices.map { Set($0.notes.map(\.measure)).count }
        let largest: Int = shares.max() ?? 0
        guard let place: Int = shares.firstIndex(where: { 2 * $0 >= largest }) else { return nil }
        let words: MusicXMLVoice = voices[place]
        let sung: Set<Onset> = Set(words.notes.filter { !$0.syllables.isEmpty }.map(Onset.init))
        let height: Int = words.height
        // Words that several voices share are printed once, under whichever is nearest to them.
        let upper: MusicXMLVoice? = voices[..<place].first { voice in
            let isSinger: Bool = voice.part == words.part || voice.isNamedAsSung || (voice.isPaired && words.isPaired)
            return isSinger && voice.height >= height && voice.canSing(sung)
        }
        return (upper ?? words, words)
    }

    private var height: Int { notes.reduce(0) { $0 + $1.pitch } / max(1, notes.count) }

    /// It has a note for most of the syllables, and is no running accompaniment.
    private func canSing(_ syllables: Set<Onset>) -> Bool {
        let onsets: Set<Onset> = Set(notes.map(Onset.init))
        let shared: Int = onsets.count(where: syllables.contains)
        return 4 * shared >= 3 * syllables.count && 2 * shared >= onsets.count
    }
}
