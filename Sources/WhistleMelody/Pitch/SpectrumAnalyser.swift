import CKissFFT
import Glibc

/// Power spectra of overlapping windows.
final class SpectrumAnalyser {
    /// High enough for a whistle at 4,000 Hz.
    static let sampleRate: Int = 10_000
    /// Long enough to part the harmonics of a voice at 70 Hz.
    static let windowLength: Int = 640
    private static let size: Int = 1024
    static let hertzPerBin: Float = Float(sampleRate) / Float(size)
    /// Up to 4,375 Hz.
    static let binCount: Int = 448

    private let plan: kiss_fftr_cfg? = kiss_fftr_alloc(Int32(size), 0, nil, nil)
    private var padded: [Float] = Array(repeating: 0, count: size)
    private var transform: [kiss_fft_cpx] = Array(repeating: kiss_fft_cpx(), count: size / 2 + 1)
    /// Hann's, scaled so that a full-scale tone has a power of 1.
    private static let window: [Float] = (0..<windowLength).map {
        (1 - cos(2 * .pi * (Float($0) + 0.5) / Float(windowLength))) * 2 / Float(windowLength)
    }

    deinit { free(UnsafeMutableRawPointer(plan)) }

    /// The spectrum of the window that begins at `start`.
    func power(of samples: [Float], from start: Int) -> [Float] {
        let window: [Float] = SpectrumAnalyser.window
        samples.withUnsafeBufferPointer { samples in
            padded.withUnsafeMutableBufferPointer { padded in
                for index in 0..<window.count { padded[index] = samples[start &+ index] * window[index] }
            }
        }
        kiss_fftr(plan, padded, &transform)
        return transform.withUnsafeBufferPointer { transform in
            [Float](unsafeUninitializedCapacity: SpectrumAnalyser.binCount) { power, count in
                count = SpectrumAnalyser.binCount
                for bin in 0..<count {
                    power[bin] = transform[bin].r * transform[bin].r + transform[bin].i * transform[bin].i
                }
            }
        }
    }
}
