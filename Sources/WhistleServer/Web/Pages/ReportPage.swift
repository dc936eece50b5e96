import WhistleHTTP
import WhistleKit

/// Anyone's way to ask the moderators to look at something.
enum ReportPage {
    static let endpoints: [Endpoint] = [
        .page("/report/{item}", form),
        .action("/report/{item}", retry: form) { screen in
            try screen.ask(
                ReportItem(
                    screen.visit.parameters["item"] ?? "", reason: screen.typed["reason"] ?? "",
                    quote: screen.typed["quote"] != nil))
            return "/reported?next=" + (screen.next ?? "/").percentEncoded
        },
        .page("/reported") { screen in
            let back: HTML = "<a class=\"button primary\" href=\"\(screen.next ?? "/")\">Go back</a>"
            return WebPage(
                title: "Reported", isSecret: true,
                body:
                    "<div class=\"empty\">\(Icon.tick.html)<h1>Thank you</h1><p>The moderators will look at it.</p><p class=\"row\">\(back)</p></div>"
            )
        },
    ]

    @Sendable private static func form(_ screen: Screen) throws -> WebPage {
        let hide: HTML =
            "<button class=\"danger\" formaction=\"/admin/hide\" name=\"subject\" value=\"\(screen.visit.parameters["item"] ?? "")\">Hide it now</button>"
        let quote: HTML = """
            <div class="choices"><label><input type="checkbox" name="quote">If it is private, pass on its words</label></div>
            <p class="hint">Moderators cannot open private whistles or channels. Without this, they have only your reason.</p>
            """
        return WebPage(
            title: "Report", isSecret: true,
            body: """
                <h1>Report this</h1><form class="panel" method="post" action="/report/\((screen.visit.parameters["item"] ?? "").percentEncoded)">
                \(Piece.hidden("next", screen.next))
                \(screen.field("What is wrong with it?", name: "reason", "required autocomplete=\"off\" maxlength=\"\(screen.limits.textLength)\""))
                \(if: screen.isSignedIn, quote)<p class="hint">Its author is not told who reported it.</p>\(screen.alert)
                <div class="row"><button class="primary">Send the report</button>\(if: screen.isModerator, hide)<a class="button" href="\(screen.next ?? "/")">Cancel</a></div></form>
                """)
    }
}
