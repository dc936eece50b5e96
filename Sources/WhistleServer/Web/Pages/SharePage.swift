import WhistleKit

/// The ways in which its owner lets people hear a whistle: by name, by a guest link, or as a video.
enum SharePage {
    static let endpoints: [Endpoint] = [
        .page("/w/{id}/share", render),
        .action("/w/{id}/share", retry: render) {
            "/w/\(try $0.ask(Share($0.requestContext.whistleID(), with: $0.typed["user"] ?? "")).whistle)/share"
        },
        .action("/w/{id}/unshare") { context in
            let id: Whistle.ID = try context.ask(
                Unshare(context.requestContext.whistleID(), from: context.typed["user"] ?? "")
            )
            .whistle
            return context.next ?? "/w/\(id)/share"
        },
        .action("/w/{id}/guests", retry: render) { context in
            var request = MakeGuestLink(for: try context.requestContext.whistleID())
            request.seconds = context.typedDays
            try context.ask(request)
            return "/w/\(request.whistle)/share#guests"
        },
        .action("/w/{id}/guests/end") { context in
            let id: Whistle.ID = try context.requestContext.whistleID()
            try context.ask(EndGuestLink(of: id))
            return "/w/\(id)/share#guests"
        },
    ]

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        let whistle: Whistle = try context.whistle()
        let shares: Shares = try context.ask(ListShares(of: whistle.id))
        let video: HTML = [
            .hint("The places where people ask about songs mostly take video, and not audio."),
            whistle.videoLink(style: "button"),
        ]
        return WebPage(
            title: "Share", isSecret: true,
            body: try [
                "<h1>Share</h1>", .paragraph(whistle.link), context.alert,
                whistle.isMemo ? people(shares.users, of: whistle, context) : nil,
                .panel("Guests", id: "guests", guests(shares.guestLink, of: whistle, context)),
                .panel("Somewhere else", video),
            ])
    }

    private static func people(_ names: [String], of whistle: Whistle, _ context: PageContext) throws -> HTML {
        let rows: [HTML] = names.enumerated().map { index, name in
            let stop: HTML = .action(
                "Stop sharing\(unseen: " with " + name)", to: whistle.path + "/unshare", id: "stop-\(index)",
                fields: ["user": name])
            return [.person(name), stop]
        }
        return [
            .hint("The people you choose can listen, guess and comment. They do not get the file, or its name."),
            .list(rows, ifEmpty: .paragraph("It is not shared with anyone.")),
            try context.personPicker("Share", to: whistle.path + "/share", on: whistle.path + "/share"),
        ]
    }

    private static func guests(_ current: GuestLink?, of whistle: Whistle, _ context: PageContext) throws -> HTML {
        guard context.policy.guestLinks == true else { return .hint("This site’s host allows no guest links.") }
        let purpose: HTML = .hint(
            """
            Whoever has a guest link can listen, and guess under a nickname. They see your name, what you wrote about the tune,
            and its answer. They see nothing else of this site.
            """)
        guard let current else {
            let lifetimes: Choices = [("1", "A day"), ("7", "A week"), ("14", "Two weeks"), ("90", "Three months")]
            let fields: HTML = [
                .menu("It lasts", name: "days", lifetimes, selected: "14"),
                .button("Make a guest link", style: "primary"),
            ]
            return [purpose, .form(to: whistle.path + "/guests", style: "", fields)]
        }
        let link: String = context.requestContext.siteAddress + current.path
        let end: HTML = .form(to: whistle.path + "/guests/end", style: "", .button("End the link"))
        return [
            purpose, try .scannableLink(link, label: "The guest link"),
            .spread([.metaLine(["It works until \(HTML.day(current.expiresAt))."]), .row([.shareButton(link), end])]),
        ]
    }
}
