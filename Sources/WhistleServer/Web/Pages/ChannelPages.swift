import WhistleKit

/// The list of channels, and who is in one.
enum ChannelPages {
    static let endpoints: [Endpoint] = [
        .page("/channels", list), .page("/c/{name}/members", members), .page("/c/{name}/delete", delete),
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
        let none: HTML = .empty("No channels yet", "A channel is a room for a family, a choir or a topic.")
        let logIn: HTML = .note("\(context.loginLink) to see your private channels, or to start one.")
        return WebPage(
            title: "Channels", tab: .channels,
            body: [
                "<h1>Channels</h1>", .list(page.items.map(row), ifEmpty: none),
                context.pager(next: page.next, words: ("First", "More")),
                context.isSignedIn ? startingForm(context) : logIn,
            ])
    }

    private static func row(_ channel: Channel) -> HTML {
        let standings: [Channel.Standing: HTML] = [
            .invited: .label("Invited", style: "good"), .member: .label("Joined"), .owner: .label("Yours"),
        ]
        let name: HTML = [
            "<strong>\(words: channel.name)</strong>", channel.isPrivate ? .label("Private", style: "quiet") : nil,
            standings[channel.standing],
        ]
        return [.link(name, to: channel.path), .meta(["\(counted(channel.members, "member"))"])]
    }

    private static func startingForm(_ context: PageContext) -> HTML {
        let kinds: [(value: String, label: HTML)] = [("private", "People I invite"), ("public", "Everyone")]
        return .form(
            to: "/channels",
            [
                "<h2>Start a channel</h2>", context.nameField("Name", name: "name"),
                .radios("Who can see it?", name: "kind", kinds, chosen: context.typed["kind"] ?? "private"),
                context.alert,
                .button("Start it", style: "primary"),
            ])
    }

    @Sendable private static func members(_ context: PageContext) throws -> WebPage {
        let channel: Channel = try context.channel()
        let page: Page<Channel.Member> = try context.page(of: ListMembers(of: channel.name))
        let isOwner: Bool = channel.standing == .owner
        let mayInvite: Bool = isOwner || !channel.isPrivate
        let delete: HTML = .link("Delete the channel", to: channel.path + "/delete", style: "button")
        return WebPage(
            title: "Members of \(channel.name)", tab: .channels, isSecret: true,
            body: [
                "<h1>Members of \(HTML.link("\(words: channel.name)", to: channel.path))</h1>",
                .list(page.items.enumerated().map { row($1, key: $0, of: channel) }),
                context.pager(next: page.next, words: ("First", "More")), context.alert,
                mayInvite
                    ? try context.personPicker("Invite", to: channel.path + "/invite", on: channel.path + "/members")
                    : nil,
                .form(to: channel.path + "/leave", style: "row", [.button("Leave"), isOwner ? delete : nil]),
            ])
    }

    private static func row(_ member: Channel.Member, key: Int, of channel: Channel) -> HTML {
        let labels: [Channel.Standing: HTML] = [.owner: .label("Owner"), .invited: .label("Invited")]
        let remove: HTML = .action(
            "Remove\(unseen: " " + member.name)", to: channel.path + "/remove", id: "remove-\(key)",
            fields: ["user": member.name])
        let canRemove: Bool = channel.standing == .owner && member.standing != .owner
        return [.person(member.name), labels[member.standing], canRemove ? remove : nil]
    }

    @Sendable private static func delete(_ context: PageContext) throws -> WebPage {
        let doomed: DeleteChannel.Response = try context.ask(DeleteChannel(context.channel().name, dryRun: true))
        let losses: String = "\(counted(doomed.messages, "message")) and \(counted(doomed.memberships, "membership"))"
        let spared: String = counted(doomed.whistles, "whistle becomes", "whistles become")
        let fields: HTML = [
            .paragraph("<strong>\(words: doomed.channel.name)</strong> will be gone for good, with \(losses)."),
            .paragraph(
                "No recording is destroyed: \(spared) private to whoever posted \(doomed.whistles == 1 ? "it" : "them")."
            ),
            .decision("Delete it", style: "danger", or: "Keep it", back: doomed.channel.path),
        ]
        return WebPage(
            title: "Delete", tab: .channels, isSecret: true,
            body: ["<h1>Delete this channel?</h1>", .form(to: doomed.channel.path + "/delete", fields)])
    }
}
