import WhistleKit

extension Option {
    fileprivate static let guests: Option = Option(
        "guests", "Make a link with which anyone can listen and guess, with no account.")
    fileprivate static let noGuests: Option = Option("guests", "End its guest link.")
}

extension Command {
    static let share: Command = Command(
        name: "share", summary: "Open a whistle to chosen people, or to guests.",
        details: """
            The people whom you name can listen to a private whistle, guess and comment. With no names, it says who has it. \
            A guest link is for any of your whistles. It lasts two weeks, and a new one replaces the last.
            """,
        operands: [Operand("ID"), Operand("USER", .any)], options: [.guests, .expires],
        examples: ["share 7k3m bo cy", "share 7k3m --guests --expires 2d", "share 7k3m"]
    ) { session in
        guard session.input.has(.guests) || !session.input.has(.expires) else {
            throw Problem(.usage, "--expires is for a guest link.", hint: "Add --guests, or leave it out.")
        }
        guard session.input.has(.guests) else { return try await session.changeShares { Share($0, with: $1) } }
        let library: any WhistleService = try await session.library()
        var request = MakeGuestLink(for: try await session.whistleForGuests(in: library))
        request.seconds = try session.input.lifetime()
        let made: GuestLink = try await library.perform(request)
        try await session.showLink(made, path: made.path, from: library)
        session.console.note("Whoever has it can listen and guess until \(made.expiresAt.localText).")
    }

    static let unshare: Command = Command(
        name: "unshare", summary: "Close a shared whistle to someone again, or end its guest link.",
        details: "Name yourself to give up one that was shared with you.",
        operands: [Operand("ID"), Operand("USER", .any)], options: [.noGuests],
        examples: ["unshare 7k3m bo", "unshare 7k3m --guests"]
    ) { session in
        guard session.input.has(.guests) || session.input.operands.count > 1 else {
            throw Problem(.usage, "unshare needs a USER.", hint: "Name someone, or add --guests to end the guest link.")
        }
        guard session.input.has(.guests) else { return try await session.changeShares { Unshare($0, from: $1) } }
        let library: any WhistleService = try await session.library()
        let ended: Revocation = try await library.perform(EndGuestLink(of: session.whistleForGuests(in: library)))
        try session.console.show(ended, [ended.revoked > 0 ? "Its guest link has ended." : "It had no guest link."])
    }

    static let people: Command = Command(
        name: "people", summary: "Find people who have allowed it, by any part of their name.",
        operands: [Operand("TEXT", .optional)],
        options: Option.paging, examples: ["people", "people ada"]
    ) { session in
        try await session.list(
            FindPeople(session.input.operands.first?.text), in: [.init(title: "NAME")],
            ifEmpty: "Nobody was found. People can be found only after `whistle findable on`."
        ) { ["\($0.name)"] }
    }

    static let findable: Command = Command(
        name: "findable", summary: "Say whether people can find you by name, to share with you or invite you.",
        details: "Until you choose, it is on only on a site that is for members.",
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
    fileprivate func whistleForGuests(in library: any WhistleService) async throws -> Whistle.ID {
        guard input.operands.count == 1 else {
            throw Problem(
                .usage, "--guests takes no names.", hint: "Run it once with the names, and once with --guests.")
        }
        return try await library.whistleID(operand(0))
    }

    /// All or none, so that one mistyped name leaves no doubt about who has it.
    fileprivate func changeShares<Asked: Request>(_ request: (Whistle.ID, String) -> Asked) async throws
    where Asked.Response == Shares {
        let library: any WhistleService = try await library()
        let id: Whistle.ID = try await library.whistleID(operand(0))
        let changes: [Asked] = input.operands.dropFirst().map { request(id, $0.text) }
        let shares: Shares =
            if !changes.isEmpty, let last: Shares = try await library.performTogether(changes).last { last } else {
                try await library.perform(ListShares(of: id))
            }
        let people: String = shares.users.isEmpty ? "nobody else" : Spelling.list(shares.users, joinedBy: "and")
        let isOnlyWithGuests: Bool = shares.users.isEmpty && shares.guestLink != nil
        try console.show(shares, ["\(id, .cyan) is shared with \(isOnlyWithGuests ? "guests" : people, .bold)."])
        guard let guests: GuestLink = shares.guestLink, !console.printsJSON else { return }
        let link: String = try await address(of: library) + guests.path
        try console.print(["Guests can use \(link) until \(guests.expiresAt.localText)."])
    }
}
