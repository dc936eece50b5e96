/// Finds the sung or leading melody of a record, holding only some seconds of its sound at a time.
package final class MelodyExtractor {
    /// Raise this when a change would give other notes, and records are listened to again when next added.
    package static let version: Int = 1
    package static let sampleRate: Int = SpectrumAnalyser.sampleRate

    private static let stretchFrames: Int = 20 * Contour.rate
    /// What the network hears on each side of a stretch.
    private static let contextFrames: Int = Contour.rate

    private var middle: [Float] = SpectrumAnalyser.padding
    private var side: [Float] = SpectrumAnalyser.padding
    private var bands: [Bands] = []
    private var sung: [Contour.Frame] = []
    private var played: [Contour.Frame] = []

    /// It is given the same spectra, which saves making them twice.
    package let peakFinder: PeakFinder = PeakFinder()

    package init() {}

    /// Takes the next stereo frames, at `sampleRate`.
    package func take(_ block: UnsafeBufferPointer<Float>) {
        for left in stride(from: 0, to: block.count - 1, by: 2) {
            middle.append((block[left] + block[left + 1]) / 2)
            side.append((block[left] - block[left + 1]) / 2)
        }
        analyse(isLast: false)
    }

    private func analyse(isLast: Bool) {
        let sides: [[Float]] = SpectrumAnalyser.takeSpectra(from: &side, isLast: isLast)
        for spectra in zip(SpectrumAnalyser.takeSpectra(from: &middle, isLast: isLast), sides) {
            peakFinder.take(spectrum: spectra.0)
            bands.append(Bands(middle: spectra.0, side: spectra.1))
            if bands.count == Self.stretchFrames + 2 * Self.contextFrames { settle(holdingBack: Self.contextFrames) }
        }
    }

    /// The notes, at their times in the record.
    package func finish() -> Melody {
        middle += SpectrumAnalyser.padding
        side += SpectrumAnalyser.padding
        analyse(isLast: true)
        settle(holdingBack: 0)
        return Self.leading(sung: Contour(frames: sung).melody, played: Contour(frames: played).melody)
    }

    private func settle(holdingBack context: Int) {
        let odds: MelodyNetwork.Odds = MelodyNetwork.odds(in: Bands.features(of: bands))
        let settled: Range<Int> = (sung.isEmpty ? 0 : Self.contextFrames)..<bands.count - context
        sung += LeadingPath.best(for: .voice, through: odds)[settled]
        played += LeadingPath.best(for: .instrument, through: odds)[settled]
        bands = bands.suffix(2 * context)
    }

    /// The voice leads wherever it sings, and an instrument in its long rests: introductions, solos and instrumentals.
    static func leading(sung: Melody, played: Melody) -> Melody {
        // A scrap by itself is an instrument that the network took for a voice.
        let phrases: [[Note]] = sung.phrases.filter { $0.map(\.length).reduce(0, +) >= 0.8 }
        // A rest this long makes the matcher expect someone to start there.
        let margin: Float = 2.1
        var notes: [Note] = []
        var rest: ArraySlice<Note> = played.notes[...]
        for phrase in phrases + [[]] {
            let from: Float = notes.last?.end ?? -.infinity
            let until: Float = phrase.first?.start ?? .infinity
            let between: ArraySlice<Note> = rest.prefix { $0.end + margin < until }
            rest = rest.dropFirst(between.count)
            notes += Melody(notes: between.filter { $0.start > from + margin }).phrases.filter { $0.count >= 4 }
                .joined()
            notes += phrase
        }
        return Melody(notes: notes)
    }
}

extension Melody {
    /// The notes, parted at rests of over a second.
    fileprivate var phrases: [[Note]] {
        notes.reduce(into: []) { phrases, note in
            if note.start - (phrases.last?.last?.end ?? -.infinity) > 1 { phrases.append([]) }
            phrases[phrases.count - 1].append(note)
        }
    }
}
