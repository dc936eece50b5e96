import WhistleKit

/// What a site says of itself, and the form in which an administrator changes that.
enum SitePages {
    static let endpoints: [Endpoint] = [
        .page("/about", about), .page("/trust", trust), .page("/admin/site", form),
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
            changes.guestLinks = context.typed["guestLinks"].map { $0 == "yes" }
            try context.ask(changes)
            return "/admin/site?saved=1"
        },
    ]

    private static let accesses: Choices = [("everyone", "Everyone"), ("members", "Only members")]
    private static let signUps: Choices = [
        ("open", "Anyone"), ("invite", "Whoever has an invitation"), ("closed", "Nobody"),
    ]

    @Sendable private static func about(_ context: PageContext) -> WebPage {
        let policy: SitePolicy = context.policy
        func fact(_ name: String, _ value: String, among choices: Choices = []) -> HTML {
            .paragraph("<strong>\(name):</strong> \(words: choices.first { $0.value == value }?.label ?? value)")
        }
        let facts: HTML = [
            policy.contact.map { fact("Contact", $0) }, fact("Who can listen", policy.access.rawValue, among: accesses),
            fact("Who can join", policy.signUp.rawValue, among: signUps),
            fact("Guest links", policy.guestLinks == true ? "Allowed" : "Not allowed"),
            fact("Room for each member", policy.quota == 0 ? "No limit" : ByteCount.text(policy.quota)),
        ]
        return WebPage(
            title: "About",
            body: [
                "<h1>About \(words: policy.name)</h1>", policy.description.map { .quotation($0, style: "comment") },
                .element("div", style: "panel", facts),
                .paragraph(
                    """
                    This site runs Whistle, the place to take a tune that is stuck in your head.
                    Whistle or hum it, and a melody matcher and other people suggest the song.
                    """),
                .hint(
                    "Other members cannot hear your private whistles. Whoever runs its machine can reach all that is not sealed."
                ),
            ])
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
        return WebPage(
            title: "Trust this site",
            body: [
                "<h1>Trust \(words: context.policy.name)</h1>",
                .paragraph(
                    """
                    A site with no public name makes its own certificate, and each device must be told once to trust it.
                    If your browser opens this site with no warning, there is nothing to do.
                    """),
                .note(
                    "Do this only on the host’s own network, and only if you trust them: their machine could then pass for any site."
                ),
                .paragraph(.link("Download the certificate", to: "/trust/root.crt", style: "button primary")),
                HTML(guides.map { ["<h2>\($0)</h2>", .numberedSteps($1)] }),
                .paragraph(
                    "Then open your invitation, or <a href=\"\(context.requestContext.siteAddress)/\">the site</a>."),
            ])
    }

    @Sendable private static func form(_ context: PageContext) throws -> WebPage {
        try context.requestContext.library.requireAdministrator(to: "change the site")
        let policy: SitePolicy = context.policy
        let isOpenAfterAll: Bool = context.isClosedSite && policy.signUp == .open
        let guestLinks: String = policy.guestLinks == true ? "yes" : "no"
        let fields: HTML = [
            context.field("Name", name: "name", value: policy.name),
            context.textArea("Description", name: "description", value: policy.description, rows: 3),
            context.field("Contact <small>shown on the login page</small>", name: "contact", value: policy.contact),
            context.menu("Who can listen?", name: "access", accesses, value: policy.access.rawValue),
            context.menu("Who can join?", name: "signUp", signUps, value: policy.signUp.rawValue),
            context.menu(
                "May askers make guest links?", name: "guestLinks", [("yes", "Yes"), ("no", "No")], value: guestLinks),
            context.field(
                "Room for each member <small>0 for no limit</small>", name: "quota", value: ByteCount.text(policy.quota)
            ),
            context.alert, .button("Save", style: "primary"),
        ]
        return WebPage(
            title: "Site", tab: .you, isSecret: true,
            body: [
                AdminPages.heading("Site", context, current: "/admin/site"),
                context.query("saved") == nil ? nil : .status("Saved."),
                isOpenAfterAll ? .paragraph("Anyone can join, and so anyone can listen.", style: "alert") : nil,
                .form(to: "/admin/site", attributes: "autocomplete=\"off\"", fields),
            ])
    }
}
