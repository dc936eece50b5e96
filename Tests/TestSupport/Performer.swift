import Glibc

/// A synthetic singer or whistler, with a person's faults.
package struct Performer: Sendable {
    /// The note that the melody is centred on.
    package var centre: Double
    package var harmonics: [Double]
    /// 2 is twice as fast as written.
    package var speed = 1.0
    /// The most that a note is out, in semitones, and that its length is out, as a share.
    package var sloppiness = 0.0
    /// Semitones a second.
    package var drift = 0.0
    package var noise = 0.005
    package var hum = 0.0
    package var echo = 0.0
    package var seed = 1

    package static let whistler = Performer(centre: 88, harmonics: [1, 0.03])
    /// The fundamental is weak, as through a phone's microphone.
    package static let singer = Performer(centre: 52, harmonics: [0.3, 1, 0.7, 0.4, 0.3, 0.1])

    package init(centre: Double, harmonics: [Double]) {
        self.centre = centre
        self.harmonics = harmonics
    }

    package func perform(_ notes: [(pitch: Double, seconds: Double)], rate: Int = 10_000) -> Clip {
        var chance = Seeded(seed)
        let shift = centre - notes.map(\.pitch).sorted()[notes.count / 2]
        var dry = [Double](repeating: 0, count: rate / 4)
        var phase = 0.0
        var pitch = notes[0].pitch + shift
        for note in notes {
            let target =
                note.pitch + shift + sloppiness * .random(in: -1...1, using: &chance) + drift * Double(dry.count)
                / Double(rate)
            let count = Int(
                note.seconds / speed * (1 + sloppiness * .random(in: -0.4...0.4, using: &chance)) * Double(rate))
            for index in 0..<count {
                let time = Double(index) / Double(rate)
                pitch += (target - pitch) * 80 / Double(rate)
                phase += 2 * .pi * 440 * pow(2, (pitch + 0.15 * sin(35 * time) - 69) / 12) / Double(rate)
                var tone = 0.0
                for number in 0..<harmonics.count
                where Double(number + 1) * 440 * pow(2, (target - 69) / 12) < Double(rate) / 2 {
                    tone += harmonics[number] * sin(phase * Double(number + 1))
                }
                dry.append(
                    0.2 * tone * max(0, min(1, time / 0.02, (Double(count - index) / Double(rate) - 0.02) / 0.03)))
            }
        }
        dry += [Double](repeating: 0, count: rate / 4)
        let samples = dry.indices.map { index in
            let mains = 2 * Double.pi * 50 * Double(index) / Double(rate)
            let reflections = echo * (dry[max(0, index - rate / 43)] + 0.5 * dry[max(0, index - rate / 13)])
            return Float(
                dry[index] + reflections + hum * (sin(mains) + sin(2 * mains) + 0.5 * sin(3 * mains)) + noise
                    * .random(in: -1.7...1.7, using: &chance))
        }
        return Clip(channels: [samples], rate: rate)
    }
}

/// A song that is in no tunebook: a seeded random walk.
package func inventedSong(_ seed: Int, notes: Int = 20) -> [(pitch: Double, seconds: Double)] {
    var chance = Seeded(seed)
    var degree = 5
    let scale: [Double] = [55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72]
    return (0..<notes).map { _ in
        degree = abs(degree + [-3, -2, -1, 1, 2, 3][Int.random(in: 0..<6, using: &chance)])
        degree = min(degree, 20 - degree)
        return (scale[degree], [0.25, 0.25, 0.5, 0.5, 0.75][Int.random(in: 0..<5, using: &chance)])
    }
}
