import WhistleKit

extension Option {
    fileprivate static let allTime: Option = Option("all-time", "Count every answer, and not only this month's.")
}

extension Command {
    static let guesses: Command = Command(
        name: "guesses", summary: "List your guesses and votes, and how each stands.", options: Option.paging,
        examples: ["guesses"]
    ) { session in
        let columns: [Table.Column] = [
            .init(title: "ID"), .init(title: "SONG", leastWidth: 20), .init(title: "WHISTLE", dropOrder: 1),
            .init(title: "ASKER", leastWidth: 8, dropOrder: 2), .init(title: "STANDING", leastWidth: 16),
        ]
        try await session.list(ListGuesses(), in: columns, ifEmpty: "No guesses yet. Try `whistle guess`.") { guess in
            let words: [Guess.Standing: Text] = [
                .accepted: "\("✓ the answer", .green)", .rejected: "\("✗ ruled out", .red)",
                .beaten: "it was \(guess.whistle.answer?.title ?? "")",
            ]
            return [
                "\(guess.id, .cyan)", "\(guess.suggestion.song)", "\(guess.whistle.id, .cyan)",
                "\(guess.whistle.owner)",
                words[guess.standing] ?? "\(guess.standing, .dim)",
            ]
        }
    }

    static let leaders: Command = Command(
        name: "leaders", summary: "Show who has solved the most this month.",
        details: "A point goes to the first to name someone else's public whistle, once its asker accepts.",
        options: [.allTime], examples: ["leaders", "leaders --all-time"]
    ) { session in
        let places: [GetLeaderboard.Place] = try await session.library().perform(
            GetLeaderboard(session.input.has(.allTime) ? .ever : .month))
        let columns: [Table.Column] = [
            .init(title: "PLACE", alignsRight: true), .init(title: "NAME", leastWidth: 12),
            .init(title: "SOLVED", alignsRight: true),
        ]
        try session.console.show(places, in: columns) { ["\($0.rank)", "\($0.name)", "\($0.answers)"] }
        if places.isEmpty { session.console.note("Nobody yet. Try `whistle guess`.") }
    }
}
