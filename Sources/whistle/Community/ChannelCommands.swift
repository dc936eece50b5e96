import WhistleKit

extension Option {
    fileprivate static let isPrivate: Option = Option("private", "Only people whom you invite can see it.")
}

extension Command {
    static let channels: Command = Command(
        name: "channels", summary: "List, make and join rooms for whistles and talk.",
        examples: ["channels", "channels create choir --private", "upload alto.wav --channel choir"], run: listChannels)

    static let channelsList: Command = Command(
        name: "channels list", summary: "List your channels, and the public ones.", options: Option.paging,
        examples: ["channels list"],
        run: listChannels)

    static let channelsCreate: Command = Command(
        name: "channels create", summary: "Make a channel, and join it.", operands: [Operand("NAME")],
        options: [.isPrivate],
        examples: ["channels create jazz", "channels create family --private"]
    ) { session in
        let request = CreateChannel(
            session.operand(0), isPrivate: session.input.has(.isPrivate))
        let channel: Channel = try await session.library(ifMissing: .create).perform(request)
        let audience: String =
            channel.isPrivate
            ? "Only people whom you invite can see it" : "Anyone can read it, and any member of this library can join"
        try session.console.show(channel, ["Made the channel \(channel.name, .bold). \(audience)."])
    }

    static let channelsJoin: Command = Command(
        name: "channels join", summary: "Join a channel, and be told of what is posted there.",
        operands: [Operand("NAME")],
        examples: ["channels join choir"]
    ) { session in
        let channel: Channel = try await session.library().perform(JoinChannel(session.operand(0)))
        try session.console.show(
            channel, ["You are in \(channel.name, .bold), which has \(counted(channel.members, "member"))."])
    }

    static let channelsLeave: Command = Command(
        name: "channels leave", summary: "Leave a channel, or decline an invitation.",
        details: "Your messages stay, and your whistles in a private channel become private. "
            + "If the channel is yours, it passes to the member who has been there longest.",
        operands: [Operand("NAME")], examples: ["channels leave choir"]
    ) { session in
        let channel: Channel = try await session.library().perform(LeaveChannel(session.operand(0)))
        try session.console.show(
            channel, ["You are \(channel.standing.isMember ? "no longer" : "not") in \(channel.name, .bold)."])
    }

    static let channelsInvite: Command = Command(
        name: "channels invite", summary: "Invite people to a channel.",
        details: "They must have let themselves be found: see `whistle findable`.",
        operands: [Operand("NAME"), Operand("USER", .oneOrMore)], examples: ["channels invite choir bo cy"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let name: String = session.operand(0)
        try await session.forEach(Array(session.input.operands.dropFirst())) { user in
            let member: Channel.Member = try await library.perform(InviteToChannel(user.text, to: name))
            try session.console.show(
                member,
                ["\(member.name, .bold) is \(member.standing == .invited ? "invited to" : "already in") \(name)."])
        }
    }

    static let channelsRemove: Command = Command(
        name: "channels remove", summary: "Take someone out of your channel, or withdraw their invitation.",
        operands: [Operand("NAME"), Operand("USER")], examples: ["channels remove choir bo"]
    ) { session in
        let name: String = session.operand(0)
        let user: String = session.operand(1)
        let member: Channel.Member = try await session.library().perform(RemoveFromChannel(user, from: name))
        try session.console.show(
            member, ["\(member.name, .bold) is no longer \(member.standing == .invited ? "invited to" : "in") \(name)."]
        )
    }

    static let channelsMembers: Command = Command(
        name: "channels members", summary: "List who is in a channel, and who is invited.", operands: [Operand("NAME")],
        options: Option.paging,
        examples: ["channels members choir"]
    ) { session in
        let columns: [Table.Column] = [
            .init(title: "NAME", leastWidth: 16), .init(title: "IS"), .init(title: "SINCE", dropOrder: 1),
        ]
        try await session.list(ListMembers(of: session.operand(0)), in: columns, ifEmpty: "Nobody.") {
            ["\($0.name, .bold)", "\($0.standing)", "\($0.since.localText)"]
        }
    }

    static let channelsDelete: Command = Command(
        name: "channels delete", summary: "Delete your channel, with its messages.",
        details:
            "It says what will go and asks first. No recording is destroyed: its whistles become private to their owners.",
        operands: [Operand("NAME")], options: [.yes], examples: ["channels delete choir"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let name: String = session.operand(0)
        if !session.input.has(.yes) {
            try await session.console.confirmDeleting(library.perform(DeleteChannel(name, dryRun: true)).losses)
        }
        let deleted: DeleteChannel.Response = try await library.perform(DeleteChannel(name))
        try session.console.show(deleted, ["Deleted \(deleted.losses)."])
    }

    @Sendable private static func listChannels(_ session: Session) async throws {
        let columns: [Table.Column] = [
            .init(title: "NAME", leastWidth: 16), .init(title: "KIND"), .init(title: "YOU"),
            .init(title: "MEMBERS", alignsRight: true, dropOrder: 1),
            .init(title: "OWNER", leastWidth: 8, dropOrder: 2),
        ]
        try await session.list(
            ListChannels(), in: columns, ifEmpty: "No channels yet. Try `whistle channels create NAME`."
        ) {
            [
                "\($0.name, .bold)", "\($0.isPrivate ? "private" : "public")",
                "\($0.standing == .outside ? "" : $0.standing.rawValue)", "\($0.members)", "\($0.owner)",
            ]
        }
    }
}

extension DeleteChannel.Response {
    fileprivate var losses: String {
        "the channel \(channel.name), with \(counted(messages, "message")) and \(counted(memberships, "membership")), "
            + "leaving \(counted(whistles, "whistle")) private to \(whistles == 1 ? "its owner" : "their owners")"
    }
}
