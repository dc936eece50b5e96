import WhistleKit

extension Command {
    static let play: Command = Command(
        name: "play", summary: "Play a whistle and show its guesses, or play a tune or a guess.",
        details: """
            It uses the first that works of pw-play, paplay, aplay, mpv and ffplay, or the setting player. \
            If none can play, it gives the path of the audio instead.
            """,
        operands: [Operand("ID")], options: [.partStart], examples: ["play 7k3m", "play 4hx2 --from 1:05"]
    ) { session in
        let library: any WhistleService = try await session.library(readingOffline: true)
        let typed: String = session.operand(0)
        do {
            try await session.play(whistle: library.whistleID(typed), in: library)
        } catch let problem as Problem where problem.code == .notFound {
            if let tune: Tune.ID = try await unlessMissing({
                try await library.perform(GetTune(library.perform(ResolveTuneID(typed)))).tune.id
            }) {
                return try await session.show(tune, in: library, playing: true)
            }
            guard
                let guess: Suggestion = try await unlessMissing({
                    try await library.perform(GetSuggestion(library.suggestionID(typed)))
                })
            else {
                throw Problem(
                    .notFound, "There is no whistle, tune or suggestion '\(typed)' that you can see.",
                    advice: problem.advice)
            }
            try await session.hear(guess.id, in: library)
        }
    }
}

/// Nil if what it looks for is not there.
func unlessMissing<Found>(_ find: () async throws -> Found) async throws -> Found? {
    do { return try await find() } catch let problem as Problem where problem.code == .notFound { return nil }
}

extension Session {
    fileprivate func play(whistle id: Whistle.ID, in library: any WhistleService) async throws {
        let player = try Player(settings())
        let start: Double? = try input.start()
        func playFile() async throws -> (path: String, played: Bool) {
            let file: LocalPath = try await library.playableFile(of: id)
            guard let start else { return (file.description, try await player.play(file, explainingOn: console)) }
            return (file.description, try await play(file, from: start))
        }
        guard let stored: Whistle = try await unlessMissing({ try await library.perform(GetWhistle(id)) }) else {
            // A reply clip, or what a moderator is reviewing, has a sound and nothing more.
            let (path, played): (String, Bool) = try await playFile()
            return try console.show(JSONWithExtraKeys(nil, ["id": id, "path": path, "played": played]), [])
        }
        let (whistle, vault): (Whistle, Vault?) = try await unsealed(stored, in: library)
        if let vault {
            if !console.printsJSON {
                try console.print(whistle.card(await vault.waveform(of: id), width: console.textWidth))
            }
            var sound: File = try await vault.download(Download(id, format: .wav)).file
            if let start { sound = try await sound.excerpt(from: start) }
            let played: Bool = try await player.play(
                inMemory: sound, otherwise: "`whistle download` saves it unsealed.", explainingOn: console)
            return try console.show(
                JSONWithExtraKeys(whistle, ["suggestions": [Suggestion](), "path": String?.none, "played": played]), [])
        }
        let suggestions: [Suggestion] = try await present(whistle, from: library)
        let (path, played): (String, Bool) = try await playFile()
        try console.show(JSONWithExtraKeys(whistle, ["suggestions": suggestions, "path": path, "played": played]), [])
    }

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
