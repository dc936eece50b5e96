import WhistleClient

extension Option {
    fileprivate static let oldest: Option = Option("oldest", "Start with those that have waited longest.")
    fileprivate static let unguessed: Option = Option("unguessed", "Only those with no guesses yet.")
}

extension Command {
    static let guess: Command = Command(
        name: "guess", summary: "Play the game: hear each open whistle, and name it.",
        details: """
            It plays other people's open whistles that you have not answered, newest first. Type a title, or \
            TITLE / ARTIST. Enter skips, /2 votes for the second guess, /f follows one that sounds familiar, /r plays \
            it again, /b goes back, /u also undoes your guess there, and /q stops.
            """,
        options: [.genre, .oldest, .unguessed], examples: ["guess", "guess --genre jazz --oldest"]
    ) { session in
        let game = try Game(
            session: session, service: await session.library(readingOffline: true), player: Player(session.settings()),
            keyboard: Keyboard.standardInput())
        var request = ListWhistles(genre: session.input.text(.genre), status: .open)
        request.unanswered = true
        request.reversed = session.input.has(.oldest) ? true : nil
        request.unguessed = session.input.has(.unguessed) ? true : nil
        var whistles: [Whistle] = []
        var rounds: [Game.Result] = []
        try await game.service.forEachPage(of: request) { page in
            whistles += page.items
            while rounds.last != .quit, rounds.count < whistles.count {
                let result: Game.Result = try await game.play(whistles[rounds.count])
                guard case .back(let undoes) = result else {
                    rounds.append(result)
                    continue
                }
                if case .answered(let id)? = rounds.popLast(), undoes {
                    try await game.service.perform(Withdraw(from: id))
                }
            }
            return rounds.last != .quit
        }
        let answered: Int = rounds.count { ![.skipped, .quit].contains($0) }
        session.console.note(
            rounds.isEmpty
                ? "Nobody else has an open whistle that you have not answered."
                : "You answered \(answered) of \(counted(rounds.count, "whistle")).")
    }
}

private struct Game {
    enum Result: Equatable {
        case answered(Suggestion.ID)
        /// Answered with no connection, so that it waits in the outbox.
        case queued
        case skipped, quit
        case back(undoes: Bool)
    }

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
            if ["/b", "/u"].contains(reply) { return .back(undoes: reply == "/u") }
            playsFirst = ["/r", "r"].contains(reply)
            if playsFirst { continue }
            do {
                return try await answer(reply, to: whistle, among: suggestions)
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
            "Which song? \("(Enter skips, /f follows, /r replays, /b goes back, /q quits)", .dim)", on: console)
        playback?.cancel()
        _ = try await playback?.value
        return reply
    }

    private func answer(_ reply: String, to whistle: Whistle, among suggestions: [Suggestion]) async throws -> Result {
        if reply == "/f" {
            try await service.perform(Follow(whistle: whistle.id))
            console.note("You will be told its answer.")
            return .skipped
        }
        if reply.hasPrefix("/") {
            guard let number: Int = Int(reply.dropFirst()), number >= 1, number <= suggestions.count else {
                throw Problem(
                    .invalidInput, "'\(reply)' means nothing here.",
                    hint: "Type a title, the /number of a guess, /f, /r, /b, /u or /q.")
            }
            let backed: Suggestion = try await service.perform(Vote(for: suggestions[number - 1].id))
            try console.show(backed, [backed.confirmation])
            return .answered(backed.id)
        }
        // A slash with spaces round it, so that AC/DC stays whole.
        let parts: [String] = reply.split(separator: " ").split(separator: "/", maxSplits: 1).map {
            $0.joined(separator: " ")
        }
        return try await session.suggest(
            OutboxItem.Guess(on: whistle.id.rawValue, title: parts.first ?? reply, artist: parts.dropFirst().first),
            in: service
        ).map(Result.answered) ?? .queued
    }
}
