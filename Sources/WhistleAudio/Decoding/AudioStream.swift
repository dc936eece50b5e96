import WhistleSystem

/// The shape of decoded audio. A frame is one sample from each channel.
package struct StreamLayout: Codable, Equatable, Sendable {
    package let sampleRate: Int
    package let channels: Int

    package init(sampleRate: Int, channels: Int) {
        self.sampleRate = sampleRate
        self.channels = channels
    }

    /// Small enough for the Vorbis encoder, which keeps a whole write on the stack.
    static let blockFrames: Int = 4096
}

/// A decoder part-way through a file.
protocol AudioSource: AnyObject {
    var layout: StreamLayout { get }
    /// Fills the buffer with interleaved frames, and returns how many. Zero is the end.
    func read(into buffer: UnsafeMutableBufferPointer<Float>) throws -> Int
}

/// Whatever takes decoded audio, as blocks of interleaved, finite samples.
package protocol AudioSink: AnyObject {
    func take(_ samples: UnsafeBufferPointer<Float>) throws
}

/// What decoding learned about a file, beside its samples.
struct DecodeReport {
    var format: String
    var frames: Int = 0
    var tags: Tags.Found = []
    var isIncomplete: Bool = false
    /// Only a part was wanted, and what follows it was not read.
    var isStoppedAfterPart: Bool = false
    /// Samples that were NaN or infinite, and were read as zero.
    var spoiledSamples: Int = 0
    /// Whether 16 bits would lose some of the detail.
    var isHighResolution: Bool = false
}
