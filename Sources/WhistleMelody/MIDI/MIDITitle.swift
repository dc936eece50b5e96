import WhistleSystem

extension MIDIFile {
    /// What a karaoke file states, or else the first track's name, which by convention is the piece's.
    var credits: (title: String?, artist: String?) {
        let texts: [String] = tracks.flatMap(\.texts)
        let stated: [String] = texts.filter { $0.hasPrefix("@T") }.compactMap { $0.dropFirst(2).trimmed.nonEmpty }
        // The MIDI association's own form is "{#Title=…}".
        func tagged(_ name: String) -> String? {
            texts.flatMap { $0.split { "{}".contains($0) } }.compactMap { $0.splitOnce(at: "=") }
                .first { $0.before.lowercased() == "#" + name }?.after.nonEmpty
        }
        let artist: String? = stated.dropFirst().first.flatMap { TrackWords.isCredit($0) ? nil : $0 }
        return (stated.first ?? tagged("title") ?? firstTracksName, artist ?? tagged("artist"))
    }

    private var firstTracksName: String? {
        guard let first: MIDITrack = tracks.first, first.name != first.instrument else { return nil }
        let plays: Bool = first.eventCount > 2 * first.tempoChanges.count
        // A first track that plays, among others, is named for its instrument.
        if plays, tracks.count > 1 { return nil }
        // A name that could not be read has no letters, but is no filler: its loss must be reported.
        if first.name.isUnreadable { return first.name }
        // "Danny Boy (violin)" is a title and an instrument.
        let parts: [Substring] = first.name.replacing(" - ", with: "(").split(separator: "(")
        let hasSuffix: Bool = parts.count == 2 && TrackWords.isOnlyFiller(String(parts[1]))
        let name: String = hasSuffix ? parts[0].trimmed : first.name
        let words: [Substring] = TrackWords.split(name)
        // "Smooth Tenor Sax" is an instrument, and "The Magic Flute" and "Spanish Guitar" are not.
        let endsInInstrument: Bool =
            plays && (3...4).contains(words.count) && words.last.map(TrackWords.instruments.contains) == true
            && !words.contains(where: TrackWords.ofTitles.contains)
        return TrackWords.isOnlyFiller(name) || endsInInstrument || TrackWords.isCredit(name) ? nil : name
    }
}
