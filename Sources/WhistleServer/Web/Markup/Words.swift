import FoundationEssentials
import WhistleHTTP
import WhistleKit

/// Paragraphs, labels, links and times.
extension HTML {
    static func paragraph(_ text: HTML, style: String = "") -> HTML { element("p", style: style, text) }

    /// Someone's words, as a paragraph of their own.
    static func quotation(_ text: String, style: String = "") -> HTML {
        "<p\("class", is: style) dir=\"auto\">\(text)</p>"
    }

    static func hint(_ text: HTML) -> HTML { paragraph(text, style: "hint") }

    static func note(_ text: HTML) -> HTML { paragraph(text, style: "note") }

    /// A note of what has just been done.
    static func status(_ text: HTML) -> HTML { "<p class=\"note\" role=\"status\">\(text)</p>" }

    /// With no text, it is where a script puts a failure.
    static func alert(_ text: HTML? = nil) -> HTML { "<p class=\"alert\" role=\"alert\">\(text)</p>" }

    static func meta(_ facts: [HTML?]) -> HTML { element("span", style: "meta", HTML(facts, separator: " · ")) }

    static func metaLine(_ facts: [HTML?], labels: HTML? = nil) -> HTML {
        paragraph([HTML(facts, separator: " · "), labels], style: "meta")
    }

    static func label(_ text: HTML, style: String = "") -> HTML {
        element("span", style: "label \(style)".trimmed, text)
    }

    static func link(_ label: HTML, to address: String, style: String = "", attributes: HTML? = nil) -> HTML {
        element("a", style: style, attributes: HTML(["href=\"\(address)\"", attributes], separator: " "), label)
    }

    /// A link that someone gave. The library has checked its scheme, and this does again where it matters.
    static func outsideLink(_ address: String) -> HTML {
        guard ["http://", "https://"].contains(where: address.lowercased().hasPrefix) else {
            return "\(words: address)"
        }
        let host: String = (try? ServerURL.split(address))?.server.host ?? String(address.prefix(60))
        return link(
            "Listen at \(words: host)", to: address, attributes: "rel=\"nofollow ugc noopener\" target=\"_blank\"")
    }

    static func reportLink(_ id: String, about subject: String = "", next: String, style: String = "plain") -> HTML {
        let address: String = "/report/\(id)?next=\(next.percentEncoded)"
        return link("Report\(unseen: subject)", to: address, style: style, attributes: "rel=\"nofollow\"")
    }

    /// A guest has no profile to link to.
    static func person(_ name: String) -> HTML {
        name.isGuestsName ? "\(words: name)" : link("\(words: name)", to: "/u/\(name.percentEncoded)")
    }

    static func song(_ title: String, by artist: String?) -> HTML {
        ["\(words: title)", artist.map { "<span class=\"artist\">by \(words: $0)</span>" }]
    }

    static func otherTitles(_ titles: [String]?) -> HTML? {
        titles.map { metaLine(["Also called \(words: $0.joined(separator: "; "))"]) }
    }

    /// For words that were written before their whistle had its present audience.
    static let withheld: HTML = label("Private")

    static func time(_ date: Date) -> HTML {
        let minutes = Int(max(0, Date().timeIntervalSince(date)) / 60)
        let text: String =
            switch minutes {
            case 0: "just now"
            case ..<60: "\(minutes) min ago"
            case ..<1440: counted(minutes / 60, "hour") + " ago"
            case ..<43200: counted(minutes / 1440, "day") + " ago"
            default: String(date.isoText.prefix(10))
            }
        return "<time datetime=\"\(date.isoText)\">\(text)</time>"
    }

    /// A script puts it on the reader's calendar.
    static func day(_ date: Date) -> HTML {
        "<time datetime=\"\(date.isoText)\" data-day>\(String(date.isoText.prefix(10)))</time>"
    }
}
