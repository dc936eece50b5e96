import WhistleSystem

/// Decodes by running ffmpeg, which sends floats down a pipe.
final class FFmpegSource: AudioSource {
    /// ffmpeg could not decode the file. `log` is what it said.
    struct Failure: Error { let log: FFmpegLog }

    private(set) var layout: StreamLayout = StreamLayout(sampleRate: 0, channels: 0)
    private let process: ChildProcess
    private let output: File
    private let log: File
    private let tagFiles: [File]

    /// With only the protocol list, a playlist renamed `.m4a` could make ffmpeg read other local files.
    private static let containers: String =
        "mov,matroska,ogg,mp3,aac,wav,w64,flac,aiff,au,caf,asf,amr,avi,mpegts,mpeg,flv,ac3,eac3,wv,ape"
    private static let patienceSeconds: Double = 60

    init(_ program: LocalPath, reading file: File, pastStatedLength: Bool) throws {
        let pipe: (reading: File, writing: File) = try File.pipe(name: file.name)
        output = pipe.reading
        log = try File.inMemory(name: "ffmpeg's messages")
        tagFiles = [try File.inMemory(name: "tags"), try File.inMemory(name: "tags")]
        let arguments: [[String]] = [
            ["-nostdin", "-hide_banner", "-nostats", "-v", "repeat+level+info", "-threads", "1"],
            pastStatedLength ? ["-ignore_length", "1"] : [],
            ["-protocol_whitelist", "file", "-format_whitelist", FFmpegSource.containers],
            // A real file, since an M4A on a pipe yields nothing; by descriptor, so that its name has no say.
            ["-i", "file:/proc/self/fd/3"],
            ["-map", "0:a:0", "-map_metadata", "-1", "-c:a", "pcm_f32be", "-flush_packets", "0", "-f", "au", "pipe:1"],
            ["-map_chapters", "-1", "-f", "ffmetadata", "pipe:4"],
            // Ogg keeps its tags on the stream.
            ["-map_chapters", "-1", "-map_metadata", "0:s:a:0", "-f", "ffmetadata", "pipe:5"],
        ]
        process = try ChildProcess(
            program, arguments.flatMap { $0 },
            files: [1: pipe.writing, 2: log, 3: file, 4: tagFiles[0], 5: tagFiles[1]],
            detached: true)
    }

    /// Reads the AU header: six big-endian words, then padding up to the samples.
    /// Apart from `init`, so that this process's copy of the pipe's writing end is closed by now.
    func start() throws {
        var words: [UInt32] = Array(repeating: 0, count: 6)
        guard try words.withUnsafeMutableBytes(fill) == 24 else {
            process.wait()
            throw Failure(log: try FFmpegLog(log))
        }
        let header: [Int] = words.map { Int(UInt32(bigEndian: $0)) }
        guard (24...4096).contains(header[1]), header[4] > 0, (1...1024).contains(header[5]) else {
            throw Failure(log: try FFmpegLog(log))
        }
        var padding: [UInt8] = Array(repeating: 0, count: header[1] - 24)
        _ = try padding.withUnsafeMutableBytes(fill)
        layout = StreamLayout(sampleRate: header[4], channels: header[5])
    }

    func read(into buffer: UnsafeMutableBufferPointer<Float>) throws -> Int {
        let samples: Int = try fill(UnsafeMutableRawBufferPointer(buffer)) / 4
        for index in 0..<samples { buffer[index] = Float(bitPattern: UInt32(bigEndian: buffer[index].bitPattern)) }
        return samples / layout.channels
    }

    /// Waits for ffmpeg to end, once every frame has been read.
    func finish() throws -> (tags: [String: String], log: FFmpegLog) {
        guard process.wait() else { throw Failure(log: try FFmpegLog(log)) }
        let tags: [(name: String, value: String)] = try tagFiles.flatMap {
            Tags.parse(ffmetadata: try $0.bytes(at: 0, count: 1 << 18))
        }
        return (Tags.tidy(tags), try FFmpegLog(log))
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
