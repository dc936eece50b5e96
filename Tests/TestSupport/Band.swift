import Glibc

extension Performer {
    /// A synthetic record: after an introduction, this singer, with a guitar, a bass and drums as loud as the voice.
    /// Nothing like it was in the extractor's training.
    package func record(
        _ song: [(pitch: Double, seconds: Double)], after introduction: Double = 4, stereo: Bool = false
    )
        -> Clip
    {
        let rate = 10_000
        var chance = Seeded(seed)
        let sung = perform(song, rate: rate).channels[0]
        let voice = [Float](repeating: 0, count: Int((introduction - 0.25) * Double(rate))) + sung
        var guitar = [Float](repeating: 0, count: voice.count)
        var rhythm = [Float](repeating: 0, count: voice.count)
        func pluck(_ pitch: Double, at start: Int, into sound: inout [Float]) {
            let step = 2 * .pi * 440 * pow(2, (pitch - 69) / 12) / Double(rate)
            for harmonic in stride(from: 1.0, through: min(8, 3 / step), by: 1) {
                for index in 0..<min(rate / 2, sound.count - start) {
                    let fading = exp(-Double(index) / Double(rate) * (1 + harmonic / 4))
                    sound[start + index] += Float(fading * sin(step * harmonic * Double(index)) / harmonic)
                }
            }
        }
        let key = centre - song.map(\.pitch).sorted()[song.count / 2]
        var chord: [Double] = []
        for (beat, start) in stride(from: 0, to: voice.count, by: rate / 2).enumerated() {
            if beat % 4 == 0 {
                chord = [[60, 64, 67], [60, 65, 69], [62, 67, 71]][.random(in: 0..<3, using: &chance)]
            }
            for pitch in chord { pluck(pitch + key, at: start, into: &guitar) }
            pluck(chord[0] + key - 12, at: start, into: &rhythm)
            for index in 0..<min(rate / 10, voice.count - start) {
                rhythm[start + index] += .random(in: -3...3, using: &chance) * exp(-Float(index) / 250)
            }
        }
        func loudness(_ sound: [Float]) -> Float {
            (sound.reduce(0) { $0 + $1 * $1 } / Float(sound.count)).squareRoot()
        }
        let gain = loudness(sung) / loudness(zip(guitar, rhythm).map(+))
        let channels = (stereo ? [1.6, 0.4] : [1]).map { (pan: Float) in
            voice.indices.map { 0.4 * (voice[$0] + gain * (pan * guitar[$0] + rhythm[$0])) }
        }
        return Clip(channels: channels, rate: rate)
    }
}
