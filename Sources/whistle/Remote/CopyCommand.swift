import WhistleClient

extension Option {
    static let to: Option = Option("to", value: "URL", "The server, if not the one that you are logged in to.")
}

extension Command {
    static let copy: Command = Command(
        name: "copy", summary: "Copy your whistles from a folder to a server, with their details.",
        details: """
            Each keeps its details, its guesses and its comments, as in an export. One that you already \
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
        let copier = Copier(source: source, target: target)
        try await session.forEach(ids) { id in
            let (result, warnings): (UploadResult, [String]) = try await copier.copy(id)
            let whistle: Whistle = result.whistle
            let link: String? = try await session.link(to: result.whistle.id, in: target)
            try session.console.show(
                JSONWithExtraKeys(
                    whistle, ["from": id, "link": link, "isDuplicate": result.isDuplicate, "warnings": warnings]),
                [
                    """
                    \(id, .cyan)  \(whistle.displayName, .bold) \(result.isDuplicate ? "was already" : "is now") at \
                    \(link ?? "") (\(whistle.visibility))
                    """
                ])
            for warning in warnings { session.console.warn(warning) }
        }
    }
}

private struct Copier {
    let source: Library
    let target: RemoteLibrary

    let occasion: String = Occasion.new()

    func copy(_ id: Whistle.ID) async throws -> (UploadResult, warnings: [String]) {
        guard let record: OwnRecord = try await source.perform(ListOwnRecords(of: id)).items.first else {
            throw Problem.noWhistle(id.rawValue)
        }
        var submission: Submission = try record.submission(from: "a copy")
        submission.skipDuplicate = true
        submission.occasion = occasion
        submission.identify = record.whistle.answer == nil
        let result: UploadResult = try await target.upload(Upload(source.download(Download(id)).file, as: submission))
        let genre: String = record.whistle.genre
        let hasGenre: Bool = result.isDuplicate || result.whistle.genre.comparisonKey == genre.comparisonKey
        return (result, hasGenre ? [] : ["The server has no genre '\(genre)', so \(id) is Unknown there."])
    }
}
