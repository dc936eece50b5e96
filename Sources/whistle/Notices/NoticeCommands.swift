import WhistleKit

extension Option {
    fileprivate static let followedGenre: Option = Option("genre", value: "GENRE", "New public whistles in this genre.")
    fileprivate static let followedUser: Option = Option("user", value: "NAME", "This person's new public whistles.")
    fileprivate static let everything: Option = Option("everything", "Every new public question.")
    fileprivate static let unread: Option = Option("unread", "Only what you have not marked as read.")
}

extension Command {
    static let follow: Command = Command(
        name: "follow", summary: "Be told about a genre, a person, a whistle or everything.",
        details:
            "You already follow the whistles that you post or guess on. With nothing named, it lists what you follow.",
        operands: [Operand("ID", .optional)], options: [.followedGenre, .followedUser, .everything],
        examples: ["follow --genre jazz", "follow --user bo", "follow 7k3m", "follow --everything"]
    ) { session in
        let isListing: Bool = session.input.operands.isEmpty && !follow.options.contains(where: session.input.has)
        let service: any WhistleService = try await session.library(ifMissing: isListing ? .failUnlessDefault : .create)
        guard isListing else {
            return try await session.changeFollows(in: service, "You follow") { try await service.perform($0) }
        }
        let all: [Subscription] = try await service.all(ListFollows())
        for subscription in all { try session.console.show(subscription, [subscription.text]) }
        if try await service.followsEverything() {
            session.console.note("You are told of every new question. `whistle unfollow --everything` ends that.")
        } else if all.isEmpty {
            session.console.note("You follow only your own whistles. Try `whistle follow --genre jazz`.")
        }
    }

    static let unfollow: Command = Command(
        name: "unfollow", summary: "Stop being told about what you follow.",
        operands: [Operand("ID", .optional)], options: [.followedGenre, .followedUser, .everything],
        examples: ["unfollow --genre jazz", "unfollow 7k3m"]
    ) { session in
        let service: any WhistleService = try await session.library()
        try await session.changeFollows(in: service, "You no longer follow") {
            try await service.perform(Unfollow($0))
        }
    }

    static let inbox: Command = Command(
        name: "inbox", summary: "List your notices, newest first.",
        details: "Unread ones are marked, and stay so until `whistle inbox read`.", options: [.unread] + Option.paging,
        examples: ["inbox", "inbox --unread", "inbox read"]
    ) { session in
        let columns: [Table.Column] = [
            .init(title: "NOTICE", dropOrder: 2), .init(title: "NEW"), .init(title: "WHISTLE"),
            .init(title: "MESSAGE", leastWidth: 48), .init(title: "WHEN", dropOrder: 1),
        ]
        try await session.list(
            ListNotices(unreadOnly: session.input.has(.unread)), in: columns,
            ifEmpty: "Nothing new. To hear of more, try `whistle follow --genre jazz`."
        ) {
            [
                "\($0.id, .dim)", "\($0.unread ? "new" : "", .green)", "\($0.whistle?.rawValue ?? "", .cyan)",
                "\($0.message, $0.unread ? .bold : .plain)", "\($0.createdAt.localText, .dim)",
            ]
        }
    }

    static let inboxRead: Command = Command(
        name: "inbox read", summary: "Mark notices as read: all, or those named by their own ID or their whistle's.",
        operands: [Operand("ID", .any)], examples: ["inbox read", "inbox read 7k3m"]
    ) { session in
        let service: any WhistleService = try await session.library()
        var ids: [Notice.ID]?
        if !session.input.operands.isEmpty {
            let notices: [Notice] = try await service.all(ListNotices())
            ids = try await session.ids { typed in
                let found: [Notice] = notices.filter {
                    $0.id.starts(with: typed) || $0.whistle?.starts(with: typed) == true
                }
                guard !found.isEmpty else {
                    throw Problem(
                        .notFound, "You have no notice '\(typed)'.", advice: "\(command: "whistle inbox") lists them.")
                }
                return found.map(\.id)
            }.flatMap { $0 }
        }
        let result: MarkRead.Response = try await service.perform(MarkRead(ids))
        try session.console.show(result, ["Marked \(counted(result.marked, "notice")) as read."])
    }
}

extension Session {
    private func followedIDs(in service: any WhistleService) async throws -> [Whistle.ID] {
        do { return try await ids(service.whistleID) } catch let problem as Problem where problem.code == .notFound {
            throw Problem(
                .notFound, problem.message, hint: "For a genre or a person, use --genre GENRE or --user NAME.")
        }
    }

    fileprivate func changeFollows(
        in service: any WhistleService, _ verb: String, _ change: (Follow) async throws -> Subscription
    ) async throws {
        var everything = Follow()
        everything.everything = true
        let wanted: [Follow] =
            input.texts(.followedGenre).map { Follow(genre: $0) } + input.texts(.followedUser).map { Follow(user: $0) }
            + (try await followedIDs(in: service)).map { Follow(whistle: $0) }
            + (input.has(.everything) ? [everything] : [])
        guard !wanted.isEmpty else {
            throw Problem(
                .usage, "Nothing was named.", hint: "Give a whistle's ID, --genre GENRE, --user NAME or --everything.")
        }
        try await forEach(wanted) { request in
            let subscription: Subscription = try await change(request)
            try console.show(subscription, ["\(verb) \(subscription.text)."])
        }
    }
}

extension WhistleService {
    /// On a folder, someone who has written nothing has no account yet.
    fileprivate func followsEverything() async throws -> Bool {
        do { return try await perform(WhoAmI()).followsEverything == true } catch let problem as Problem
            where [.notFound, .unauthenticated].contains(problem.code)
        { return false }
    }
}

extension Subscription {
    fileprivate var text: Text {
        if let genre {
            "the genre \(genre, .bold)"
        } else if let user {
            "\(user, .bold)"
        } else if everything == true {
            "every new question"
        } else {
            "whistle \(whistle?.rawValue ?? "", .cyan)"
        }
    }
}
