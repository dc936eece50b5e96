/// The technical facts of a recording.
public struct Audio: Codable, Hashable, Sendable {
    /// The hash of the original file. Nil for everyone but the owner.
    public let sha256: String?
    public let bytes: Int
    /// The container, named by its usual extension and found from the bytes.
    public let format: String
    public let seconds: Double
    public let sampleRate: Int
    public let channels: Int
}

extension Audio {
    init(_ heard: AudioMeasurement, sha256: String, bytes: Int) {
        self.init(
            sha256: sha256, bytes: bytes, format: heard.format, seconds: heard.seconds,
            sampleRate: heard.layout.sampleRate, channels: heard.layout.channels)
    }
}

/// The shape of a recording's loudness.
public struct Waveform: Codable, Hashable, Sendable {
    /// Peaks at even steps from start to end, where the loudest is 255.
    public let levels: [UInt8]
}
