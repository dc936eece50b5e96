import FoundationEssentials
import WhistleHTTP
import WhistleKit

/// Small pieces that many pages share.
enum Fragment {
    static func person(_ name: String) -> HTML { "<a href=\"/u/\(name.percentEncoded)\">\(words: name)</a>" }

    static func song(_ title: String, _ artist: String?) -> HTML {
        "\(words: title)\(with: artist, { " <span class=\"artist\">by \(words: $0)</span>" })"
    }

    static func otherTitles(_ titles: [String]?) -> HTML {
        "\(with: titles, { "<p class=\"meta\">Also called \(words: $0.joined(separator: "; "))</p>" })"
    }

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

    /// A link that someone gave. The library has checked its scheme, and this does again where it matters.
    static func outsideLink(_ link: String) -> HTML {
        guard ["http://", "https://"].contains(where: link.lowercased().hasPrefix) else { return "\(words: link)" }
        let shown: String = (try? ServerURL.split(link))?.server.host ?? String(link.prefix(60))
        return "<a href=\"\(link)\" rel=\"nofollow ugc noopener\" target=\"_blank\">Listen at \(words: shown)</a>"
    }

    /// A form that is one button.
    static func button(_ label: HTML, to action: String, id: String, style: String = "", fields: [String: String] = [:])
        -> HTML
    {
        let hidden: [HTML] = fields.sorted { $0.key < $1.key }.map(Fragment.hidden)
        return """
            <form method="post" action="\(action)" data-in-place>\(hidden)<button id="\(id)" class="\(style)">\(label)</button></form>
            """
    }

    static func secretLink(_ link: String, label: String) -> HTML {
        """
        <p class="row"><input readonly value="\(link)" aria-label="\(label)"><button type="button" class="js-only" data-copy="\(link)">Copy link</button></p>
        """
    }

    /// For one that is to be opened on another device.
    static func scannableLink(_ link: String, label: String) throws -> HTML {
        "\(try QRCode(link).html)\(secretLink(link, label: label))"
    }

    static func pageLink(_ label: String, to address: String) -> HTML {
        "<p class=\"row pager\"><a class=\"button small\" href=\"\(address)\">\(label)</a></p>"
    }

    static func empty(_ heading: String, _ advice: HTML) -> HTML {
        "<div class=\"empty\">\(Icon.bars.html)<h2>\(heading)</h2><p>\(advice)</p></div>"
    }

    static func options(_ choices: [(value: String, label: String)], selected: String?) -> [HTML] {
        choices.map { "<option value=\"\($0.value)\"\(if: $0.value == selected, " selected")>\($0.label)</option>" }
    }

    /// Links of which one is the page that is shown.
    static func tabs(_ label: String, _ links: [(path: String, label: String, isCurrent: Bool)]) -> HTML {
        let items: [HTML] = links.map {
            "<a href=\"\($0.path)\"\(if: $0.isCurrent, " aria-current=\"true\"")>\($0.label)</a>"
        }
        return "<nav class=\"tabs\" aria-label=\"\(label)\">\(items)</nav>"
    }
}
