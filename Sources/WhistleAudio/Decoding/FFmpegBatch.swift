import WhistleSystem

/// What ffmpeg made of a file, kept until it is wanted.
package struct DecodedAhead {
    let samples: File
    let tags: [File]
    let log: FFmpegLog
    fileprivate let claim: Claim
}

/// A share of the bytes that the whole process may have decoded ahead, which bounds its use of the temporary folder.
private final class Claim {
    private let bytes: Int
    private static let claimed: Locked<Int> = Locked(0)

    init?(bytes: Int, of most: Int) {
        let fits: Bool = Claim.claimed.withLock { claimed in
            guard claimed + bytes <= most else { return false }
            claimed += bytes
            return true
        }
        guard fits else { return nil }
        self.bytes = bytes
    }

    deinit { Claim.claimed.withLock { $0 -= bytes } }
}

/// Decodes several small files in one run of ffmpeg, whose start costs more than a memo does.
/// Its complaints cannot be told apart, so only a run that has none is used.
package enum FFmpegBatch {
    package static let mostFiles: Int = 24
    package static let mostBytes: Int = 2_500_000
    private static let largestFile: Int = 1_000_000
    /// How many times its size a file may become. AAC at 32 kbit/s in stereo becomes 96 times.
    private static let mostGrowth: Int = 120
    private static let containers: Set<String?> = ["m4a", "mp4", "mov", "3gp", "webm", "mkv", "aac", "amr", "wma"]

    /// Nil for a file that has to be decoded by itself, which will also report whatever is wrong with it.
    package static func decode(_ files: [File], _ cancellation: Cancellation) -> [DecodedAhead?] {
        var results: [DecodedAhead?] = files.map { _ in nil }
        guard let program: LocalPath = ChildProcess.find("ffmpeg") else { return results }
        var waiting: [[Int]] = [files.indices.filter { (try? suits(files[$0])) == true }]
        while let group: [Int] = waiting.popLast(), !cancellation.isCancelled {
            guard group.count > 1 else { continue }
            if let decoded: [DecodedAhead?] = try? run(program, on: group.map { files[$0] }, cancellation) {
                for (index, result) in zip(group, decoded) { results[index] = result }
            } else if group.count > 6 {
                waiting += group.split(intoRunsOf: (group.count + 3) / 4)
            }
        }
        return results
    }

    private static func suits(_ file: File) throws -> Bool {
        try file.status().size <= largestFile && containers.contains(FileSignature(file).container)
    }

    private static func run(_ program: LocalPath, on files: [File], _ cancellation: Cancellation) throws
        -> [DecodedAhead?]?
    {
        // Half the folder's room at most, since it may be memory, or the library's own disk.
        let most: Int = min(4 * mostBytes, try LocalPath.temporaryFolder.freeSpace() / 2 / mostGrowth)
        guard let claim: Claim = Claim(bytes: try files.reduce(0) { $0 + (try $1.status().size) }, of: most) else {
            return nil
        }
        var command = FFmpegCommand()
        let jobs: [(samples: File, tags: [File], room: Int)] = try files.map { file in
            let samples: File = try File.temporary(name: file.name)
            let room: Int = try mostGrowth * file.status().size
            return (samples, try command.decode(file, to: samples, mostBytes: room), room)
        }
        let messages: File = try File.inMemory(name: "ffmpeg's messages")
        let process: ChildProcess = try command.start(program, log: messages)
        let deadline: Double = uptime() + FFmpegSource.patienceSeconds
        while process.isRunning {
            guard uptime() < deadline, try messages.status().size < FFmpegLog.mostBatchBytes else { return nil }
            try cancellation.sleep(seconds: 0.005)
        }
        guard process.wait(), let logs: [FFmpegLog] = try FFmpegLog.ofEachInput(in: messages), logs.count == files.count
        else { return nil }
        return try zip(jobs, logs).map { job, log in
            try job.samples.status().size < job.room
                ? DecodedAhead(samples: job.samples, tags: job.tags, log: log, claim: claim) : nil
        }
    }
}
