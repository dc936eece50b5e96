import WhistleKit

/// The controls that are filled with what was typed, when a form comes back with a problem.
extension PageContext {
    var alert: HTML { alert(if: true) }

    /// For a page with several forms, of which only the one that was sent shows the problem.
    func alert(if wasSent: Bool) -> HTML { .alert(wasSent ? problem.map { "\($0.forTheWeb)" } : nil) }

    var titleLimit: HTML { "maxlength=\"\(limits.titleLength)\"" }
    var textLimit: HTML { "maxlength=\"\(limits.textLength)\"" }

    func field(_ label: HTML, name: String, value: String? = nil, _ attributes: HTML = "") -> HTML {
        .labelled(label, "<input name=\"\(name)\" value=\"\(typed[name] ?? value ?? "")\" dir=\"auto\" \(attributes)>")
    }

    /// For a title, an artist or another short text that the browser should not remember.
    func titleField(_ label: HTML, name: String, value: String? = nil, isRequired: Bool = false) -> HTML {
        field(label, name: name, value: value, "\(titleLimit) autocomplete=\"off\"\("required", if: isRequired)")
    }

    /// For a person's name, or a channel's.
    func nameField(_ label: HTML, name: String, value: String? = nil, completing kind: String = "off") -> HTML {
        field(
            label, name: name, value: value,
            "required maxlength=\"40\" autocomplete=\"\(kind)\" autocapitalize=\"none\"")
    }

    func textArea(_ label: HTML, name: String, value: String?, rows: Int = 2, _ attributes: HTML = "") -> HTML {
        let text: String = typed[name] ?? value ?? ""
        return .labelled(
            label, "<textarea name=\"\(name)\" rows=\"\(rows)\" dir=\"auto\" \(attributes)>\(text)</textarea>")
    }

    func menu(_ label: HTML, name: String, _ choices: Choices, value: String? = nil) -> HTML {
        .menu(label, name: name, choices, selected: typed[name] ?? value)
    }

    func searchBox(placeholder: String) -> HTML {
        """
        <input type="search" name="search" value="\(query("search") ?? "")" placeholder="\(placeholder)" \
        aria-label="Search" \(titleLimit)>
        """
    }

    func genres(first: String? = nil) throws -> Choices {
        (first.map { [("", $0)] } ?? []) + (try ask(ListGenres())).map { ($0, $0) }
    }

    /// All that a first post or guess asks for.
    func nicknameField(labelled label: HTML = "Your nickname") -> HTML {
        if isSignedIn { return "" }
        let advice: HTML = .hint("No password or e-mail is needed. Been here before? \(loginLink).")
        return .element(
            "div", attributes: "data-nickname", [nameField(label, name: "nickname", completing: "nickname"), advice])
    }

    var loginLink: HTML { .link("Log in", to: loginPath) }

    /// What stands in for a form where a nickname is not enough.
    var membersOnly: HTML? {
        if isSignedIn || policy.signUp == .open { return nil }
        return .note("Posting and guessing here are for members. \(loginLink), or ask the host to let you in.")
    }

    /// Posts a `user` to `action`: a name that was typed, or one from a search on the page at `path`.
    func personPicker(_ verb: String, to action: String, on path: String) throws -> HTML {
        let found: [String] = try ask(FindPeople(query("user"), limit: min(50, limits.pageSize))).items.map(\.name)
        let chips: [HTML] = found.filter { $0 != ownName }.map {
            .button("\(unseen: verb + ": ")\(words: $0)", style: "chip", attributes: "name=\"user\" value=\"\($0)\"")
        }
        let buttons: HTML = .row([
            .button("\(verb)", style: "primary"),
            .button("Search", attributes: "formmethod=\"get\" formaction=\"\(path)\""),
        ])
        let outcome: String = query("user") != nil && chips.isEmpty ? "Nobody was found. " : ""
        return .element(
            "div", style: "panel",
            [
                .form(to: action, style: "", [nameField("A name", name: "user", value: query("user")), buttons]),
                .hint("\(outcome)Each person says on their Account page whether they can be found."),
                .form(to: action, style: "row", HTML(chips)),
            ])
    }
}
