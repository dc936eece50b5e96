import Glibc

/// Synthetic records, and what happens to a few seconds of one on its way to a microphone. All are mono.
extension Clip {
    package var samples: [Float] { channels[0] }

    /// Three plucked instruments and a drum, at a tempo and in a key of its own.
    package static func inventedRecord(_ seed: Int, seconds: Double = 30) -> Clip {
        var chance = Seeded(seed)
        let rate = 10_000
        var sound = [Float](repeating: 0, count: Int(seconds * Double(rate)))
        let beat = Int(Double(rate) * .random(in: 0.2...0.32, using: &chance))
        let key = Double.random(in: 0..<12, using: &chance)
        for start in stride(from: 0, to: sound.count, by: beat) {
            for lowest in [40.0, 55, 67] where Int.random(in: 0..<3, using: &chance) > 0 {
                let pitch = lowest + key + [0, 2, 4, 5, 7, 9, 11, 12][.random(in: 0..<8, using: &chance)]
                let step = 2 * .pi * 440 * pow(2, (pitch - 69) / 12) / Double(rate)
                for harmonic in stride(from: 1.0, through: min(6, 3 / step), by: 1) {
                    // A fading sine, by recurrence, which is far quicker than calling sin.
                    let fading = exp(-(4 + harmonic) / Double(rate))
                    let turn = 2 * fading * cos(step * harmonic)
                    var (before, now) = (0.0, 0.08 * sin(step * harmonic) / harmonic)
                    for index in start..<min(sound.count, start + 3 * beat) {
                        sound[index] += Float(now)
                        (before, now) = (now, turn * now - fading * fading * before)
                    }
                }
            }
            for index in start..<min(sound.count, start + 600) {
                sound[index] += .random(in: -0.15...0.15, using: &chance) * exp(Float(start - index) / 150)
            }
        }
        return Clip(channels: [sound], rate: rate)
    }

    package static func noise(seconds: Double, seed: Int = 1) -> Clip {
        var chance = Seeded(seed)
        return Clip(
            channels: [(0..<Int(seconds * 10_000)).map { _ in .random(in: -0.1...0.1, using: &chance) }], rate: 10_000)
    }

    package func part(from start: Double, seconds: Double) -> Clip {
        Clip(
            channels: [Array(samples.dropFirst(Int(start * Double(rate))).prefix(Int(seconds * Double(rate))))],
            rate: rate)
    }

    package func followed(by other: Clip) -> Clip { Clip(channels: [samples + other.samples], rate: rate) }

    package func repeated(_ count: Int) -> Clip {
        Clip(channels: [Array(repeatElement(samples, count: count).joined())], rate: rate)
    }

    /// Faster and higher, as on a tape.
    package func played(at speed: Double) -> Clip {
        let resampled = stride(from: 0, to: Double(samples.count - 1), by: speed).map { place in
            let share = Float(place - place.rounded(.down))
            return samples[Int(place)] * (1 - share) + samples[Int(place) + 1] * share
        }
        return Clip(channels: [resampled], rate: rate)
    }

    /// With echoes, and with another sound at so many decibels above it.
    package func inARoom(with other: Clip, at decibels: Float) -> Clip {
        var chance = Seeded(samples.count)
        var heard = samples
        for _ in 0..<30 {
            let delay = Int.random(in: 50..<2000, using: &chance)
            let gain = Float.random(in: -0.6...0.6, using: &chance) * exp(-Float(delay) / 600)
            for index in delay..<heard.count { heard[index] += gain * samples[index - delay] }
        }
        func loudness(_ sound: [Float]) -> Float {
            (sound.reduce(0) { $0 + $1 * $1 } / Float(sound.count)).squareRoot()
        }
        let gain = loudness(heard) / loudness(other.samples) * pow(10, decibels / 20)
        return Clip(channels: [zip(heard, other.samples).map { 0.5 * ($0 + gain * $1) }], rate: rate)
    }
}
