import FoundationEssentials
import WhistleHTTP
import WhistleKit

/// Small pieces that many pages share.
enum Piece {
    static func person(_ name: String) -> HTML { "<a href=\"/u/\(name.percentEncoded)\">\(words: name)</a>" }

    static func song(_ title: String, _ artist: String?) -> HTML {
        "\(words: title)\(with: artist, { " <span class=\"artist\">by \(words: $0)</span>" })"
    }

    static func time(_ date: Date) -> HTML {
        let minutes: Int = Int(max(0, Date().timeIntervalSince(date)) / 60)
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
        let hidden: [HTML] = fields.sorted { $0.key < $1.key }.map(Piece.hidden)
        return """
            <form method="post" action="\(action)" data-in-place>\(hidden)<button id="\(id)" class="\(style)">\(label)</button></form>
            """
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

/// The parts of forms, filled with what was typed when a form comes back with a problem.
extension Screen {
    var alert: HTML {
        "<p class=\"alert\" role=\"alert\">\(with: problem, { "\($0.forTheWeb)" })</p>"
    }

    func field(_ label: HTML, name: String, value: String? = nil, _ attributes: HTML = "") -> HTML {
        """
        <label class="field"><span>\(label)</span><input name="\(name)" value="\(typed[name] ?? value ?? "")" dir="auto" \(attributes)></label>
        """
    }

    /// All that a first post or guess asks for.
    var nicknameField: HTML { nicknameField(labelled: "Your nickname") }

    func nicknameField(labelled label: String) -> HTML {
        if isSignedIn { return "" }
        let attributes: HTML = "required maxlength=\"40\" autocomplete=\"nickname\" autocapitalize=\"none\""
        return """
            <div data-nickname>\(field("\(label)", name: "nickname", attributes))
            <p class="hint">That is all it takes. Been here before? <a href="\(loginPath)">Log in</a>.</p></div>
            """
    }

    /// What stands in for a form where a nickname is not enough.
    var membersOnly: HTML? {
        isSignedIn || hosting.signUp == .open
            ? nil
            : "<p class=\"note\">Posting and guessing here are for members. <a href=\"\(loginPath)\">Log in</a>, or ask the host to let you in.</p>"
    }

    func detailFields(of whistle: Whistle?) throws -> HTML {
        let genres: [(String, String)] = try ask(ListGenres()).map { ($0, $0 == "Unknown" ? "Not sure" : $0) }
        // One choice covers both, since a channel settles who can hear it.
        let current: String? = whistle?.channel ?? query("channel")
        let chosen: String =
            typed["visibility"] ?? current.map { "#" + $0 } ?? (whistle?.visibility ?? .public).rawValue
        var choices: [(value: String, label: HTML)] = [
            ("public", "Everyone"), ("unlisted", "People with the link"), ("private", "Only me"),
        ]
        let joined: [Channel] = isSignedIn ? try ask(ListChannels()).items.filter(\.standing.isMember) : []
        choices += joined.map { ("#" + $0.name, "\($0.isPrivate ? "Members of" : "Everyone, in") \(words: $0.name)") }
        if chosen.hasPrefix("#"), !choices.contains(where: { $0.value == chosen }) {
            choices.append((chosen, "The channel \(words: String(chosen.dropFirst()))"))
        }
        let audiences: [HTML] = choices.map {
            "<label><input type=\"radio\" name=\"visibility\" value=\"\($0.value)\"\(if: $0.value == chosen, " checked")><span>\($0.label)</span></label>"
        }
        return """
            <label class="field"><span>Where did you hear it? <small>optional</small></span>
            <textarea name="comment" rows="2" dir="auto" maxlength="\(limits.textLength)" placeholder="An advert, years ago…">\(typed["comment"] ?? whistle?.comment ?? "")</textarea></label>
            <label class="field"><span>Genre</span><select name="genre">\(Piece.options(genres, selected: typed["genre"] ?? whistle?.genre))</select></label>
            <fieldset class="choices"><legend>Who can hear it?</legend>\(audiences)</fieldset>
            """
    }
}
