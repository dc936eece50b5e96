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
        let kind: HTML = "\(channel.isPrivate ? "Private" : "Public") · \(counted(channel.members, "member"))"
        let heading: HTML = """
            <div class="heading"><h1 dir="auto">\(channel.name)</h1>
            <p class="meta">\(isMember ? "<a href=\"\(channel.path)/members\">\(kind)</a>" : kind)\
            \(if: context.isModerator && !channel.isPrivate, " · <a href=\"\(channel.path)/delete\">Delete</a>")</p></div>
            """
        guard isMember || !channel.isPrivate else {
            return WebPage(
                title: channel.name, tab: .channels, isSecret: true, body: "\(heading)\(flow(to: channel, context))")
        }
        let form: HTML = """
            <form id="say" class="composer" method="post" action="\(channel.path)/say" data-in-place>\(context.alert)<div class="row">
            <input name="text" value="\(context.typed["text"] ?? "")" required dir="auto" autocomplete="off" maxlength="\(context.limits.textLength)" \
            aria-label="Message" placeholder="Say something"><button class="primary">Send</button>
            <a class="button round" href="/?channel=\(channel.name.percentEncoded)" aria-label="Post a whistle here">\(Icon.microphone.html)</a></div></form>
            """
        return WebPage(
            title: channel.name, tab: .channels, isSecret: channel.isPrivate,
            script: context.query("after") == nil ? "room.js" : nil,
            body: try """
            <section data-room="\(channel.name)"\(if: isMember, " data-member")>\(heading)\(messages(in: channel, context))
            <p class="alert" role="alert"></p>\(isMember ? form : flow(to: channel, context))</section>
            """)
    }

    private static func messages(in channel: Channel, _ context: PageContext) throws -> HTML {
        let page: Page<Message> = try context.page(
            of: ListMessages(in: channel.name, limit: min(50, context.limits.pageSize)))
        let none: HTML = Fragment.empty("Nothing here yet", "Messages and whistles appear as they are posted.")
        return try """
        <div id="messages"><h2 class="unseen">Messages</h2>
        \(with: page.next, { Fragment.pageLink("Earlier", to: "\(channel.path)?after=\($0.percentEncoded)") })
        \(page.items.isEmpty ? none : context.messageList(page.items.reversed(), at: channel.path, mayDeleteAny: channel.standing == .owner))
        \(if: context.query("after") != nil, Fragment.pageLink("Latest", to: channel.path))</div>
        """
    }

    private static func flow(to channel: Channel, _ context: PageContext) -> HTML {
        let decline: HTML = "<button formaction=\"\(channel.path)/leave\" formnovalidate>Decline</button>"
        return context.membersOnly ?? """
            <form class="panel" method="post" action="\(channel.path)/join">
            <p>\(channel.standing == .invited ? "You are invited. " : "")Join to \(channel.isPrivate ? "read, " : "")post and be told of what is new.</p>
            \(context.nicknameField)\(context.alert)<div class="row"><button class="primary">Join</button>\(if: channel.standing == .invited, decline)</div></form>
            """
    }

    static let joining: Endpoint = .action("/c/{name}/join", retry: render) { context in
        try context.signUpIfNew()
        return try context.ask(JoinChannel(context.channel().name)).path
    }
}

extension PageContext {
    func channel() throws -> Channel { try ask(GetChannel(requestContext.parameters["name"] ?? "")) }
}
