import WhistleHTTP
import WhistleKit

/// `/c/NAME`: a channel's messages and whistles, oldest at the top.
enum RoomPage {
    static let endpoints: [Endpoint] = [
        .page("/c/{name}", render), .fragment("/c/{name}/live") { try messages(in: $0.channel(), $0) },
        .action("/c/{name}/say", retry: render) { screen in
            let channel: Channel = try screen.channel()
            try screen.ask(Say(screen.typed["text"] ?? "", in: channel.name))
            return channel.path + "#say"
        },
        .action("/c/{name}/read") { screen in
            try screen.ask(MarkRead(channel: screen.channel().name))
            return try screen.channel().path
        },
        .action("/messages/delete") { screen in
            try screen.ask(DeleteMessage(Message.ID(checked: .text(screen.typed["message"] ?? ""))))
            return screen.next ?? "/channels"
        },
    ]

    @Sendable private static func render(_ screen: Screen) throws -> WebPage {
        let channel: Channel = try screen.channel()
        let isMember: Bool = channel.standing.isMember
        let kind: HTML = "\(channel.isPrivate ? "Private" : "Public") · \(counted(channel.members, "member"))"
        let heading: HTML = """
            <div class="heading"><h1 dir="auto">\(channel.name)</h1>
            <p class="meta">\(isMember ? "<a href=\"\(channel.path)/members\">\(kind)</a>" : kind)\
            \(if: screen.isModerator && !channel.isPrivate, " · <a href=\"\(channel.path)/delete\">Delete</a>")</p></div>
            """
        guard isMember || !channel.isPrivate else {
            return WebPage(
                title: channel.name, tab: .channels, isSecret: true, body: "\(heading)\(door(to: channel, screen))")
        }
        let form: HTML = """
            <form id="say" class="composer" method="post" action="\(channel.path)/say" data-in-place>\(screen.alert)<div class="row">
            <input name="text" value="\(screen.typed["text"] ?? "")" required dir="auto" autocomplete="off" maxlength="\(screen.limits.textLength)" \
            aria-label="Message" placeholder="Say something"><button class="primary">Send</button>
            <a class="button round" href="/?channel=\(channel.name.percentEncoded)" aria-label="Post a whistle here">\(Icon.microphone.html)</a></div></form>
            """
        return WebPage(
            title: channel.name, tab: .channels, isSecret: channel.isPrivate,
            script: screen.query("after") == nil ? "room.js" : nil,
            body: try """
            <section data-room="\(channel.name)"\(if: isMember, " data-member")>\(heading)\(messages(in: channel, screen))
            <p class="alert" role="alert"></p>\(isMember ? form : door(to: channel, screen))</section>
            """)
    }

    private static func messages(in channel: Channel, _ screen: Screen) throws -> HTML {
        let page: Page<Message> = try screen.page(
            of: ListMessages(in: channel.name, limit: min(50, screen.limits.pageSize)))
        let none: HTML = Piece.empty("Nothing here yet", "Messages and whistles appear as they are posted.")
        return try """
        <div id="messages"><h2 class="unseen">Messages</h2>
        \(with: page.next, { Piece.pageLink("Earlier", to: "\(channel.path)?after=\($0.percentEncoded)") })
        \(page.items.isEmpty ? none : screen.messageList(page.items.reversed(), at: channel.path, mayDeleteAny: channel.standing == .owner))
        \(if: screen.query("after") != nil, Piece.pageLink("Latest", to: channel.path))</div>
        """
    }

    private static func door(to channel: Channel, _ screen: Screen) -> HTML {
        let decline: HTML = "<button formaction=\"\(channel.path)/leave\" formnovalidate>Decline</button>"
        return screen.membersOnly ?? """
            <form class="panel" method="post" action="\(channel.path)/join">
            <p>\(channel.standing == .invited ? "You are invited. " : "")Join to \(channel.isPrivate ? "read, " : "")post and be told of what is new.</p>
            \(screen.nicknameField)\(screen.alert)<div class="row"><button class="primary">Join</button>\(if: channel.standing == .invited, decline)</div></form>
            """
    }

    static let joining: Endpoint = .action("/c/{name}/join", retry: render) { screen in
        try screen.signUpIfNew()
        return try screen.ask(JoinChannel(screen.channel().name)).path
    }
}

extension Screen {
    func channel() throws -> Channel { try ask(GetChannel(visit.parameters["name"] ?? "")) }
}
