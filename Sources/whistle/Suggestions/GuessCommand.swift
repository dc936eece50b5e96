import WhistleClient

extension Command {
    static let guess: Command = Command(
        name: "guess", summary: "Play the game: hear each open whistle, and name it.",
        details: """
            It plays other people's open whistles that you have not answered, newest first. Type a title, or \
            TITLE / ARTIST. Enter skips, /2 votes for the second guess, /r plays it again and /q stops.
            """,
        options: [.genre], examples: ["guess", "guess --genre jazz"]
    ) { session in
        let game: Game = try Game(
            session: session, service: await session.library(readingOffline: true), player: Player(session.settings()),
            keyboard: Keyboard.standardInput())
        var request: ListWhistles = ListWhistles(genre: session.input.text(.genre), status: .open)
        request.unanswered = true
        var rounds: [Game.Result] = []
        try await game.service.forEachPage(of: request) { page in
            for whistle in page.items where rounds.last != .quit { rounds.append(try await game.play(whistle)) }
            return rounds.last != .quit
        }
        session.console.note(
            rounds.isEmpty
                ? "Nobody else has an open whistle that you have not answered."
                : "You answered \(rounds.count { $0 == .answered }) of \(counted(rounds.count, "whistle")).")
    }
}

private struct Game {
    enum Result { case answered, skipped, quit }

    let session: Session
    let service: any WhistleService
    let player: Player
    let keyboard: Keyboard
    private var console: Console { session.console }

    func play(_ whistle: Whistle) async throws -> Result {
        let suggestions: [Suggestion]
        let file: LocalPath
        do {
            suggestions = try await session.present(
                service.perform(GetWhistle(whistle.id)), from: service, numbered: true)
            file = try await service.playableFile(of: whistle.id)
        } catch let problem as Problem where problem.code == .notFound || problem.code == .damaged {
            // It was deleted since the list was read, or cannot be played. The others still can.
            console.report(problem)
            return .skipped
        }
        defer { console.note("") }
        var playsFirst: Bool = true
        while true {
            guard let reply: String = try await ask(playing: playsFirst ? file : nil), !["/q", "q"].contains(reply)
            else {
                return .quit
            }
            if reply.isEmpty { return .skipped }
            playsFirst = ["/r", "r"].contains(reply)
            if playsFirst { continue }
            do {
                try await answer(reply, to: whistle, among: suggestions)
                return .answered
            } catch let problem as Problem
                where [.alreadyRejected, .invalidInput, .limitExceeded, .notFound].contains(problem.code)
            {
                console.report(problem)
                // In a script, the next line is meant for the next whistle.
                if !keyboard.isTerminal { return .skipped }
            }
        }
    }

    /// On a terminal the sound goes on under the prompt, so that someone who knows the tune need not wait.
    private func ask(playing file: LocalPath?) async throws -> String? {
        let playback: Task<Bool, any Error>? = file.map { [player, console] file in
            Task { try await player.play(file, explainingOn: console) }
        }
        // Long enough for a missing device to be reported before the prompt appears.
        if keyboard.isTerminal, playback != nil {
            try await Task.sleep(for: .milliseconds(400))
        } else {
            _ = try await playback?.value
        }
        let reply: String? = try await keyboard.ask(
            "Which song? \("(Enter skips, /r replays, /q quits)", .dim)", on: console)
        playback?.cancel()
        _ = try await playback?.value
        return reply
    }

    private func answer(_ reply: String, to whistle: Whistle, among suggestions: [Suggestion]) async throws {
        if reply.hasPrefix("/") {
            guard let number: Int = Int(reply.dropFirst()), number >= 1, number <= suggestions.count else {
                throw Problem(
                    .invalidInput, "'\(reply)' means nothing here.",
                    hint: "Type a title, the /number of a guess, /r or /q.")
            }
            let backed: Suggestion = try await service.perform(Vote(for: suggestions[number - 1].id))
            return try console.show(backed, [backed.confirmation])
        }
        // A slash with spaces round it, so that AC/DC stays whole.
        let parts: [String] = reply.split(separator: " ").split(separator: "/", maxSplits: 1).map {
            $0.joined(separator: " ")
        }
        try await session.suggest(
            OutboxItem.Guess(on: whistle.id.rawValue, title: parts.first ?? reply, artist: parts.dropFirst().first),
            in: service)
    }
}
