import WhistleKit

extension Option {
    fileprivate static let output: Option = Option(
        "output", letter: "o", value: "PATH", "The file or folder to write to, or - for standard output.",
        completing: .files)
    fileprivate static let format: Option = Option(
        "format", value: "FORMAT", "The format to write. MIDI and ABC hold the notes that were heard.",
        completing: .words(OutputFormat.names))
    static let force: Option = Option("force", letter: "f", "Replace a file that is already there.")
    static let partStart: Option = Option("from", value: "TIME", "Start here, such as 12.5 or 1:30.")
    static let partEnd: Option = Option("to", value: "TIME", "Stop here.")
    fileprivate static let rate: Option = Option("rate", value: "HZ", "The sample rate.")
    fileprivate static let channels: Option = Option("channels", value: "N", "1 for mono, 2 for stereo.")
}

extension Input {
    fileprivate func format() throws -> OutputFormat? {
        try value(.format, expected: Spelling.list(OutputFormat.names)) { try? OutputFormat(named: $0) }
    }

    func part() throws -> Range<Double>? { try Range(from: text(.partStart), to: text(.partEnd)) }
}

extension Command {
    static let download: Command = Command(
        name: "download", summary: "Save whistles' audio, or their notes, to files.",
        details: """
            The owner gets the original file, unless --format, another extension or a part asks for a conversion. \
            Everyone else gets a conversion with no tags, which is FLAC unless they choose. \
            Use - to read IDs from standard input; several go into a folder.
            """,
        operands: [Operand("ID", .oneOrMore)], options: [.output, .format, .partStart, .partEnd, .force],
        examples: [
            "download 7k3m", "download 7k3m -o ringtone.mp3 --from 4 --to 0:20", "download 7k3m --format midi",
            "list --path demos --all | whistle download - -o demos/", "download 7k3m --format wav -o - | aplay",
        ]
    ) { session in
        let input: Input = session.input
        let format: OutputFormat? = try input.format()
        let part: Range<Double>? = try input.part()
        let library: any WhistleService = try await session.library(readingOffline: true)
        let typed: [String] = try await session.ids { $0 }
        if let output: LocalPath = input.path(.output), typed.count > 1 || session.operand(0) == "-" {
            if output.description.hasSuffix("/") { try output.createFolder() }
            guard try typed.count == 1 || DownloadPlan.isFolder(output) else {
                throw Problem(
                    .usage, "Several whistles cannot go into '\(output)'.", hint: "Name a folder, with a / at its end.")
            }
        }
        var taken: Set<String> = []
        var vault: Vault? = nil
        try await session.forEach(typed) { id in
            var whistle: Whistle = try await library.whistle(id)
            if whistle.sealed, let vault {
                whistle = try await vault.open(whistle)
            } else if whistle.sealed {
                (whistle, vault) = try await session.unsealed(whistle, in: library)
            }
            let plan = try DownloadPlan(
                whistle, output: input.path(.output), format: format, isPart: part != nil, taken: &taken)
            try await session.save(whistle, part: part, by: plan, from: library, vault: whistle.sealed ? vault : nil)
        }
    }

    static let convert: Command = Command(
        name: "convert", summary: "Convert an audio file to another format, or to the notes heard in it.",
        details:
            "OUT's extension gives the format. Tags are left behind. No library is needed, and its limits do not apply.",
        operands: [Operand("IN", completing: .files), Operand("OUT", completing: .files)],
        options: [.rate, .channels, .format, .partStart, .partEnd, .force],
        examples: [
            "convert memo.m4a memo.flac", "convert take.wav small.opus --rate 16000 --channels 1",
            "convert memo.m4a chorus.mid --from 1:05 --to 1:30",
        ]
    ) { session in
        let input: Input = session.input
        let target: LocalPath = session.input.operands[1].path
        var source = RecordingFile(input.operands[0].path)
        guard target != "-" else {
            throw Problem(.usage, "convert cannot write to standard output.", hint: "Name a file.")
        }
        source.part = try input.part()
        let format: OutputFormat? = try input.format() ?? target.fileExtension.nonEmpty.map(OutputFormat.init)
        try format?.checkSuits(target)
        let warnings: [String]
        if case .notes(let format) = format {
            let output = try OutputFile(target, overwriting: input.has(.force))
            let heard: RecordingFile.Details = try await source.inspect()
            let bytes: [UInt8] = try format.contents(
                for: heard.melody.notes.within(source.part), title: source.path.stem)
            try output.write { try $0.write(bytes) }
            warnings = heard.warnings
        } else {
            warnings = try await source.convert(
                to: target, format: format.map { AudioFormat(rawValue: $0.fileExtension) },
                sampleRate: input.count(.rate),
                channels: input.count(.channels), overwriting: input.has(.force))
        }
        try session.console.show(
            JSONWithExtraKeys(nil, ["path": target.description, "warnings": warnings]), ["\(target)"])
        for warning in warnings { session.console.warn(warning) }
    }
}

extension Session {
    /// `vault` is for a whistle that is sealed.
    fileprivate func save(
        _ whistle: Whistle, part: Range<Double>?, by plan: DownloadPlan, from library: any WhistleService, vault: Vault?
    ) async throws {
        guard
            plan.target != nil || (console.terminalWidth == nil && !console.printsJSON)
                || plan.format?.fileExtension == "abc" && !console.printsJSON
        else {
            throw Problem(
                .usage, "Audio cannot share standard output with a terminal or JSON.", hint: "Pipe it, or name a file.")
        }
        // Refuse now, rather than after a long conversion.
        let output: OutputFile? = try plan.target.map { try OutputFile($0, overwriting: input.has(.force)) }
        var wasCached: Bool = false
        func fetch(_ format: AudioFormat?) async throws -> DownloadedAudio {
            let download = Download(whistle.id, format: format)
            let audio: DownloadedAudio =
                if let vault { try await vault.download(download) } else { try await library.download(download) }
            wasCached = audio.wasCached
            return audio
        }
        let file: File
        switch (plan.format, part) {
        case (.notes(let format), _):
            let notes: [Note] =
                try await vault == nil ? library.perform(GetMelody(of: whistle.id)).notes : fetch(nil).notes()
            file = try File.inMemory(name: "the notes")
            try file.write(
                format.contents(for: notes.within(part), title: whistle.answer?.title ?? whistle.displayName))
        case (.audio(let format), let part?):
            file = try await fetch(whistle.origin == nil ? .flac : nil).part(part, as: format)
        case (.audio(let format), nil): file = try await fetch(format).file
        case (nil, _): file = try await fetch(nil).file
        }
        guard let output, let target: LocalPath = plan.target else { return try console.print(bytesOf: file) }
        try output.write(file.copy)
        try console.show(
            JSONWithExtraKeys(nil, ["id": whistle.id, "path": target.description, "cached": wasCached]), ["\(target)"])
    }
}
