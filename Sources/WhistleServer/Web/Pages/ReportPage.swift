import WhistleHTTP
import WhistleKit

/// Anyone's way to ask the moderators to look at something.
enum ReportPage {
    static let endpoints: [Endpoint] = [
        .page("/report/{item}", form),
        .action("/report/{item}", retry: form) { context in
            try context.ask(
                ReportItem(item(context), reason: context.typed["reason"] ?? "", quote: context.typed["quote"] != nil))
            return "/reported?next=" + (context.next ?? "/").percentEncoded
        },
        .page("/reported") { context in
            let back: HTML = .link("Go back", to: context.next ?? "/", style: "button primary")
            return WebPage(
                title: "Reported", isSecret: true,
                body: .announcement(
                    "Thank you", icon: .tick, .paragraph("The moderators will look at it."), buttons: back))
        },
    ]

    private static func item(_ context: PageContext) -> String { context.requestContext.parameters["item"] ?? "" }

    @Sendable private static func form(_ context: PageContext) throws -> WebPage {
        let hide: HTML = .button(
            "Hide it now", style: "danger",
            attributes: "formaction=\"/admin/hide\" name=\"subject\" value=\"\(item(context))\"")
        let quoting: HTML = [
            .checkbox("If it is private, pass on its words", name: "quote"),
            .hint("Moderators cannot open private whistles or channels. Without this, they have only your reason."),
        ]
        let buttons: HTML = [
            .button("Send the report", style: "primary"), context.isModerator ? hide : nil,
            .link("Cancel", to: context.next ?? "/", style: "button"),
        ]
        let fields: HTML = [
            .hidden("next", context.next),
            context.field(
                "What is wrong with it?", name: "reason", "required autocomplete=\"off\" \(context.textLimit)"),
            context.isSignedIn ? quoting : nil, .hint("Its author is not told who reported it."), context.alert,
            .row(buttons),
        ]
        return WebPage(
            title: "Report", isSecret: true,
            body: ["<h1>Report this</h1>", .form(to: "/report/" + item(context).percentEncoded, fields)])
    }
}
