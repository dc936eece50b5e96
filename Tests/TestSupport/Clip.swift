import Glibc
import WhistleSystem

/// Synthetic audio for tests.
package struct Clip: Sendable {
    package var channels: [[Float]]
    package var rate: Int

    package init(channels: [[Float]], rate: Int) {
        self.channels = channels
        self.rate = rate
    }

    /// A steady tone. Each pitch gives other bytes.
    package static func tone(_ hertz: Double = 1000, seconds: Double = 1, rate: Int = 8000, peak: Double = 0.5) -> Clip
    {
        let samples = (0..<Int(seconds * Double(rate))).map {
            Float(peak * sin(2 * .pi * hertz * Double($0) / Double(rate)))
        }
        return Clip(channels: [samples], rate: rate)
    }

    /// A distinct clip for each number.
    package static func numbered(_ number: Int, seconds: Double = 0.6) -> Clip {
        tone(601 + Double(number), seconds: seconds)
    }

    /// As 16-bit WAV.
    package var wav: [UInt8] {
        wav(tag: 1, width: 2) { Int(max(-32768, min(32767, ($0 * 32768).rounded()))) }
    }

    package var floatWAV: [UInt8] { wav(tag: 3, width: 4) { Int($0.bitPattern) } }

    /// As ffmpeg writes it with these output options, which must include `-f`.
    package func encoded(_ options: String, _ more: [String] = []) throws -> [UInt8] {
        let scratch = try Scratch()
        let words = options.split(separator: " ").map(String.init) + more
        try runTool(
            "ffmpeg",
            ["-v", "error", "-i", try scratch.write("in.wav", floatWAV).description] + words + ["\(scratch["out"])"])
        return try withExtendedLifetime(scratch) { try scratch["out"].read() }
    }

    /// What ffmpeg, a second opinion, hears in a file.
    package static func decoded(_ file: LocalPath, rate: Int, channels: Int = 1) throws -> Clip {
        let bytes = try runTool(
            "ffmpeg", ["-v", "error", "-i", "\(file)", "-ar", "\(rate)", "-ac", "\(channels)", "-f", "f32le", "-"])
        let samples = bytes.withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
        return Clip(
            channels: (0..<channels).map { stride(from: $0, to: samples.count, by: channels).map { samples[$0] } },
            rate: rate)
    }

    package var seconds: Double { Double(channels[0].count) / Double(rate) }

    /// The share of a channel's energy, over its middle half, that lies at one frequency.
    package func purity(at hertz: Double, channel: Int = 0) -> Double {
        let samples = channels[channel]
        var real = 0.0
        var imaginary = 0.0
        var energy = 1e-12
        for index in samples.count / 4..<samples.count * 3 / 4 {
            let value = Double(samples[index])
            let angle = 2 * .pi * hertz * Double(index) / Double(rate)
            real += value * cos(angle)
            imaginary += value * sin(angle)
            energy += value * value
        }
        return 4 * (real * real + imaginary * imaginary) / (energy * Double(samples.count))
    }

    private func wav(tag: Int, width: Int, encode: (Float) -> Int) -> [UInt8] {
        var data: [UInt8] = []
        for frame in channels[0].indices {
            for channel in channels {
                let value = encode(channel[frame])
                for place in 0..<width { data.append(UInt8(truncatingIfNeeded: value >> (8 * place))) }
            }
        }
        let block = width * channels.count
        let format = [(16, 4), (tag, 2), (channels.count, 2), (rate, 4), (rate * block, 4), (block, 2), (8 * width, 2)]
        let parts = [
            Array("RIFF".utf8), littleEndian(36 + data.count, 4), Array("WAVEfmt ".utf8), format.flatMap(littleEndian),
            Array("data".utf8), littleEndian(data.count, 4), data,
        ]
        return parts.flatMap { $0 }
    }
}

package func littleEndian(_ value: Int, _ width: Int) -> [UInt8] {
    (0..<width).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
}
