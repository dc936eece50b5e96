import WhistleKit

/// Who a private whistle is open to.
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
    ]

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        let whistle: Whistle = try context.whistle()
        let rows: [HTML] = try context.ask(ListShares(of: whistle.id)).users.enumerated().map { index, name in
            let stop: HTML = Fragment.button(
                "Stop sharing<span class=\"unseen\"> with \(name)</span>", to: whistle.path + "/unshare",
                id: "stop-\(index)", style: "small", fields: ["user": name])
            return "<li>\(Fragment.person(name))\(stop)</li>"
        }
        return WebPage(
            title: "Share", isSecret: true,
            body: try """
            <h1>Share <a href="\(whistle.path)">\(words: whistle.displayName)</a></h1>
            <p class="hint">The people you choose can listen, guess and comment. They do not get the file, or its name.</p>
            \(rows.isEmpty ? "<p>It is not shared with anyone.</p>" : "<ul class=\"notices\">\(rows)</ul>" as HTML)\(context.alert)
            \(context.personPicker("Share", to: whistle.path + "/share", on: whistle.path + "/share"))
            """)
    }
}

extension PageContext {
    /// Posts a `user` to `action`: a name that was typed, or one from a search on the page at `path`.
    func personPicker(_ verb: String, to action: String, on path: String) throws -> HTML {
        let found: [FindPeople.Person] = try ask(FindPeople(query("user"), limit: min(12, limits.pageSize))).items
            .filter { $0.name != requestContext.account?.name }
        let choices: [HTML] = found.map {
            "<button class=\"chip\" name=\"user\" value=\"\($0.name)\"><span class=\"unseen\">\(verb): </span>\(words: $0.name)</button>"
        }
        return """
            <div class="panel"><form method="post" action="\(action)">
            \(field("A name", name: "user", value: query("user"), "required maxlength=\"40\" autocomplete=\"off\" autocapitalize=\"none\""))
            <div class="row"><button class="primary">\(verb)</button><button formmethod="get" formaction="\(path)">Search</button></div></form>
            <p class="hint">\(query("user") != nil && found.isEmpty ? "Nobody was found. " : "")People can be found only if they allow it, on their Account page.</p>
            <form class="row" method="post" action="\(action)">\(choices)</form></div>
            """
    }
}
