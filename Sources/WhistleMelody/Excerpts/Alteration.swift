import Glibc

/// How a clip may differ from its record: as many times as fast, and as many times as high.
struct Alteration: Equatable, Sendable {
    var tempo: Float = 1
    var pitch: Float = 1

    static let none: Alteration = Alteration()

    static let all: [Alteration] = speeds + tempos + keys

    /// From 0.75 to 1.35 times the speed.
    private static let speeds: [Alteration] = (-14...15).map { (step: Int) in
        let speed: Float = exp(Float(step) * speedStep)
        return Alteration(tempo: speed, pitch: speed)
    }
    /// From 0.75 to 1.5 times the tempo, in the same key.
    private static let tempos: [Alteration] = (-7...10).map { (step: Int) in
        Alteration(tempo: exp(Float(step) * tempoStep))
    }.filter { $0 != .none }
    /// Up to four semitones each way, at the same tempo.
    private static let keys: [Alteration] = (-4...4).map { (step: Int) in Alteration(pitch: exp2(Float(step) / 12)) }
        .filter { $0 != .none }

    private static let speedStep: Float = 0.02
    private static let tempoStep: Float = 0.04

    /// Those that lie between this one and the next in `all`. The index is that forgiving, and the check is not.
    var finer: [Alteration] {
        let shares: [Float] = (-5...5).map { Float($0) / 8 }
        let speeds: [Alteration] = shares.map { exp($0 * Alteration.speedStep) }.map {
            Alteration(tempo: tempo * $0, pitch: pitch * $0)
        }
        let tempos: [Alteration] = shares.map { Alteration(tempo: tempo * exp($0 * Alteration.tempoStep)) }
        if self == .none { return speeds + tempos }
        return pitch == 1 ? tempos : speeds
    }

    /// The peaks as the record would have had them.
    func undone(on peaks: [Peak]) -> [Peak] {
        peaks.compactMap { peak in
            let step: Int = Peak.pitch(ofBin: peak.bin / pitch)
            guard (0..<Peak.pitchCount).contains(step) else { return nil }
            return Peak(
                frame: Int32((Float(peak.frame) * tempo).rounded()), pitch: Int16(step), strength: peak.strength)
        }
    }
}
