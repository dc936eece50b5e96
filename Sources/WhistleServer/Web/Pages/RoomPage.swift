import WhistleHTTP
import WhistleKit

/// `/c/NAME`: a channel's messages and whistles, oldest at the top.
enum RoomPage {
    static let endpoints: [Endpoint] = [
        .page("/c/{name}", render), .fragment("/c/{name}/live") { try messages(in: $0.channel(), $0) },
        .action("/c/{name}/say", retry: render) { context in
            let channel: Channel = try context.channel()
            try context.ask(Say(context.typed["text"] ?? "", in: channel.name))
            return channel.path + "#say"
        },
        .action("/c/{name}/join", retry: render) { context in
            try context.signUpIfNew()
            return try context.ask(JoinChannel(context.channel().name)).path
        },
        .action("/c/{name}/read") { context in
            try context.ask(MarkRead(channel: context.channel().name))
            return try context.channel().path
        },
        .action("/messages/delete") { context in
            try context.ask(DeleteMessage(Message.ID(checked: .text(context.typed["message"] ?? ""))))
            return context.next ?? "/channels"
        },
    ]

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        let channel: Channel = try context.channel()
        let isMember: Bool = channel.standing.isMember
        guard isMember || !channel.isPrivate else {
            return WebPage(
                title: channel.name, tab: .channels, isSecret: true,
                body: [heading(channel, context), joiningForm(channel, context)])
        }
        let room: HTML = [
            heading(channel, context), try messages(in: channel, context), .alert(),
            isMember ? composer(channel, context) : joiningForm(channel, context),
        ]
        return WebPage(
            title: channel.name, tab: .channels, isSecret: channel.isPrivate,
            script: context.query("after") == nil ? "room.js" : nil,
            body: .element("section", attributes: "data-room=\"\(channel.name)\"\("data-member", if: isMember)", room))
    }

    private static func heading(_ channel: Channel, _ context: PageContext) -> HTML {
        let kind: HTML = "\(channel.isPrivate ? "Private" : "Public") · \(counted(channel.members, "member"))"
        let canDelete: Bool = context.isModerator && !channel.isPrivate
        let facts: [HTML?] = [
            channel.standing.isMember ? .link(kind, to: channel.path + "/members") : kind,
            canDelete ? .link("Delete", to: channel.path + "/delete") : nil,
        ]
        return .spread(["<h1 dir=\"auto\">\(channel.name)</h1>", .metaLine(facts)])
    }

    private static func messages(in channel: Channel, _ context: PageContext) throws -> HTML {
        let page: Page<Message> = try context.page(
            of: ListMessages(in: channel.name, limit: min(50, context.limits.pageSize)))
        let list: HTML = try context.messageList(
            page.items.reversed(), at: channel.path, mayDeleteAny: channel.standing == .owner)
        return .element(
            "div", id: "messages",
            [
                "<h2 class=\"unseen\">Messages</h2>",
                page.next.map { .pageLink("Earlier", to: "\(channel.path)?after=\($0.percentEncoded)") },
                page.items.isEmpty
                    ? .empty("Nothing here yet", "Messages and whistles appear as they are posted.") : list,
                context.query("after") == nil ? nil : .pageLink("Latest", to: channel.path),
            ])
    }

    private static func composer(_ channel: Channel, _ context: PageContext) -> HTML {
        let input: HTML = """
            <input name="text" value="\(context.typed["text"] ?? "")" required dir="auto" autocomplete="off" \(context.textLimit) \
            aria-label="Message" placeholder="Say something">
            """
        let record: HTML = .link(
            Icon.microphone.html, to: "/?channel=\(channel.name.percentEncoded)", style: "button round",
            attributes: "aria-label=\"Post a whistle here\"")
        return .form(
            to: channel.path + "/say", style: "composer", id: "say", attributes: "data-in-place",
            [context.alert, .row([input, .button("Send", style: "primary"), record])])
    }

    private static func joiningForm(_ channel: Channel, _ context: PageContext) -> HTML {
        let isInvited: Bool = channel.standing == .invited
        let decline: HTML = .button("Decline", attributes: "formaction=\"\(channel.path)/leave\" formnovalidate")
        let purpose: String = "Join to \(channel.isPrivate ? "read, " : "")post and be told of what is new."
        let fields: HTML = [
            .paragraph("\(isInvited ? "You are invited. " : "")\(purpose)"), context.nicknameField(), context.alert,
            .row([.button("Join", style: "primary"), isInvited ? decline : nil]),
        ]
        return context.membersOnly ?? .form(to: channel.path + "/join", fields)
    }
}
