import Glibc
import WhistleClient

/// Plays WAV files through whichever of the system's players works.
struct Player: Sendable {
    private let commands: [[String]]

    private static let usual: [[String]] = [
        ["pw-play"], ["paplay"], ["aplay", "-q"], ["mpv", "--no-video", "--no-terminal"],
        ["ffplay", "-nodisp", "-autoexit", "-loglevel", "error"],
    ]

    init(_ settings: Settings) {
        commands = settings.player.map { [$0.split(separator: " ").map(String.init)] } ?? Player.usual
    }

    /// Returns when the sound ends or the task is cancelled. The result says why nothing could play, or is nil.
    func play(_ file: LocalPath) async throws -> String? {
        try await offload { cancellation in
            var tried: [String] = []
            for command in commands {
                guard let name: String = command.first, let program: LocalPath = ChildProcess.find(name) else {
                    continue
                }
                let complaints: File = try File.inMemory(name: "the player's messages")
                let process = try ChildProcess(
                    program, command.dropFirst() + [file.description], files: [2: complaints])
                while process.isRunning, !cancellation.isCancelled { usleep(10_000) }
                if cancellation.isCancelled {
                    process.stop()
                    return nil
                }
                // ffplay reports success even when it found no device.
                if process.wait(), try name != "ffplay" || complaints.status().size == 0 { return nil }
                let said: String? = String(decoding: try complaints.bytes(at: 0, count: 200), as: UTF8.self).lines
                    .first?
                    .nonEmpty
                tried.append(name + (commands.count == 1 ? said.map { ", which said: " + $0 } ?? "" : ""))
            }
            return tried.isEmpty
                ? "No player was found. Install pipewire-bin, pulseaudio-utils or alsa-utils, or check the setting player."
                : "No sound device could be used (tried \(Spelling.list(tried, joinedBy: "and")))."
        }
    }

    /// For audio that must not touch a disk. The player reads it through this process's descriptor.
    @discardableResult
    func play(inMemory file: File, otherwise remedy: String, explainingOn console: Console) async throws -> Bool {
        defer { withExtendedLifetime(file) {} }
        guard let excuse: String = try await play(LocalPath("/proc/\(getpid())/fd/\(file.descriptor)")) else {
            return true
        }
        console.warn("\(excuse) \(remedy)")
        return false
    }

    /// Plays, or says why not and where the file is. Returns whether it played.
    @discardableResult
    func play(_ file: LocalPath, explainingOn console: Console) async throws -> Bool {
        guard let excuse: String = try await play(file) else { return true }
        console.warn(excuse)
        if !console.printsJSON { try console.print("The audio is at \(file)") }
        return false
    }
}

extension WhistleService {
    /// A WAV in the cache, which every player can read.
    func playableFile(of whistle: Whistle.ID) async throws -> LocalPath {
        if let remote: RemoteLibrary = self as? RemoteLibrary {
            return try await remote.playable(whistle).playablePath()
        }
        return try await download(Download(whistle, format: .wav, needsPath: true)).playablePath()
    }
}

extension DownloadedAudio {
    func playablePath() throws -> LocalPath {
        guard let path else {
            throw Problem(.busy, "The cache was deleted while the audio was being prepared.", hint: "Try again.")
        }
        return path
    }
}
