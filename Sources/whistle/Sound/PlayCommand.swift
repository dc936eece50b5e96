import WhistleKit

extension Command {
    static let play: Command = Command(
        name: "play", summary: "Show a whistle and its guesses, and play it.",
        details: """
            It uses the first that works of pw-play, paplay, aplay, mpv and ffplay, or the setting player. \
            If none can play, it gives the path of the audio instead.
            """,
        operands: [Operand("ID")], examples: ["play 7k3m"]
    ) { session in
        let console: Console = session.console
        let library: any WhistleService = try await session.library(readingOffline: true)
        let id: Whistle.ID = try await library.whistleID(session.input.operands[0].text)
        let player = try Player(session.settings())
        let stored: Whistle
        do { stored = try await library.perform(GetWhistle(id)) } catch let problem as Problem
            where problem.code == .notFound
        {
            // A reply clip, or what a moderator is reviewing, has a sound and nothing more.
            let file: LocalPath = try await library.playableFile(of: id)
            let played: Bool = try await player.play(file, explainingOn: console)
            return try console.show(JSONWithExtraKeys(nil, ["id": id, "path": file.description, "played": played]), [])
        }
        let (whistle, vault): (Whistle, Vault?) = try await session.unsealed(stored, in: library)
        if let vault {
            if !console.printsJSON {
                try console.print(whistle.card(await vault.waveform(of: whistle.id), width: console.textWidth))
            }
            let played: Bool = try await player.play(
                inMemory: vault.download(Download(whistle.id, format: .wav)).file,
                otherwise: "`whistle download` saves it unsealed.", explainingOn: console)
            return try console.show(
                JSONWithExtraKeys(whistle, ["suggestions": [Suggestion](), "path": String?.none, "played": played]), [])
        }
        let suggestions: [Suggestion] = try await session.present(whistle, from: library)
        let file: LocalPath = try await library.playableFile(of: whistle.id)
        let played: Bool = try await player.play(file, explainingOn: console)
        try console.show(
            JSONWithExtraKeys(whistle, ["suggestions": suggestions, "path": file.description, "played": played]), [])
    }
}

extension Session {
    /// Shows a whistle with its guesses, unless the output is JSON, and returns the guesses.
    func present(_ whistle: Whistle, from service: any WhistleService, numbered: Bool = false) async throws
        -> [Suggestion]
    {
        // With no connection, the audio may be all that this machine has.
        let suggestions: [Suggestion] =
            try await unlessAway { try await service.all(ListSuggestions(for: whistle.id)) } ?? []
        if console.printsJSON { return suggestions }
        let card: [Text] = whistle.card(
            try await unlessAway { try await service.perform(GetWaveform(of: whistle.id)) }, width: console.textWidth)
        let guesses: [Text] = suggestions.enumerated().flatMap { index, suggestion in
            suggestion.lines(label: numbered ? "/\(index + 1)" : nil, width: console.textWidth)
        }
        let comments: [Message] = try await unlessAway { try await service.all(ListComments(on: whistle.id)) } ?? []
        let talk: [Text] = comments.flatMap { $0.lines(in: self) }
        try console.print(card + (guesses.isEmpty ? [] : [""] + guesses) + (talk.isEmpty ? [] : [""] + talk))
        return suggestions
    }
}
