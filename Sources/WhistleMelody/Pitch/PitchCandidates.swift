import CSpectrum
import Glibc

/// The pitches that one spectrum could be.
///
/// It works from the spectrum's peaks, and asks which fundamental explains them best with the lowest harmonics.
/// A whistle's lone peak is its own fundamental, so the octave errors of period-based voice trackers cannot arise.
struct PitchCandidates {
    /// Best first. `salience` is from 0 to 1.
    private(set) var choices: [(pitch: Float, salience: Float)] = []
    /// The power of the peaks that the best choice explains.
    private(set) var power: Float = 0
    /// That power as a share of all that is not background.
    private(set) var clarity: Float = 0

    private struct Peak {
        let hertz: Float
        let power: Float
        /// Compressed, so that one strong formant does not outvote the other harmonics.
        let weight: Float
    }

    private static let range: ClosedRange<Float> = 62...4300
    private static let mostPeaks: Int = 10
    private static let mostChoices: Int = 4
    private static let bandBins: Int = 32
    /// How many times its background, and the valleys around it, a peak must exceed.
    private static let overBackground: Float = 3
    private static let overBreath: Float = 4
    private static let compression: Float = 0.3
    /// Falling, so that half the true pitch, which explains the same peaks, explains them less well.
    private static let harmonicWeights: [Float] = (0...72).map { $0 == 0 ? 0 : pow(Float($0), -0.35) }

    init(spectrum: [Float], background: [Float]) {
        let (peaks, total): ([Peak], Float) = PitchCandidates.peaks(in: spectrum, background: background)
        let allWeight: Float = peaks.reduce(0) { $0 + $1.weight }
        var fits: [(hertz: Float, score: Float, power: Float)] = []
        for (rank, peak) in peaks.prefix(4).enumerated() {
            for harmonic in 1...(rank == 0 ? 10 : 4) {
                let hertz: Float = peak.hertz / Float(harmonic)
                guard PitchCandidates.range.contains(hertz),
                    !fits.contains(where: { abs($0.hertz / hertz - 1) < 0.025 })
                else { continue }
                fits.append(PitchCandidates.fit(hertz, to: peaks))
            }
        }
        fits.sort { $0.score > $1.score }
        guard let best = fits.first, best.score > 0 else { return }
        choices = fits.prefix(PitchCandidates.mostChoices).map {
            (69 + 12 * log2($0.hertz / 440), max(0, $0.score) / allWeight)
        }
        power = best.power
        // A tone's power is spread over about 2.4 bins by the window and the padding.
        clarity = min(1, 2.4 * best.power / total)
    }

    /// Peaks on a harmonic count for a fundamental, and those between harmonics against it.
    private static func fit(_ hertz: Float, to peaks: [Peak]) -> (hertz: Float, score: Float, power: Float) {
        var score: Float = 0
        var power: Float = 0
        var sum: Float = 0
        var weights: Float = 0
        for peak in peaks {
            let ratio: Float = peak.hertz / hertz
            let harmonic: Int = max(1, Int(ratio + 0.5))
            let miss: Float = abs(ratio - Float(harmonic))
            score += peak.weight * harmonicWeights[harmonic] * max(-0.3, 1 - 25 * miss * miss)
            guard miss < 0.12 else { continue }
            power += peak.power
            sum += peak.power * peak.hertz / Float(harmonic)
            weights += peak.power
        }
        return (weights > 0 ? sum / weights : hertz, score, power)
    }

    /// The strongest peaks that stand clear of the background and of the breath around them, and the power in all.
    private static func peaks(in spectrum: [Float], background: [Float]) -> ([Peak], total: Float) {
        var excess: [Float] = Array(repeating: 0, count: spectrum.count)
        var total: Float = 1e-20
        for band in stride(from: 0, to: spectrum.count, by: bandBins) {
            let first: Int = max(6, band)
            let end: Int = min(spectrum.count - 1, band + bandBins)
            total += find_peaks(spectrum, background, Int32(first), Int32(end), overBackground, overBreath, &excess)
        }
        var found: [(bin: Int, excess: Float)] = []
        found.reserveCapacity(32)
        for bin in excess.indices where excess[bin] > 0 { found.append((bin, excess[bin])) }
        // Anything 30 dB below the strongest may be one of its side lobes.
        let weakest: Float = (found.map(\.excess).max() ?? 0) / 1000
        let kept = found.filter { $0.excess > weakest }.sorted { $0.excess > $1.excess }.prefix(mostPeaks)
        let peaks: [Peak] = kept.map { bin, excess in
            let left: Float = log(spectrum[bin - 1] + 1e-20)
            let top: Float = log(spectrum[bin])
            let right: Float = log(spectrum[bin + 1] + 1e-20)
            let shift: Float = max(-0.5, min(0.5, 0.5 * (right - left) / max(1e-6, 2 * top - left - right)))
            return Peak(
                hertz: (Float(bin) + shift) * SpectrumAnalyser.hertzPerBin, power: excess,
                weight: pow(excess, compression))
        }
        return (peaks, total)
    }
}
