import FoundationEssentials
import WhistleKit

/// The invitations, on the page of people.
enum InvitationPanel {
    static let endpoints: [Endpoint] = [
        .action("/admin/invite", retry: { try PeoplePage.render($0) }) { context in
            var request = Invite()
            request.uses = context.typed["uses"].map { Int($0) ?? 0 }
            request.seconds = context.typedDays
            request.channel = context.typed["channel"]
            return try address(showing: context.ask(request), context)
        },
        .action("/admin/reinvite", retry: { try PeoplePage.render($0) }) { context in
            let number: Int = Int(context.typed["invitation"] ?? "") ?? 0
            guard let old: Invitation = try all(context).first(where: { $0.id == number }) else {
                throw Problem(
                    .notFound, "That invitation has been used up, revoked or has expired.", hint: "Make another.")
            }
            var request = Invite()
            request.uses = old.usesLeft
            request.seconds = old.expiresAt.timeIntervalSince(old.createdAt).rounded()
            request.channel = old.channel
            // The new one first, so that a refusal leaves the old one working.
            let made: OneTimeCode = try context.ask(request)
            _ = try context.askIfThere(RevokeInvitation(number))
            return try address(showing: made, context)
        },
        .action("/admin/uninvite") { context in
            try context.ask(RevokeInvitation(Int(context.typed["invitation"] ?? "") ?? 0))
            return "/admin/users"
        },
    ]

    private static func all(_ context: PageContext) throws -> [Invitation] {
        try context.ask(ListInvitations(limit: min(200, context.limits.pageSize))).items
    }

    private static func address(showing made: OneTimeCode, _ context: PageContext) throws -> String {
        "/admin/users?invitation=\(try context.ask(GetInvitation(code: made.code)).id)"
    }

    static func html(_ context: PageContext) throws -> HTML {
        let open: [Invitation] = try all(context)
        let chosen: Invitation? = open.first { String($0.id) == context.query("invitation") }
        let policy: String = context.policy.signUp == .invite ? "by invitation" : context.policy.signUp.rawValue
        let list: HTML = [
            .hint("Sign-up is <a href=\"/admin/site\">\(policy)</a>."), .list(open.map(row), style: "notices ledger"),
            try form(context),
        ]
        return [try chosen.flatMap { try link(of: $0, context) }, .panel("Invitations", id: "invitations", list)]
    }

    private static func link(of invitation: Invitation, _ context: PageContext) throws -> HTML? {
        guard let path: String = invitation.path else { return nil }
        let people: String = counted(invitation.usesLeft ?? 1, "person", "people")
        return .panel(
            "An invitation to \(words: context.policy.name)",
            [
                try .scannableLink(context.requestContext.siteAddress + path, label: "The invitation"),
                .hint("\(people) can join with it, until \(HTML.day(invitation.expiresAt))."),
            ])
    }

    private static func row(_ invitation: Invitation) -> HTML {
        func action(_ label: String, to path: String) -> HTML {
            .form(
                to: path, style: "",
                [.hidden("invitation", "\(invitation.id)"), .button("\(label)\(which)", style: "small")])
        }
        let which: HTML = "\(unseen: " for invitation \(invitation.id)")"
        let channel: HTML? = invitation.channel.map { ", in #\(words: $0)" }
        let facts: HTML = "From \(words: invitation.madeBy), until \(HTML.day(invitation.expiresAt))"
        let show: HTML = .link(
            "Show link\(which)", to: "/admin/users?invitation=\(invitation.id)", style: "button small")
        return [
            .entry("\(counted(invitation.usesLeft ?? 1, "place")) left\(channel)", facts: [facts]),
            .row([
                invitation.path == nil ? nil : show, action("Fresh link", to: "/admin/reinvite"),
                action("Revoke", to: "/admin/uninvite"),
            ]),
        ]
    }

    private static func form(_ context: PageContext) throws -> HTML {
        let channels: Choices = try context.ask(ListChannels()).items
            .filter { $0.isPrivate ? $0.standing == .owner : $0.standing.isMember }.map { ($0.name, $0.name) }
        return .form(
            to: "/admin/invite", style: "",
            [
                .pair(
                    context.field(
                        "People", name: "uses", value: "1", "type=\"number\" min=\"1\" max=\"10000\" required"),
                    context.field("Days", name: "days", value: "14", "type=\"number\" min=\"1\" max=\"366\" required")),
                channels.isEmpty ? nil : context.menu("A channel to join", name: "channel", [("", "None")] + channels),
                context.alert, .button("Make an invitation"),
            ])
    }
}
