import Glibc

/// Follows the pitch of a whistle or a voice through a recording, holding only some seconds of it at a time.
package final class PitchTracker {
    /// Raise this when a change would give other contours, and stored ones are made again.
    package static let version: Int = 1
    package static let sampleRate: Int = SpectrumAnalyser.sampleRate

    private static let hop: Int = sampleRate / Contour.rate
    /// The stretch over which background and loudness are judged.
    private static let stretchFrames: Int = 10 * Contour.rate

    private let analyser: SpectrumAnalyser = SpectrumAnalyser()
    /// Starts with silence, so that the first window is centred on the first frame.
    private var samples: [Float] = Array(repeating: 0, count: (SpectrumAnalyser.windowLength - hop) / 2)
    private var spectra: [[Float]] = []
    private var frames: [Contour.Frame] = []
    /// How much of what has been settled so far has a pitch.
    package private(set) var pitchedSeconds: Double = 0

    package init() {}

    /// Takes the next mono samples, at `sampleRate`.
    package func take(_ block: UnsafeBufferPointer<Float>) {
        samples += block
        var start: Int = 0
        while start + SpectrumAnalyser.windowLength <= samples.count {
            spectra.append(analyser.power(of: samples, from: start))
            start += PitchTracker.hop
            // Half a stretch is held back, so that the last is never too short to judge.
            if spectra.count == PitchTracker.stretchFrames * 3 / 2 { settle(PitchTracker.stretchFrames) }
        }
        samples.removeFirst(start)
    }

    package func finish() -> Contour {
        [Float](repeating: 0, count: (SpectrumAnalyser.windowLength - PitchTracker.hop) / 2).withUnsafeBufferPointer(
            take)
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
