import WhistleKit

/// A menu's entries.
typealias Choices = [(value: String, label: String)]

/// Forms, and those of their controls that hold nothing that was typed.
extension HTML {
    static func form(
        to action: String, style: String = "panel", id: String? = nil, attributes: HTML? = nil, _ content: HTML
    ) -> HTML {
        let all = HTML(["method=\"post\" action=\"\(action)\"", attributes], separator: " ")
        return element("form", style: style, id: id, attributes: all, content)
    }

    /// A script sends it, so that the page does not reload.
    static func formInPlace(to action: String, style: String = "", _ content: HTML) -> HTML {
        form(to: action, style: style, attributes: "data-in-place", content)
    }

    static func button(_ label: HTML, style: String = "", id: String? = nil, attributes: HTML? = nil) -> HTML {
        element("button", style: style, id: id, attributes: attributes, label)
    }

    /// One that sends no form. `role` is the attribute by which its script knows it.
    static func scriptButton(_ label: HTML, style: String = "", role: HTML) -> HTML {
        button(label, style: style, attributes: "type=\"button\" \(role)")
    }

    /// A form that is one button. The ID lets the focus stay on it when the page is brought up to date.
    static func action(
        _ label: HTML, to action: String, id: String, style: String = "small", fields: [String: String] = [:]
    ) -> HTML {
        let values: [HTML] = fields.sorted { $0.key < $1.key }.map(hidden)
        return formInPlace(to: action, "\(values)\(button(label, style: style, id: id))")
    }

    /// A form's last row: the way on, and the way back.
    static func decision(_ verb: String, style: String = "primary", or refusal: String = "Cancel", back: String) -> HTML
    {
        row([button("\(verb)", style: style), link("\(refusal)", to: back, style: "button")])
    }

    static func hidden(_ name: String, _ value: String?) -> HTML {
        value.map { "<input type=\"hidden\" name=\"\(name)\" value=\"\($0)\">" } ?? ""
    }

    static func labelled(_ label: HTML, _ control: HTML) -> HTML {
        "<label class=\"field\"><span>\(label)</span>\(control)</label>"
    }

    /// `spokenAs` is for one that has no label beside it.
    static func select(_ name: String, spokenAs label: String? = nil, _ choices: Choices, selected: String?) -> HTML {
        let options: [HTML] = choices.map {
            "<option value=\"\($0.value)\"\("selected", if: $0.value == selected)>\($0.label)</option>"
        }
        return "<select name=\"\(name)\"\("aria-label", is: label)>\(options)</select>"
    }

    static func menu(_ label: HTML, name: String, _ choices: Choices, selected: String? = nil) -> HTML {
        labelled(label, select(name, choices, selected: selected))
    }

    /// One of them must be chosen.
    static func radios(_ question: String, name: String, _ choices: [(value: String, label: HTML)], chosen: String?)
        -> HTML
    {
        let radios: [HTML] = choices.map { value, label in
            let input: HTML =
                "<input type=\"radio\" name=\"\(name)\" value=\"\(value)\" required\("checked", if: value == chosen)>"
            return "<label>\(input)<span>\(label)</span></label>"
        }
        return "<fieldset class=\"choices\"><legend>\(question)</legend>\(radios)</fieldset>"
    }

    static func checkbox(_ label: String, name: String) -> HTML {
        "<div class=\"choices\"><label><input type=\"checkbox\" name=\"\(name)\">\(label)</label></div>"
    }

    static func password(_ label: HTML, name: String, isNew: Bool = false) -> HTML {
        let purpose: HTML =
            isNew ? "minlength=\"8\" autocomplete=\"new-password\"" : "autocomplete=\"current-password\""
        return labelled(label, "<input type=\"password\" name=\"\(name)\" required \(purpose)>")
    }

    static func pair(_ first: HTML, _ second: HTML) -> HTML { element("div", style: "pair", [first, second]) }

    static func progress(_ label: String) -> HTML { "<progress hidden aria-label=\"\(label)\"></progress>" }

    static func copyButton(_ link: String, style: String = "") -> HTML {
        scriptButton("Copy link", style: "js-only \(style)".trimmed, role: "data-copy=\"\(link)\"")
    }

    /// Its script shows it where the device has a way to share.
    static func shareButton(_ link: String, style: String = "") -> HTML {
        scriptButton("Share", style: style, role: "data-share=\"\(link)\" hidden")
    }

    static func linkToCopy(_ link: String, label: String) -> HTML {
        row(["<input readonly value=\"\(link)\" aria-label=\"\(label)\">", copyButton(link)])
    }

    /// For one that is to be opened on another device.
    static func scannableLink(_ link: String, label: String) throws -> HTML {
        [try QRCode(link).html, linkToCopy(link, label: label)]
    }
}
