import WhistleKit

extension Option {
    fileprivate static let book: Option = Option("book", value: "NAME", "Search only this tunebook.")
    fileprivate static let clips: Option = Option("clips", "Search only recordings.")
    fileprivate static let limit: Option = Option(
        "limit", letter: "n", value: "N", "Show this many matches, instead of 5.")
}

extension Command {
    static let identify: Command = Command(
        name: "identify", summary: "Name a tune from its melody, or find a recording by whistling it.",
        details: """
            It searches the tunebooks and the recordings that you could list, in any key, at half to double speed, \
            from anywhere in the song. Eight to twelve seconds work best, and only about the first thirty are used. \
            A file is not stored.
            """,
        operands: [Operand("FILE|ID", .oneOrMore, completing: .files)], options: [.book, .clips, .limit],
        examples: ["identify hum.m4a", "identify 7k3m --book starter", "identify phrase.wav --clips"]
    ) { session in
        let input: Input = session.input
        let console: Console = session.console
        try input.forbid(.book, with: .clips)
        let book: String? = input.text(.book)
        let clips: Bool = input.has(.clips)
        let limit: Int = try input.count(.limit) ?? 5
        // The library opens while the first file is decoded.
        let opening: Task<any WhistleService, any Error> = Task { try await session.library() }
        try await session.forEachOperand { operand in
            let request: Identify =
                try await operand.namesAFile()
                ? Identify(
                    notes: Array(RecordingFile(operand.path).inspect().melody.notes.prefix(mostNotes)), book: book,
                    clipsOnly: clips,
                    limit: limit)
                : Identify(opening.value.whistleID(operand.text), book: book, clipsOnly: clips, limit: limit)
            let response: Identify.Response = try await opening.value.perform(request)
            if console.printsJSON {
                return try console.print(json: [JSONWithExtraKeys(response, ["query": operand.text])])
            }
            let verdict: Text = verdict(response, session)
            try console.print(input.operands.count > 1 ? "\(operand.text): \(verdict)" : verdict)
            var table = Table([
                .init(title: "ID"), .init(title: "SONG", leastWidth: 20), .init(title: "SURE", alignsRight: true),
                .init(title: "AT", alignsRight: true, dropOrder: 1), .init(title: "FROM", leastWidth: 16, dropOrder: 2),
            ])
            try table.print(response.matches.map(row), on: console)
        }
    }

    /// Far more than a search uses, and few enough to send to a server.
    private static let mostNotes: Int = 2000

    private static func verdict(_ response: Identify.Response, _ session: Session) -> Text {
        guard response.heardMelody else {
            return "No melody was heard. Whistle or hum a few seconds of it, close to the microphone."
        }
        guard let best: Match = response.matches.first else { return "There are no recordings to search." }
        guard best.confident else { return "No sure match. These are the closest:" }
        guard best.kind == .whistle else {
            let from: String = best.offsetSeconds < 2 ? "" : " --from \(TimeSpan.clock(best.offsetSeconds))"
            let command: String = "tunes show \(best.id) --play\(from)"
            return "It sounds like \(best.name, .green). To hear it: \(session.suggested(command))"
        }
        let place: Text = "\(TimeSpan.clock(best.offsetSeconds)) in whistle \(best.id, .cyan)"
        return best.namesSong
            ? "It sounds like \(best.name, .green), as heard at \(place)."
            : "The same melody is at \(place), which is unsolved."
    }

    private static func row(for match: Match) -> [Text] {
        [
            "\(match.id, .cyan)", "\(match.name, match.confident ? .bold : .plain)",
            "\(min(99, Int(match.certainty * 100)))%",
            "\(TimeSpan.clock(match.offsetSeconds))",
            "\(match.book.map { "book " + $0 } ?? match.source ?? "a recording", .dim)\(match.others.map { " and \($0.count) more" } ?? "", .dim)",
        ]
    }
}

extension Match {
    fileprivate var name: String { songText(title ?? source ?? "an unsolved whistle", artist, alsoCalled: otherTitles) }
}
