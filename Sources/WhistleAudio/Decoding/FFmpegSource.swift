import WhistleSystem

/// The floats that ffmpeg sends down a pipe, or has left in a file.
final class FFmpegSource: AudioSource {
    /// ffmpeg could not decode the file. `log` is what it said.
    struct Failure: Error { let log: FFmpegLog }

    private(set) var layout: StreamLayout = StreamLayout(sampleRate: 0, channels: 0)
    private let output: File
    private let tagFiles: [File]
    /// Waits for ffmpeg to end.
    private let succeeds: () -> Bool
    /// What it has said so far.
    let log: () throws -> FFmpegLog

    static let patienceSeconds: Double = 60

    /// A screen recording has the microphone on a later track, so a file that proves to have several is mixed.
    static func started(_ program: LocalPath, reading file: File, pastStatedLength: Bool) throws -> FFmpegSource {
        func start(_ tracks: [Int]) -> Result<FFmpegSource, any Error> {
            Result {
                try FFmpegSource(program, reading: file, tracks: tracks, pastStatedLength: pastStatedLength).start()
            }
        }
        let first: Result<FFmpegSource, any Error> = start([0])
        let tracks: [Int]
        switch first {
        case .success(let source): tracks = try source.log().soundTracks
        case .failure(let error): tracks = (error as? Failure)?.log.soundTracks ?? []
        }
        return try (tracks.isEmpty || tracks == [0] ? first : start(tracks)).get()
    }

    static func started(_ decoded: DecodedAhead) throws -> FFmpegSource { try FFmpegSource(decoded).start() }

    private init(_ program: LocalPath, reading file: File, tracks: [Int], pastStatedLength: Bool) throws {
        let pipe: (reading: File, writing: File) = try File.pipe(name: file.name)
        let log: File = try File.inMemory(name: "ffmpeg's messages")
        var command = FFmpegCommand()
        output = pipe.reading
        tagFiles = try command.decode(file, to: pipe.writing, tracks: tracks, pastStatedLength: pastStatedLength)
        let process: ChildProcess = try command.start(program, log: log)
        succeeds = { process.wait() }
        self.log = { try FFmpegLog(log) }
    }

    private init(_ decoded: DecodedAhead) throws {
        output = decoded.samples
        tagFiles = decoded.tags
        succeeds = { true }
        log = { decoded.log }
        try output.rewind()
    }

    /// Reads the AU header: six big-endian words, then padding up to the samples.
    /// Apart from `init`, so that this process's copy of the pipe's writing end is closed by now.
    private func start() throws -> FFmpegSource {
        var words: [UInt32] = Array(repeating: 0, count: 6)
        guard try words.withUnsafeMutableBytes(fill) == 24 else {
            _ = succeeds()
            throw Failure(log: try log())
        }
        let header: [Int] = words.map { Int(UInt32(bigEndian: $0)) }
        guard (24...4096).contains(header[1]), header[4] > 0, (1...1024).contains(header[5]) else {
            throw Failure(log: FFmpegLog(lines: []))
        }
        var padding: [UInt8] = Array(repeating: 0, count: header[1] - 24)
        _ = try padding.withUnsafeMutableBytes(fill)
        layout = StreamLayout(sampleRate: header[4], channels: header[5])
        return self
    }

    func read(into buffer: UnsafeMutableBufferPointer<Float>) throws -> Int {
        let samples: Int = try fill(UnsafeMutableRawBufferPointer(buffer)) / 4
        for index in 0..<samples { buffer[index] = Float(bitPattern: UInt32(bigEndian: buffer[index].bitPattern)) }
        return samples / layout.channels
    }

    /// Waits for ffmpeg to end, once every frame has been read.
    func finish() throws -> (tags: Tags.Found, log: FFmpegLog) {
        guard succeeds() else { throw Failure(log: try log()) }
        return try (tagFiles.flatMap { Tags.parse(ffmetadata: try $0.bytes(at: 0, count: 1 << 18)) }, log())
    }

    private func fill(_ buffer: UnsafeMutableRawBufferPointer) throws -> Int {
        var filled: Int = 0
        while filled < buffer.count {
            guard try output.waitUntilReadable(seconds: FFmpegSource.patienceSeconds) else {
                throw Problem(
                    .unreadableAudio, "ffmpeg stopped making progress on '\(output.name)'.",
                    hint: "The file may be damaged. Export it again as WAV, FLAC or MP3.")
            }
            let count: Int = try output.read(into: UnsafeMutableRawBufferPointer(rebasing: buffer[filled...]))
            if count == 0 { break }
            filled += count
        }
        return filled
    }
}
