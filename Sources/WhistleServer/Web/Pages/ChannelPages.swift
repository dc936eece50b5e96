import WhistleKit

/// The list of channels, and who is in one.
enum ChannelPages {
    static let endpoints: [Endpoint] = [
        .page("/channels", list), .page("/c/{name}/members", members), .page("/c/{name}/delete", delete),
        RoomPage.joining,
        .action("/channels", retry: list) { context in
            try context.ask(CreateChannel(context.typed["name"] ?? "", isPrivate: context.typed["kind"] != "public"))
                .path
        },
        .action("/c/{name}/leave", retry: members) { context in
            try context.ask(LeaveChannel(context.channel().name))
            return "/channels"
        },
        .action("/c/{name}/invite", retry: members) { context in
            try context.ask(InviteToChannel(context.typed["user"] ?? "", to: context.channel().name))
            return try context.channel().path + "/members"
        },
        .action("/c/{name}/remove") { context in
            try context.ask(RemoveFromChannel(context.typed["user"] ?? "", from: context.channel().name))
            return try context.channel().path + "/members"
        },
        .action("/c/{name}/delete") { context in
            try context.ask(DeleteChannel(context.channel().name))
            return "/channels"
        },
    ]

    @Sendable private static func list(_ context: PageContext) throws -> WebPage {
        let page: Page<Channel> = try context.page(of: ListChannels())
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
        let isPublic: Bool = context.typed["kind"] == "public"
        let form: HTML = """
            <form class="panel" method="post" action="/channels"><h2>Start a channel</h2>
            \(context.field("Name", name: "name", "required maxlength=\"40\" autocomplete=\"off\""))
            <fieldset class="choices"><legend>Who can see it?</legend>
            <label><input type="radio" name="kind" value="private"\(if: !isPublic, " checked")>People I invite</label>
            <label><input type="radio" name="kind" value="public"\(if: isPublic, " checked")>Everyone</label></fieldset>
            \(context.alert)<button class="primary">Start it</button></form>
            """
        let none: HTML = Fragment.empty("No channels yet", "A channel is a room for a family, a choir or a topic.")
        return WebPage(
            title: "Channels", tab: .channels,
            body: """
                <h1>Channels</h1>\(rows.isEmpty ? none : "<ul class=\"notices\">\(rows)</ul>")\(context.pager(next: page.next, words: ("First", "More")))
                \(context.isSignedIn ? form : "<p class=\"note\"><a href=\"\(context.loginPath)\">Log in</a> to see your private channels, or to start one.</p>")
                """)
    }

    @Sendable private static func members(_ context: PageContext) throws -> WebPage {
        let channel: Channel = try context.channel()
        let page: Page<Channel.Member> = try context.page(of: ListMembers(of: channel.name))
        let isOwner: Bool = channel.standing == .owner
        let rows: [HTML] = page.items.enumerated().map { index, member in
            let remove: HTML = Fragment.button(
                "Remove<span class=\"unseen\"> \(member.name)</span>", to: channel.path + "/remove",
                id: "remove-\(index)", style: "small", fields: ["user": member.name])
            let label: HTML = "<span class=\"label\">\(member.standing == .owner ? "Owner" : "Invited")</span>"
            return
                "<li>\(Fragment.person(member.name))\(if: member.standing != .member, label)\(if: isOwner && member.standing != .owner, remove)</li>"
        }
        return WebPage(
            title: "Members of \(channel.name)", tab: .channels, isSecret: true,
            body: try """
            <h1>Members of <a href="\(channel.path)">\(words: channel.name)</a></h1><ul class="notices">\(rows)</ul>
            \(context.pager(next: page.next, words: ("First", "More")))\(context.alert)
            \(if: isOwner || !channel.isPrivate, context.personPicker("Invite", to: channel.path + "/invite", on: channel.path + "/members"))
            <form class="row" method="post" action="\(channel.path)/leave"><button>Leave</button>
            \(if: isOwner, "<a class=\"button\" href=\"\(channel.path)/delete\">Delete the channel</a>")</form>
            """)
    }

    @Sendable private static func delete(_ context: PageContext) throws -> WebPage {
        let doomed: DeleteChannel.Response = try context.ask(DeleteChannel(context.channel().name, dryRun: true))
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
