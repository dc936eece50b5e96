import Glibc
import WhistleKit

extension Option {
    fileprivate static let words: Option = Option("words", letter: "w", value: "TEXT", "Some of the song's words.")
    fileprivate static let book: Option = Option("book", value: "NAME", "Search only this tunebook.")
    fileprivate static let clips: Option = Option("clips", "Search only recordings.")
    fileprivate static let limit: Option = Option(
        "limit", letter: "n", value: "N", "Show this many matches, instead of 5.")
    fileprivate static let play: Option = Option("play", "Play the best match from the place that matched.")
}

extension Command {
    static let identify: Command = Command(
        name: "identify", summary: "Name a song from a hum, a clip of its record, or its words.",
        details: """
            It searches the tunebooks and the recordings that you could list. A hum may be in any key, at half to double \
            speed, from anywhere in the song, and eight to twelve seconds work best. A record is looked for in the first \
            ten minutes of a clip. Words count by themselves, or together with a clip.
            With nothing to go on, it listens to the microphone. Use - to read standard input. Nothing is stored.
            """,
        operands: [Operand("FILE|ID", .any, completing: .files)],
        options: [.words, .partStart, .partEnd, .play, .book, .clips, .limit],
        examples: [
            "identify hum.m4a", "identify video.mp4 --from 1:30 --play", "identify --words 'half a line'",
            "identify phrase.wav --clips",
        ]
    ) { session in
        let input: Input = session.input
        try input.forbid(.book, with: .clips)
        try input.forbid(.words, with: .clips)
        let part: Range<Double>? = try input.part()
        let limit: Int = try input.count(.limit) ?? 5
        // The library opens while the first file is decoded.
        let opening: Task<any WhistleService, any Error> = Task { try await session.library() }
        func search(_ clues: Identify, typedAs query: String) async throws {
            var request: Identify = clues
            request.words = input.text(.words)
            request.book = input.text(.book)
            request.clipsOnly = input.has(.clips)
            request.limit = limit
            let response: Identify.Response = try await opening.value.perform(request)
            try session.show(response, to: request, typedAs: query)
            guard input.has(.play), let best: Match = response.matches.first else { return }
            try await session.play(best.kind, best.id, from: best.offsetSeconds, in: opening.value)
        }
        guard input.operands.isEmpty else {
            return try await session.forEachOperand { operand in
                if let file: File = try await operand.recording() {
                    return try await search(Identify(listeningTo: file, part: part), typedAs: operand.text)
                }
                try refuse(part, for: "a whistle", hint: "Download the part first, and identify that file.")
                guard let id: Whistle.ID = try await unlessMissing({ try await opening.value.whistleID(operand.text) })
                else {
                    throw Problem(
                        .notFound, "There is no file or whistle '\(operand.text)'.",
                        advice:
                            "To search by words, put them in quotes: \(command: "whistle identify --words 'half a line'")."
                    )
                }
                try await search(Identify(id), typedAs: operand.text)
            }
        }
        if let words: String = input.text(.words) {
            try refuse(part, for: "words", hint: "Give a file too, or leave them out.")
            return try await search(Identify(words: words), typedAs: words)
        }
        // A mistyped library should show before anyone has whistled.
        _ = try await opening.value
        let take: File = try await session.listenToMicrophone(atMost: input.has(.partEnd) ? part?.upperBound : nil)
        try await search(Identify(listeningTo: take, part: part), typedAs: "microphone")
    }

    private static func refuse(_ part: Range<Double>?, for subject: String, hint: String) throws {
        if part != nil {
            throw Problem(.usage, "--from and --to choose part of a file, not of \(subject).", hint: hint)
        }
    }
}

extension Argument {
    /// Nil for an ID.
    fileprivate func recording() async throws -> File? {
        guard text == "-" else { return try namesAFile() ? File.recording(at: path) : nil }
        guard isatty(0) != 1 else {
            throw Problem(
                .usage, "Standard input is a terminal, not a recording.",
                hint: "Pipe a file in, or leave out the - to use the microphone.")
        }
        return try await offload { try Upload(standardInputWith: WhistleChanges()).openForRereading($0) }
    }
}

extension Session {
    /// Until Enter is pressed, or for a while if there is nobody to press it.
    fileprivate func listenToMicrophone(atMost seconds: Double?) async throws -> File {
        let keyboard: Keyboard = try Keyboard.standardInput()
        let isAttended: Bool = keyboard.isTerminal && !console.printsJSON
        let recorder = Recorder(
            mostSeconds: min(seconds ?? (isAttended ? 30 : 12), Peaks.mostClipSeconds),
            keyboard: isAttended ? keyboard : nil, console: console)
        let take: LocalPath = UserFolders.state / "takes" / "identify-\(getpid()).wav"
        try take.parent.createFolder()
        defer { unlink(take.cString) }
        try await Interruption.cancelling { try await offload { try recorder.record(to: take, $0) } }
        return try File(take).named("the recording")
    }
}
