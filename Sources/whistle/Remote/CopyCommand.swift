import WhistleClient

extension Option {
    static let to: Option = Option("to", value: "URL", "The server, if not the one that you are logged in to.")
}

extension Command {
    static let copy: Command = Command(
        name: "copy", summary: "Copy your whistles from a folder to a server, with their details.",
        details: """
            Each keeps its title, comment, genre, visibility, fields, date, file name and answer. One that you already \
            have there keeps its own details. Use - to read IDs from standard input.
            """, operands: [Operand("ID", .oneOrMore)], options: [.to],
        examples: ["copy 7k3m --to https://whistle.example.org"]
    ) { session in
        guard let url: ServerURL = try session.input.text(.to).map(ServerURL.init) ?? Logins().current else {
            throw Problem(.usage, "copy needs a server.", hint: "Add --to URL.")
        }
        let source: Library = try await session.hostsLibrary()
        let ids: [Whistle.ID] = try await session.ids(source.whistleID)
        let target: RemoteLibrary = try session.remote(url)
        _ = try await target.perform(WhoAmI())
        let copier = Copier(source: source, target: target, genres: try await target.perform(ListGenres()))
        try await session.forEach(ids) { id in
            let (result, warnings): (UploadResult, [String]) = try await copier.copy(id)
            let whistle: Whistle = result.whistle
            let link: String? = try await session.link(to: result.whistle.id, in: target)
            try session.console.show(
                JSONWithExtraKeys(
                    whistle, ["from": id, "link": link, "isDuplicate": result.isDuplicate, "warnings": warnings]),
                [
                    "\(id, .cyan)  \(whistle.displayName, .bold) \(result.isDuplicate ? "was already" : "is now") at \(link ?? "") (\(whistle.visibility))"
                ])
            for warning in warnings { session.console.warn(warning) }
        }
    }
}

private struct Copier {
    let source: Library
    let target: RemoteLibrary
    let genres: [String]
    let occasion: String = Occasion.new()

    func copy(_ id: Whistle.ID) async throws -> (UploadResult, warnings: [String]) {
        let whistle: Whistle = try await source.perform(GetWhistle(id))
        let audio: DownloadedAudio = try await source.download(Download(id))
        let hasGenre: Bool = genres.contains { $0.comparisonKey == whistle.genre.comparisonKey }
        var submission = Submission(
            WhistleChanges(
                title: whistle.title, comment: whistle.comment, genre: hasGenre ? whistle.genre : "",
                visibility: whistle.visibility.outsideItsChannel, fields: whistle.fields, recordedAt: whistle.recordedAt
            ))
        submission.fileName = whistle.origin?.fileName
        submission.importFolder = whistle.origin?.folder
        submission.importPath = whistle.origin?.path
        submission.skipDuplicate = true
        submission.occasion = occasion
        submission.identify = whistle.answer == nil
        submission.envelope = whistle.envelope
        var result: UploadResult = try await target.upload(Upload(audio.file, as: submission))
        // Also for a duplicate that is unsolved, as a copy that was cut off here would have left.
        if let answer: Whistle.Answer = whistle.answer, result.whistle.answer == nil {
            let guess: Suggestion = try await target.perform(
                AddSuggestion(to: result.whistle.id, title: answer.title, artist: answer.artist))
            try await target.perform(AcceptSuggestion(guess.id))
            result.whistle = try await target.perform(GetWhistle(result.whistle.id))
        }
        return (
            result,
            hasGenre || result.isDuplicate
                ? [] : ["The server has no genre '\(whistle.genre)', so \(id) is Unknown there."]
        )
    }
}
