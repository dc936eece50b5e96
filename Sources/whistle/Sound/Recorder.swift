import Glibc
import WhistleKit

/// Records the microphone to a WAV file through whichever of the system's recorders works.
/// The recorder writes the file itself, so a take outlives a crash of this process.
struct Recorder: Sendable {
    let mostSeconds: Double
    /// Stops the take with Enter, when there is one.
    let keyboard: Keyboard?
    let console: Console

    private static let rate: Int = 48_000
    private static let headerBytes: Int = 44
    /// A recorder with no microphone behind it may wait for ever.
    private static let patience: Duration = .seconds(5)

    private var commands: [[String]] {
        let rate = String(Recorder.rate)
        return [
            ["pw-record", "--rate", rate, "--channels", "1", "--format", "s16"],
            ["parecord", "--rate=\(rate)", "--channels=1", "--format=s16le", "--file-format=wav", "--latency-msec=50"],
            // Some ALSA devices deliver audio as fast as it can be written, so arecord is given its own bound.
            [
                "arecord", "-q", "-t", "wav", "-f", "S16_LE", "-c", "1", "-r", rate, "-d",
                mostSeconds.rounded(.up).text(decimals: 0),
            ],
        ]
    }

    func record(to file: LocalPath, _ cancellation: Cancellation) throws {
        defer { console.status(nil) }
        var tried: [String] = []
        for command in commands {
            guard let program: LocalPath = ChildProcess.find(command[0]) else { continue }
            try file.remove()
            let process = try ChildProcess(program, command.dropFirst() + [file.description], files: [:])
            let wasStopped: Bool = try watch(process, writing: file, cancellation)
            // SIGINT lets it complete the header.
            process.stop(with: SIGINT)
            try cancellation.check()
            if try wasStopped && file.exists() || seconds(in: file) > 0 { return }
            tried.append(command[0])
        }
        try file.remove()
        throw tried.isEmpty
            ? Problem(
                .missingProgram, "Recording needs pw-record, parecord or arecord, and none is installed.",
                advice:
                    "Install pipewire-bin, pulseaudio-utils or alsa-utils, or record elsewhere and use \(command: "whistle upload")."
            )
            : Problem(
                .system, "No microphone could be used (tried \(Spelling.list(tried, joinedBy: "and"))).",
                advice: "Check that one is connected, or record elsewhere and use \(command: "whistle upload").")
    }

    /// Shows the time until the take ends. Returns whether the person ended it.
    private func watch(_ process: ChildProcess, writing file: LocalPath, _ cancellation: Cancellation) throws -> Bool {
        let deadline: ContinuousClock.Instant = .now + Recorder.patience
        while process.isRunning, !cancellation.isCancelled, case let recorded = try seconds(in: file),
            recorded < mostSeconds
        {
            if recorded == 0, ContinuousClock.now > deadline { break }
            let help: String = keyboard == nil ? "" : "  Press Enter to stop."
            console.status(
                recorded == 0 ? "Opening the microphone…" : "\("●", .red) Recording \(TimeSpan.clock(recorded))\(help)",
                evenIfQuiet: keyboard != nil)
            guard let keyboard else {
                usleep(20_000)
                continue
            }
            if try keyboard.file.waitUntilReadable(seconds: 0.05) {
                _ = try keyboard.readLine(cancellation)
                return true
            }
        }
        return false
    }

    private func seconds(in file: LocalPath) throws -> Double {
        Double(max(0, try (file.status()?.size ?? 0) - Recorder.headerBytes)) / Double(2 * Recorder.rate)
    }
}
