import Glibc

extension Melody {
    package static let synthesisRate: Int = 22_050

    /// The melody on a soft, flute-like tone, a note at a time, moved by octaves to where small speakers can play it.
    package var synthesised: some Sequence<[Float]> {
        let rate = Float(Melody.synthesisRate)
        let shift: Float = ((72 - (notes.map(\.pitch).quantile(0.5) ?? 72)) / 12).rounded() * 12
        return zip(notes, notes.dropFirst().map(\.start) + [Float(seconds) + 0.2]).lazy.map { note, next in
            let step: Double = 2 * .pi * 440 * pow(2, Double(note.pitch + shift - 69) / 12) / Double(rate)
            let length: Float = min(note.length, 8)
            return (0..<Int(min(next - note.start, length + 2) * rate)).map { index in
                let time: Float = Float(index) / rate
                let phase: Double = step * Double(index)
                let swell: Float = max(0, min(1, time / 0.015, (length - 0.015 - time) / 0.04)) * exp(-0.6 * time)
                return 0.4 * swell * Float(sin(phase) + 0.25 * sin(2 * phase) + 0.08 * sin(3 * phase))
            }
        }
    }
}
