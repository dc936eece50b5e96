import Glibc
import WhistleKit

extension Command {
    static let upload: Command = Command(
        name: "upload", summary: "Post recordings, so that others can name the tune.",
        details: """
            A file is judged by its contents, whatever its name. Use - to read one from standard input. \
            An upload is public unless you say otherwise. If the melody is recognised, its song is suggested at once.
            """,
        operands: [Operand("FILE", .oneOrMore, completing: .files)], options: Option.details + [.noIdentify],
        examples: [
            "upload tune.m4a --genre pop --comment 'From an advert?'", "upload - --visibility private < take.wav",
        ]
    ) { session in
        let (details, files): (WhistleChanges, [Argument]) = (try session.input.details(), session.input.operands)
        if files.contains(where: { $0.text == "-" }), isatty(0) == 1 {
            throw Problem(
                .usage, "Standard input is a terminal, not a recording.",
                hint: "Pipe a file in, or use `whistle record`.")
        }
        let library: Library = try await session.libraryToFill()
        try await session.forEachOperand { file in
            var upload: Upload =
                file.text == "-" ? Upload(standardInputWith: details) : Upload(file.path, details: details)
            upload.identifies = !session.input.has(.noIdentify)
            try await session.announce(library.upload(upload), in: library, inFull: files.count == 1)
        }
    }
}

extension Session {
    /// Shows a new whistle, where it went and who can hear it.
    func announce(_ result: UploadResult, in library: Library, inFull: Bool) async throws {
        let whistle: Whistle = result.whistle
        if console.printsJSON {
            return try console.print(json: [
                Extended(
                    whistle,
                    [
                        "warnings": result.warnings, "suggestions": result.suggestions,
                        "library": library.folder.description,
                    ])
            ])
        }
        let whereabouts: Text =
            "in the library \(library.folder). It is \(whistle.visibility): \(whistle.visibility.audience)."
        if inFull {
            let waveform: Waveform = try await library.perform(GetWaveform(of: whistle.id))
            try console.print(whistle.card(waveform, width: console.textWidth) + ["", "Saved \(whereabouts)"])
        } else {
            try console.print("\(whistle.id, .cyan)  \(whistle.displayName, .bold) saved \(whereabouts)")
        }
        for suggestion in result.suggestions {
            try console.print("It sounds like \(suggestion.song, .green). If so: whistle accept \(suggestion.id)")
        }
        for warning in result.warnings { console.warn("\(whistle.displayName): \(warning)") }
    }
}
