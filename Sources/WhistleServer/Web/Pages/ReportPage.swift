import WhistleHTTP
import WhistleKit

/// Anyone's way to ask the moderators to look at something.
enum ReportPage {
    static let endpoints: [Endpoint] = [
        .page("/report/{item}", form),
        .action("/report/{item}", retry: form) { context in
            try context.ask(
                ReportItem(
                    context.requestContext.parameters["item"] ?? "", reason: context.typed["reason"] ?? "",
                    quote: context.typed["quote"] != nil))
            return "/reported?next=" + (context.next ?? "/").percentEncoded
        },
        .page("/reported") { context in
            let back: HTML = "<a class=\"button primary\" href=\"\(context.next ?? "/")\">Go back</a>"
            return WebPage(
                title: "Reported", isSecret: true,
                body:
                    "<div class=\"empty\">\(Icon.tick.html)<h1>Thank you</h1><p>The moderators will look at it.</p><p class=\"row\">\(back)</p></div>"
            )
        },
    ]

    @Sendable private static func form(_ context: PageContext) throws -> WebPage {
        let hide: HTML =
            "<button class=\"danger\" formaction=\"/admin/hide\" name=\"subject\" value=\"\(context.requestContext.parameters["item"] ?? "")\">Hide it now</button>"
        let quote: HTML = """
            <div class="choices"><label><input type="checkbox" name="quote">If it is private, pass on its words</label></div>
            <p class="hint">Moderators cannot open private whistles or channels. Without this, they have only your reason.</p>
            """
        return WebPage(
            title: "Report", isSecret: true,
            body: """
                <h1>Report this</h1><form class="panel" method="post" action="/report/\((context.requestContext.parameters["item"] ?? "").percentEncoded)">
                \(Fragment.hidden("next", context.next))
                \(context.field("What is wrong with it?", name: "reason", "required autocomplete=\"off\" maxlength=\"\(context.limits.textLength)\""))
                \(if: context.isSignedIn, quote)<p class="hint">Its author is not told who reported it.</p>\(context.alert)
                <div class="row"><button class="primary">Send the report</button>\(if: context.isModerator, hide)<a class="button" href="\(context.next ?? "/")">Cancel</a></div></form>
                """)
    }
}
