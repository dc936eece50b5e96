/// An audio file that is not in a library. No limits apply to looking at it or converting it.
public struct RecordingFile: Sendable {
    /// What was found in an audio file.
    public struct Details: Codable, Hashable, Sendable {
        public let audio: Audio
        public let waveform: Waveform
        public let melody: HeardMelody
        public let tags: [String: String]
        public let warnings: [String]
    }

    public let path: LocalPath
    /// The seconds that are converted or identified; nil for all.
    public var part: Range<Double>?

    /// Names the file, without reading it yet.
    public init(_ path: LocalPath) { self.path = path }

    /// Decodes the whole file.
    public func inspect() async throws -> Details {
        try await offload { cancellation in
            let file: File = try File.recording(at: path)
            let analysis = try Analysis(AudioDecoder(file, cancellation: cancellation))
            let found: AudioMeasurement = analysis.audio
            let audio = try Audio(found, sha256: Digest.of(file), bytes: file.status().size)
            return Details(
                audio: audio, waveform: Waveform(levels: found.waveform),
                melody: HeardMelody(analysis.contour, analysis.melody), tags: found.tags, warnings: found.warnings)
        }
    }

    /// Writes the recording to `target`, without tags, whole or not at all. With no format, the extension gives it.
    /// Returns warnings about the source.
    @discardableResult
    public func convert(
        to target: LocalPath, format: AudioFormat? = nil, sampleRate: Int? = nil, channels: Int? = nil,
        overwriting: Bool = false
    ) async throws -> [String] {
        guard format != nil || !target.fileExtension.isEmpty else {
            throw Problem(
                .invalidInput, "'\(target)' has no extension to say which format to write.",
                hint: "Add one, such as .flac, or name the format.")
        }
        let format: AudioFormat = try format ?? AudioFormat(named: target.fileExtension)
        try format.checkSuits(target)
        return try await offload { cancellation in
            let decoder: AudioDecoder = try AudioDecoder(
                File.recording(at: path), part: part, cancellation: cancellation)
            var warnings: [String] = []
            try OutputFile(target, overwriting: overwriting).write { output in
                warnings = try decoder.convert(to: format, sampleRate: sampleRate, channels: channels, into: output)
                    .warnings
            }
            return warnings
        }
    }
}

extension DownloadedAudio {
    /// Part of it, in a file with no name.
    package func part(_ seconds: Range<Double>, as format: AudioFormat) async throws -> File {
        try await offload { cancellation in
            let target: File = try File.temporary(name: file.name)
            try AudioDecoder(file, part: seconds, cancellation: cancellation).convert(to: format, into: target)
            return target
        }
    }

    package func notes() async throws -> [Note] {
        try await offload { cancellation in
            try Analysis(AudioDecoder(file, cancellation: cancellation)).melody.notes
        }
    }
}

extension File {
    /// Up to ten minutes of a recording, as a WAV that no disk holds.
    package func excerpt(from start: Double) async throws -> File {
        try await offload { cancellation in
            let excerpt: File = try File.inMemory(name: "part of '\(self.name)'")
            try AudioDecoder(self, part: start..<start + 600, cancellation: cancellation).convert(
                to: .wav, sampleRate: 44_100, channels: 1, into: excerpt)
            return excerpt
        }
    }

    /// Opens a regular file. Opening a named pipe would wait for a writer, so it is looked at first.
    package static func recording(at path: LocalPath) throws -> File {
        if let kind: FileStatus.Kind = try path.status()?.kind, kind != .regular {
            throw Problem.notAFile(path.description, kind)
        }
        return try File(path)
    }
}
