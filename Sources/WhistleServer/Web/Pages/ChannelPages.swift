import WhistleKit

/// The list of channels, and who is in one.
enum ChannelPages {
    static let endpoints: [Endpoint] = [
        .page("/channels", list), .page("/c/{name}/members", members), .page("/c/{name}/delete", delete),
        RoomPage.joining,
        .action("/channels", retry: list) { screen in
            try screen.ask(CreateChannel(screen.typed["name"] ?? "", isPrivate: screen.typed["kind"] != "public")).path
        },
        .action("/c/{name}/leave", retry: members) { screen in
            try screen.ask(LeaveChannel(screen.channel().name))
            return "/channels"
        },
        .action("/c/{name}/invite", retry: members) { screen in
            try screen.ask(InviteToChannel(screen.typed["user"] ?? "", to: screen.channel().name))
            return try screen.channel().path + "/members"
        },
        .action("/c/{name}/remove") { screen in
            try screen.ask(RemoveFromChannel(screen.typed["user"] ?? "", from: screen.channel().name))
            return try screen.channel().path + "/members"
        },
        .action("/c/{name}/delete") { screen in
            try screen.ask(DeleteChannel(screen.channel().name))
            return "/channels"
        },
    ]

    @Sendable private static func list(_ screen: Screen) throws -> WebPage {
        let page: Page<Channel> = try screen.page(of: ListChannels())
        let standings: [Channel.Standing: HTML] = [
            .invited: " <span class=\"label good\">Invited</span>", .member: " <span class=\"label\">Joined</span>",
            .owner: " <span class=\"label\">Yours</span>",
        ]
        let rows: [HTML] = page.items.map { channel in
            """
            <li><a href="\(channel.path)"><strong>\(words: channel.name)</strong>\(if: channel.isPrivate, " <span class=\"label quiet\">Private</span>")\
            \(standings[channel.standing] ?? "")</a><span class="meta">\(counted(channel.members, "member"))</span></li>
            """
        }
        let isPublic: Bool = screen.typed["kind"] == "public"
        let form: HTML = """
            <form class="panel" method="post" action="/channels"><h2>Start a channel</h2>
            \(screen.field("Name", name: "name", "required maxlength=\"40\" autocomplete=\"off\""))
            <fieldset class="choices"><legend>Who can see it?</legend>
            <label><input type="radio" name="kind" value="private"\(if: !isPublic, " checked")>People I invite</label>
            <label><input type="radio" name="kind" value="public"\(if: isPublic, " checked")>Everyone</label></fieldset>
            \(screen.alert)<button class="primary">Start it</button></form>
            """
        let none: HTML = Piece.empty("No channels yet", "A channel is a room for a family, a choir or a topic.")
        return WebPage(
            title: "Channels", tab: .channels,
            body: """
                <h1>Channels</h1>\(rows.isEmpty ? none : "<ul class=\"notices\">\(rows)</ul>")\(screen.pager(next: page.next, words: ("First", "More")))
                \(screen.isSignedIn ? form : "<p class=\"note\"><a href=\"\(screen.loginPath)\">Log in</a> to see your private channels, or to start one.</p>")
                """)
    }

    @Sendable private static func members(_ screen: Screen) throws -> WebPage {
        let channel: Channel = try screen.channel()
        let (page, isOwner): (Page<Channel.Member>, Bool) = (
            try screen.page(of: ListMembers(of: channel.name)), channel.standing == .owner
        )
        let rows: [HTML] = page.items.enumerated().map { index, member in
            let remove: HTML = Piece.button(
                "Remove<span class=\"unseen\"> \(member.name)</span>", to: channel.path + "/remove",
                id: "remove-\(index)", style: "small", fields: ["user": member.name])
            let label: HTML = "<span class=\"label\">\(member.standing == .owner ? "Owner" : "Invited")</span>"
            return
                "<li>\(Piece.person(member.name))\(if: member.standing != .member, label)\(if: isOwner && member.standing != .owner, remove)</li>"
        }
        return WebPage(
            title: "Members of \(channel.name)", tab: .channels, isSecret: true,
            body: try """
            <h1>Members of <a href="\(channel.path)">\(words: channel.name)</a></h1><ul class="notices">\(rows)</ul>
            \(screen.pager(next: page.next, words: ("First", "More")))\(screen.alert)
            \(if: isOwner || !channel.isPrivate, screen.personPicker("Invite", to: channel.path + "/invite", on: channel.path + "/members"))
            <form class="row" method="post" action="\(channel.path)/leave"><button>Leave</button>
            \(if: isOwner, "<a class=\"button\" href=\"\(channel.path)/delete\">Delete the channel</a>")</form>
            """)
    }

    @Sendable private static func delete(_ screen: Screen) throws -> WebPage {
        let doomed: DeleteChannel.Response = try screen.ask(DeleteChannel(screen.channel().name, dryRun: true))
        return WebPage(
            title: "Delete", tab: .channels, isSecret: true,
            body: """
                <h1>Delete this channel?</h1><form class="panel" method="post" action="\(doomed.channel.path)/delete">
                <p><strong>\(words: doomed.channel.name)</strong> will be gone for good, with \(counted(doomed.messages, "message")) and \
                \(counted(doomed.memberships, "membership")).</p>
                <p>No recording is destroyed: \(counted(doomed.whistles, "whistle becomes", "whistles become")) private to whoever posted \(doomed.whistles == 1 ? "it" : "them").</p>
                <div class="row"><button class="danger">Delete it</button><a class="button" href="\(doomed.channel.path)">Keep it</a></div></form>
                """)
    }
}
