import CSpectrum
import Glibc

/// Power spectra of overlapping windows.
enum SpectrumAnalyser {
    /// High enough for a whistle at 4,000 Hz.
    static let sampleRate: Int = 10_000
    /// Long enough to part the harmonics of a voice at 70 Hz.
    static let windowLength: Int = 640
    /// The samples from one window to the next.
    static let hop: Int = sampleRate / Contour.rate
    static let hertzPerBin: Float = Float(sampleRate) / Float(spectrum_size)
    /// Up to 4,375 Hz.
    static let binCount: Int = 448
    /// Silence for each end of a recording, so that windows are centred on their frames.
    static let padding: [Float] = Array(repeating: 0, count: (windowLength - hop) / 2)

    /// Hann's, scaled so that a full-scale tone has a power of 1.
    static let window: [Float] = (0..<windowLength).map {
        (1 - cos(2 * .pi * (Float($0) + 0.5) / Float(windowLength))) * 2 / Float(windowLength)
    }
    private static let turns: [Float] = (0..<spectrum_size / 2).flatMap { index -> [Float] in
        let angle: Double = 2 * .pi * Double(index) / Double(spectrum_size)
        return [Float(cos(angle)), Float(sin(angle))]
    }

    /// Takes windows from the start of the samples, and leaves what the next will need.
    /// Until the last call it waits for enough to fill every lane of the transform.
    static func takeSpectra(from samples: inout [Float], isLast: Bool) -> [[Float]] {
        let available: Int = max(0, samples.count - windowLength + hop) / hop
        let count: Int = isLast ? available : available - available % spectrum_lanes
        var spectra: [[Float]] = []
        var powers: [Float] = Array(repeating: 0, count: count == 0 ? 0 : spectrum_lanes * binCount)
        samples.withUnsafeBufferPointer { samples in
            for first in stride(from: 0, to: count, by: spectrum_lanes) {
                let starts: [UnsafePointer<Float>?] = (first..<first + spectrum_lanes).map {
                    samples.baseAddress?.advanced(by: min($0, count - 1) * hop)
                }
                power_spectra(starts, window, Int32(windowLength), turns, &powers, Int32(binCount))
                for lane in 0..<min(spectrum_lanes, count - first) {
                    spectra.append(Array(powers[lane * binCount..<(lane + 1) * binCount]))
                }
            }
        }
        samples.removeFirst(count * hop)
        return spectra
    }
}
