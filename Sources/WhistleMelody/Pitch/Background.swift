/// The sound that never stops during a stretch of a recording: mains hum, fans, hiss.
enum Background {
    private static let framesPerBlock: Int = 8

    /// For each bin, the quietest that it gets for a fifth of a second. A melody moves on, and so leaves no trace.
    static func spectrum(of spectra: [[Float]]) -> [Float] {
        let bins: Int = SpectrumAnalyser.binCount
        var quietest: [Float] = Array(repeating: .infinity, count: bins)
        var total: Float = 0
        // The outermost windows reach past the recording's ends, where even hum is absent.
        let starts: [Int] = Array(stride(from: 1, through: spectra.count - framesPerBlock - 1, by: framesPerBlock))
        for start in starts {
            var mean: [Float] = Array(repeating: 0, count: bins)
            mean.withUnsafeMutableBufferPointer { mean in
                for spectrum in spectra[start..<start + framesPerBlock] {
                    spectrum.withUnsafeBufferPointer {
                        for bin in 0..<bins { mean[bin] += $0[bin] / Float(framesPerBlock) }
                    }
                }
            }
            let power: Float = mean.reduce(0, +)
            // Digital silence, as before a microphone opens, says nothing of the room.
            guard power > 1e-10 else { continue }
            total += power
            for bin in 0..<bins { quietest[bin] = min(quietest[bin], mean[bin]) }
        }
        guard total > 0 else { return Array(repeating: 0, count: bins) }
        // One held note never stops either. When there is nothing else, only the range of mains hum is background.
        let isOneNote: Bool = quietest.reduce(0, +) > 0.8 * total / Float(starts.count)
        let humBins = Int(200 / SpectrumAnalyser.hertzPerBin)
        return quietest.enumerated().map { isOneNote && $0 > humBins ? 0 : $1 }
    }
}
