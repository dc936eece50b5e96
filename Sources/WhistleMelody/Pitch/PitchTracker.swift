/// Follows the pitch of a whistle or a voice through a recording, holding only some seconds of it at a time.
package final class PitchTracker {
    /// Raise this when a change would give other contours, and stored ones are made again.
    package static let version: Int = 1
    package static let sampleRate: Int = SpectrumAnalyser.sampleRate

    /// The stretch over which background and loudness are judged.
    private static let stretchFrames: Int = 10 * Contour.rate

    private var samples: [Float] = SpectrumAnalyser.padding
    private var spectra: [[Float]] = []
    private var frames: [Contour.Frame] = []
    /// How much of what has been settled so far has a pitch.
    package private(set) var pitchedSeconds: Double = 0

    package init() {}

    /// Takes the next mono samples, at `sampleRate`.
    package func take(_ block: UnsafeBufferPointer<Float>) {
        samples += block
        analyse(isLast: false)
    }

    private func analyse(isLast: Bool) {
        for spectrum in SpectrumAnalyser.takeSpectra(from: &samples, isLast: isLast) {
            spectra.append(spectrum)
            // Half a stretch is held back, so that the last is never too short to judge.
            if spectra.count == PitchTracker.stretchFrames * 3 / 2 { settle(PitchTracker.stretchFrames) }
        }
    }

    package func finish() -> Contour {
        samples += SpectrumAnalyser.padding
        analyse(isLast: true)
        settle(spectra.count)
        return Contour(frames: frames)
    }

    private func settle(_ count: Int) {
        let background: [Float] = Background.spectrum(of: spectra)
        frames += PitchPath.best(
            through: spectra.prefix(count).map { PitchCandidates(spectrum: $0, background: background) })
        spectra.removeFirst(count)
        pitchedSeconds += Double(frames.suffix(count).count { $0.pitch > 0 }) / Double(Contour.rate)
    }
}
