import WhistleHTTP
import WhistleKit

/// What a site says of itself, and the form in which an administrator changes that.
enum SitePages {
    static let endpoints: [Endpoint] = [
        .page("/about", about), .page("/trust", trust), .page("/admin/site", form),
        Endpoint("GET", "/manifest.webmanifest") { .reply(try manifest(of: $0.policy)) },
        .action("/admin/site", retry: form) { context in
            var changes = ChangeSitePolicy()
            changes.name = context.typed["name"]
            changes.description = context.typed["description"]
            changes.contact = context.typed["contact"]
            changes.access = context.typed["access"].map(SiteAccess.init)
            // Left as it was, it goes on following the access, so that closing a site closes sign-up too.
            changes.signUp = context.typed["signUp"].map(SignUpPolicy.init).flatMap {
                $0 == context.policy.signUp ? nil : $0
            }
            changes.quota = try context.typed["quota"].flatMap { $0 == ByteCount.text(context.policy.quota) ? nil : $0 }
                .map { text in
                    guard let bytes: Int = ByteCount.parse(text) else {
                        throw Problem(
                            .invalidInput, "'\(text)' is not a size.",
                            hint: "Give one such as 500 MB, or 0 for no limit.")
                    }
                    return bytes
                }
            try context.ask(changes)
            return "/admin/site?saved=1"
        },
    ]

    private static let accesses: [(String, String)] = [("everyone", "Everyone"), ("members", "Only members")]
    private static let signUps: [(String, String)] = [
        ("open", "Anyone"), ("invite", "Whoever has an invitation"), ("closed", "Nobody"),
    ]

    private static func manifest(of policy: SitePolicy) throws -> HTTPResponse {
        let icons: [JSONValue] = [192, 512].map {
            ["src": .text(StaticFiles.path("icon-\($0).png")), "sizes": .text("\($0)x\($0)"), "type": "image/png"]
        }
        // Browsers fetch it with no login.
        let description: String? = policy.access == .everyone ? policy.description : nil
        let manifest: JSONValue = [
            "id": "/", "start_url": "/", "scope": "/", "display": "standalone", "name": .text(policy.name),
            "description": .text(description ?? "The place to take a tune that is stuck in your head"),
            "background_color": "#faf6ee", "theme_color": "#faf6ee", "icons": .list(icons),
        ]
        return HTTPResponse(
            200, headers: [("Content-Type", "application/manifest+json"), ("Cache-Control", "no-cache")],
            body: .bytes(try JSON.bytes(manifest)))
    }

    @Sendable private static func about(_ context: PageContext) -> WebPage {
        let policy: SitePolicy = context.policy
        func label(_ value: String, among choices: [(String, String)]) -> String {
            choices.first { $0.0 == value }?.1 ?? value
        }
        let facts: [(String, String?)] = [
            ("Contact", policy.contact), ("Who can listen", label(policy.access.rawValue, among: accesses)),
            ("Who can join", label(policy.signUp.rawValue, among: signUps)),
            ("Room for each member", policy.quota == 0 ? "No limit" : ByteCount.text(policy.quota)),
        ]
        return WebPage(
            title: "About",
            body: """
                <h1>About \(words: policy.name)</h1>\(with: policy.description, { "<p class=\"comment\" dir=\"auto\">\($0)</p>" })
                <div class="panel">\(facts.compactMap { name, value in value.map { "<p><strong>\(name):</strong> \(words: $0)</p>" as HTML } })</div>
                <p>This site runs Whistle, the place to take a tune that is stuck in your head. Whistle or hum it, and a melody \
                matcher and other people suggest the song.</p>
                <p class="hint">Other members cannot hear your private whistles. Whoever runs its machine can reach all that is not sealed.</p>
                """)
    }

    /// Caddy serves the certificate itself, as `whistle setup` tells it to.
    @Sendable private static func trust(_ context: PageContext) -> WebPage {
        let guides: KeyValuePairs<String, [String]> = [
            "iPhone or iPad": [
                "Download it in Safari, and allow the profile.",
                "Open Settings, tap Profile Downloaded, and install it.",
                "In Settings, General, About, Certificate Trust Settings, turn on Caddy Local Authority.",
            ],
            "Android": [
                "Download it.", "In Settings, search for “CA certificate”, and choose to install one.",
                "Pick the file root.crt.",
            ],
            "A computer": [
                "Download it.", "In your browser’s settings, search for “certificates”, and import it as an authority.",
            ],
        ]
        let steps: [HTML] = guides.map {
            "<h2>\($0)</h2><ol class=\"steps\">\($1.map { "<li>\($0)</li>" as HTML })</ol>"
        }
        return WebPage(
            title: "Trust this site",
            body: """
                <h1>Trust \(words: context.policy.name)</h1>
                <p>A site with no public name makes its own certificate, and each device must be told once to trust it. \
                If your browser opens this site with no warning, there is nothing to do.</p>
                <p class="note">Do this only on the host’s own network, and only if you trust them: their machine could then pass for any site.</p>
                <p><a class="button primary" href="/trust/root.crt">Download the certificate</a></p>\(steps)
                <p>Then open your invitation, or <a href="\(context.requestContext.origin)/">the site</a>.</p>
                """)
    }

    @Sendable private static func form(_ context: PageContext) throws -> WebPage {
        try context.requestContext.library.requireAdministrator(to: "change the site")
        let policy: SitePolicy = context.policy
        func menu(_ label: String, _ name: String, _ choices: [(String, String)], _ current: String) -> HTML {
            "<label class=\"field\"><span>\(label)</span><select name=\"\(name)\">\(Fragment.options(choices, selected: context.typed[name] ?? current))</select></label>"
        }
        return WebPage(
            title: "Site", tab: .you, isSecret: true,
            body: """
                <h1>Site</h1>\(AdminPages.tabs(context))\(if: context.query("saved") != nil, "<p class=\"note\" role=\"status\">Saved.</p>")
                \(if: policy.access != .everyone && policy.signUp == .open, "<p class=\"alert\">Anyone can join, and so anyone can listen.</p>")
                <form class="panel" method="post" action="/admin/site" autocomplete="off">
                \(context.field("Name", name: "name", value: policy.name))
                <label class="field"><span>Description</span><textarea name="description" rows="3" dir="auto">\(context.typed["description"] ?? policy.description ?? "")</textarea></label>
                \(context.field("Contact <small>such as an e-mail address</small>", name: "contact", value: policy.contact))
                \(menu("Who can listen?", "access", accesses, policy.access.rawValue))\(menu("Who can join?", "signUp", signUps, policy.signUp.rawValue))
                \(context.field("Room for each member <small>0 for no limit</small>", name: "quota", value: ByteCount.text(policy.quota)))
                \(context.alert)<button class="primary">Save</button></form>
                """)
    }
}
