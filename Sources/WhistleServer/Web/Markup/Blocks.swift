import WhistleKit

/// The boxes and lists that pages are laid out in. A `style` is a list of classes.
extension HTML {
    static func element(
        _ tag: StaticString, style: String = "", id: String? = nil, attributes: HTML? = nil, _ content: HTML
    ) -> HTML {
        let more: HTML? = attributes.map { " \($0)" }
        return "<\(tag)\("class", is: style)\("id", is: id)\(more)>\(content)</\(tag)>"
    }

    static func row(style: String = "", _ content: HTML) -> HTML {
        element("div", style: "row \(style)".trimmed, content)
    }

    /// Its two sides share a line while they fit.
    static func spread(_ content: HTML) -> HTML { element("div", style: "heading", content) }

    static func panel(_ heading: HTML, id: String? = nil, _ content: HTML) -> HTML {
        element("section", style: "panel", id: id, ["<h2>\(heading)</h2>", content])
    }

    /// What is a press away. One with an ID stays open when a script brings it up to date.
    static func folded(_ summary: HTML, style: String = "", id: String? = nil, isOpen: Bool = false, _ content: HTML)
        -> HTML
    {
        "<details\("class", is: style)\("id", is: id)\("open", if: isOpen)><summary>\(summary)</summary>\(content)</details>"
    }

    /// Each item is what goes inside its `li`.
    static func list(_ items: [HTML], style: String = "notices", ifEmpty none: HTML = "") -> HTML {
        items.isEmpty ? none : element("ul", style: style, HTML(items.map { "<li>\($0)</li>" }))
    }

    static func numberedSteps(_ steps: [String]) -> HTML {
        element("ol", style: "steps", HTML(steps.map { "<li>\($0)</li>" }))
    }

    /// A list's item: a line, and smaller facts under it.
    static func entry(_ line: HTML, facts: [HTML?]) -> HTML { "<p>\(line)<br>\(HTML.meta(facts))</p>" }

    /// In place of a list that has nothing in it.
    static func empty(_ heading: String, _ advice: HTML) -> HTML {
        element("div", style: "empty", [Icon.bars.html, "<h2>\(heading)</h2>", paragraph(advice)])
    }

    /// A page that has only one thing to say.
    static func announcement(_ heading: String, icon: Icon? = nil, _ text: HTML = "", buttons: HTML) -> HTML {
        element("div", style: "empty", [icon?.html, "<h1>\(heading)</h1>", text, row(buttons)])
    }

    /// Links of which one is the page that is shown.
    static func tabs(_ label: String, _ links: [(path: String, label: String)], current: String) -> HTML {
        let items: [HTML] = links.map {
            "<a href=\"\($0.path)\"\("aria-current", is: $0.path == current ? "true" : nil)>\($0.label)</a>"
        }
        return "<nav class=\"tabs\" aria-label=\"\(label)\">\(items)</nav>"
    }

    static func pageLink(_ label: String, to address: String) -> HTML {
        row(style: "pager", link("\(label)", to: address, style: "button small"))
    }
}

extension PageContext {
    func pager(next: String?, words: (first: String, more: String) = ("Newest", "Older")) -> HTML {
        let first: HTML = .link("\(words.first)", to: address(changing: ["after": nil]), style: "button")
        let more: HTML? = next.map {
            .link("\(words.more)", to: address(changing: ["after": $0]), style: "button", attributes: "rel=\"next\"")
        }
        return .row(style: "pager", [query("after") == nil ? nil : first, more])
    }
}
