import WhistleSystem

/// A format that Whistle writes, named by its file extension.
public struct AudioFormat: OpenSet, ListedSet {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static let wav: AudioFormat = AudioFormat(rawValue: "wav")
    public static let aiff: AudioFormat = AudioFormat(rawValue: "aiff")
    public static let flac: AudioFormat = AudioFormat(rawValue: "flac")
    public static let ogg: AudioFormat = AudioFormat(rawValue: "ogg")
    public static let opus: AudioFormat = AudioFormat(rawValue: "opus")
    public static let mp3: AudioFormat = AudioFormat(rawValue: "mp3")
    /// A video of the waveform, with the sound. It needs ffmpeg.
    public static let mp4: AudioFormat = AudioFormat(rawValue: "mp4")
    public static let all: [AudioFormat] = [.wav, .aiff, .flac, .ogg, .opus, .mp3, .mp4]

    /// Reads a name or an extension, such as "FLAC", ".aif" or "vorbis".
    public init(named name: String) throws {
        let aliases: [String: AudioFormat] = ["wave": .wav, "aif": .aiff, "oga": .ogg, "vorbis": .ogg]
        self = aliases[name.comparisonKey] ?? AudioFormat(rawValue: name.comparisonKey)
        guard AudioFormat.all.contains(self) else { throw AudioFormat.unknown(name) }
    }

    /// Refuses a name that promises another format.
    package func checkSuits(_ path: LocalPath) throws {
        guard let promised: AudioFormat = try? AudioFormat(named: path.fileExtension), promised != self,
            (promised, self) != (.ogg, .opus)
        else { return }
        throw Problem(
            .invalidInput, "'\(path)' would hold \(rawValue.uppercased()).",
            hint: "End the name with .\(self), or change the format.")
    }

    static func unknown(_ name: String) -> Problem {
        Problem(
            .invalidInput, "Whistle cannot write the format '\(name)'.",
            hint: "Choose \(Spelling.list(all.map(\.rawValue))).")
    }
}
