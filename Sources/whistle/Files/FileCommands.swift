import WhistleKit

extension Option {
    fileprivate static let output: Option = Option(
        "output", letter: "o", value: "PATH", "The file or folder to write to, or - for standard output.",
        completing: .files)
    fileprivate static let format: Option = Option(
        "format", value: "FORMAT", "The format to write.", completing: .oneOf(AudioFormat.all))
    static let force: Option = Option("force", letter: "f", "Replace a file that is already there.")
    fileprivate static let rate: Option = Option("rate", value: "HZ", "The sample rate.")
    fileprivate static let channels: Option = Option("channels", value: "N", "1 for mono, 2 for stereo.")
}

extension Input {
    fileprivate func format() throws -> AudioFormat? {
        try value(.format, expected: Spelling.list(Option.format.completion.words)) { try? AudioFormat(named: $0) }
    }
}

extension Command {
    static let download: Command = Command(
        name: "download", summary: "Save a whistle's audio to a file.",
        details: """
            The owner gets the original file, unless --format or another extension asks for a conversion. \
            Everyone else gets a conversion with no tags, which is FLAC unless they choose.
            """,
        operands: [Operand("ID")], options: [.output, .format, .force],
        examples: ["download 7k3m", "download 7k3m -o ringtone.mp3", "download 7k3m --format wav -o - | aplay"]
    ) { session in
        let (input, console): (Input, Console) = (session.input, session.console)
        let asked: AudioFormat? = try input.format()
        let library: any WhistleService = try await session.library(readingOffline: true)
        let (whistle, vault): (Whistle, Vault?) = try await session.unsealed(
            library.whistle(input.operands[0].text), in: library)
        func fetch(_ download: Download) async throws -> DownloadedAudio {
            if let vault { try await vault.download(download) } else { try await library.download(download) }
        }
        let plan: DownloadPlan = try DownloadPlan(whistle, output: input.path(.output), format: asked)
        guard let target: LocalPath = plan.target else {
            guard console.terminalWidth == nil, !console.printsJSON else {
                throw Problem(
                    .usage, "Audio cannot share standard output with a terminal or JSON.",
                    hint: "Pipe it, or name a file.")
            }
            return try console.print(bytesOf: await fetch(Download(whistle.id, format: plan.format)).file)
        }
        // Refuse now, rather than after a long conversion.
        _ = try OutputFile(target, overwriting: input.has(.force))
        let audio: DownloadedAudio = try await fetch(Download(whistle.id, format: plan.format))
        try await audio.save(to: target, overwriting: input.has(.force))
        try console.show(
            Extended(nil, ["id": whistle.id, "path": target.description, "cached": audio.wasCached]), ["\(target)"])
    }

    static let convert: Command = Command(
        name: "convert", summary: "Convert an audio file to another format.",
        details:
            "OUT's extension gives the format. Tags are left behind. No library is needed, and its limits do not apply.",
        operands: [Operand("IN", completing: .files), Operand("OUT", completing: .files)],
        options: [.rate, .channels, .format, .force],
        examples: ["convert memo.m4a memo.flac", "convert take.wav small.opus --rate 16000 --channels 1"]
    ) { session in
        let (input, target): (Input, LocalPath) = (session.input, session.input.operands[1].path)
        let warnings: [String] = try await RecordingFile(input.operands[0].path).convert(
            to: target, format: input.format(), sampleRate: input.count(.rate), channels: input.count(.channels),
            overwriting: input.has(.force))
        try session.console.show(Extended(nil, ["path": target.description, "warnings": warnings]), ["\(target)"])
        for warning in warnings { session.console.warn(warning) }
    }
}
