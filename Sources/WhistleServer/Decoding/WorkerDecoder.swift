import WhistleKit

/// Decodes each recording in a process of its own, so that a crash or a hang costs that recording alone.
package struct WorkerDecoder: RecordingDecoder {
    private let program: LocalPath
    private let options: ServerOptions

    /// `program` must run `DecodeWorker.main` when its argument is `DecodeWorker.argument`.
    package init(program: LocalPath, options: ServerOptions) {
        self.program = program
        self.options = options
    }

    package func inspect(_ file: File, limits: Limits, cancellation: Cancellation) throws -> Analysis {
        try analysis(by: .inspect(limits), of: file, seconds: options.decodeSeconds, cancellation)
    }

    package func inspect(record: File, limits: Limits, cancellation: Cancellation) throws -> Analysis {
        // The host's own records can be far longer than an upload.
        let share: Double = max(1, min(limits.maximumSeconds, Melody.mostSeconds) / options.maximumSeconds)
        return try analysis(
            by: .inspectRecord(limits), of: record, seconds: options.decodeSeconds * share, cancellation)
    }

    package func measure(record: File, cancellation: Cancellation) throws -> AudioMeasurement {
        guard
            let measurement: AudioMeasurement = try run(
                .measureRecord, on: record, seconds: options.decodeSeconds, cancellation
            ).measurement
        else { throw crash(on: record) }
        return measurement
    }

    package func listen(toQuery file: File, limits: Limits, cancellation: Cancellation) throws -> HeardClip {
        guard let clip: HeardClip = try run(.query(limits), on: file, seconds: options.decodeSeconds, cancellation).clip
        else { throw crash(on: file) }
        return clip
    }

    package func peaks(of file: File, cancellation: Cancellation) throws -> Peaks {
        guard let peaks: Peaks = try run(.peaks, on: file, seconds: options.decodeSeconds, cancellation).peaks
        else { throw crash(on: file) }
        return peaks
    }

    private func analysis(by work: DecodeWorker.Work, of file: File, seconds: Double, _ cancellation: Cancellation)
        throws -> Analysis
    {
        guard
            let analysis: Analysis = try run(work, on: file, seconds: seconds, cancellation).analysis,
            analysis.audio.layout.sampleRate > 0
        else { throw crash(on: file) }
        return analysis
    }

    package func convert(
        _ file: File, seconds: Double, to conversion: Conversion, into target: File, cancellation: Cancellation
    ) throws {
        // The host's own imports can be far longer than an upload.
        let allowed: Double = options.decodeSeconds * max(1, seconds / 600)
        _ = try run(.convert(conversion), on: file, into: target, seconds: allowed, cancellation)
    }

    private func run(
        _ work: DecodeWorker.Work, on file: File, into target: File? = nil, seconds: Double,
        _ cancellation: Cancellation
    ) throws -> DecodeWorker.Outcome {
        let order = DecodeWorker.Order(
            work: work, name: file.name, mostSeconds: seconds, mostBytes: options.decodeBytes)
        let (process, output): (ChildProcess, File) = try start(order, file, target)
        defer { process.killGroup() }
        var reply: [UInt8] = []
        var block: [UInt8] = Array(repeating: 0, count: 65536)
        let deadline: Double = uptime() + seconds
        while reply.count < 200_000_000 {
            try cancellation.check()
            guard uptime() < deadline else {
                throw timeout(on: file, after: seconds, wasStarved: try process.groupIsStarved(ofSeconds: seconds / 2))
            }
            guard try output.waitUntilReadable(seconds: 0.1) else { continue }
            let count: Int = try block.withUnsafeMutableBytes(output.read)
            if count == 0 { break }
            reply += block[..<count]
        }
        guard let outcome: DecodeWorker.Outcome = try? JSON.decode(from: reply) else {
            throw crash(on: file)
        }
        if let problem: Problem = outcome.problem { throw problem }
        return outcome
    }

    /// Apart from `run`, so that this process's copy of the pipe's writing end is closed before it reads.
    private func start(_ order: DecodeWorker.Order, _ file: File, _ target: File?) throws -> (ChildProcess, File) {
        let input = try File.inMemory(name: "an order")
        let pipe = try File.pipe(name: "a decoder's reply")
        try input.write(Array(JSON.text(order).utf8))
        let files: [Int32: File?] = [0: input, 1: pipe.writing, 3: file, 4: target]
        // It reads strangers' files, so it gets none of the server's environment but the way to ffmpeg.
        let process = try ChildProcess(
            program, [DecodeWorker.argument], files: files.compactMapValues { $0 }, detached: true,
            environment: ["PATH": environmentVariable("PATH") ?? "/usr/bin:/bin", "SWIFT_BACKTRACE": "enable=no"])
        return (process, pipe.reading)
    }

    /// A decoder that hardly got the processor says nothing of the file.
    private func timeout(on file: File, after seconds: Double, wasStarved: Bool) -> Problem {
        let message: String = "Decoding '\(file.name)' took longer than the limit of \(TimeSpan.text(seconds))."
        return wasStarved
            ? Problem(.busy, message, hint: "It got little of the processor. Look for what else is using it.")
            : Problem(
                .unreadableAudio, message,
                hint: "Export it as WAV, FLAC or MP3, or ask the host to change the setting server.decode-time.")
    }

    private func crash(on file: File) -> Problem {
        Problem(
            .unreadableAudio,
            "The decoder crashed on '\(file.name)', or needed more than \(ByteCount.text(options.decodeBytes)).",
            hint: "Export it as WAV, FLAC or MP3, or ask the host to change the setting server.decode-memory.")
    }
}
