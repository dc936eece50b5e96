import WhistleKit

extension Command {
    static let share: Command = Command(
        name: "share", summary: "Open a private whistle to chosen people.",
        details:
            "They can listen, guess and comment. They must have let themselves be found. With no names, it says who has it.",
        operands: [Operand("ID"), Operand("USER", .any)], examples: ["share 7k3m bo cy", "share 7k3m"]
    ) { session in
        try await session.changeShares { Share($0, with: $1) }
    }

    static let unshare: Command = Command(
        name: "unshare", summary: "Close a shared whistle to someone again.",
        details: "Name yourself to give up one that was shared with you.",
        operands: [Operand("ID"), Operand("USER", .oneOrMore)], examples: ["unshare 7k3m bo"]
    ) { session in
        try await session.changeShares { Unshare($0, from: $1) }
    }

    static let people: Command = Command(
        name: "people", summary: "Find people who have allowed it, by any part of their name.",
        operands: [Operand("TEXT", .optional)],
        options: Option.paging, examples: ["people", "people ada"]
    ) { session in
        try await session.list(
            FindPeople(session.input.operands.first?.text), as: Table([.init(title: "NAME")]),
            ifEmpty: "Nobody was found. People can be found only after `whistle findable on`."
        ) { ["\($0.name)"] }
    }

    static let findable: Command = Command(
        name: "findable", summary: "Say whether people can find you by name, to share with you or invite you.",
        details: "It is off until you turn it on.",
        operands: [Operand("on|off", .optional, completing: .words(["on", "off"]))],
        examples: ["findable on"]
    ) { session in
        let word: String? = session.input.operands.first?.text.lowercased()
        guard [nil, "on", "off"].contains(word) else {
            throw Problem(.usage, "findable cannot be '\(word ?? "")'.", hint: "Say on or off.")
        }
        let library: any WhistleService = try await session.library()
        let account: Account =
            try await word == nil ? library.perform(WhoAmI()) : library.perform(SetFindable(word == "on"))
        try session.console.show(account, ["People \(account.isFindable ? "can" : "cannot", .bold) find you by name."])
    }
}

extension Session {
    /// All or none, so that one mistyped name leaves no doubt about who has it.
    fileprivate func changeShares(_ request: (Whistle.ID, String) -> any Request) async throws {
        let library: any WhistleService = try await library()
        let id: Whistle.ID = try await library.whistleID(input.operands[0].text)
        let changes: [any Request] = input.operands.dropFirst().map { request(id, $0.text) }
        for case let shares as Shares in try await library.perform(
            Batch(changes.isEmpty ? [ListShares(of: id)] : changes)
        ).responses.suffix(1) {
            let people: String = shares.users.isEmpty ? "nobody else" : Spelling.list(shares.users, joinedBy: "and")
            try console.show(shares, ["\(id, .cyan) is shared with \(people, .bold)."])
        }
    }
}
