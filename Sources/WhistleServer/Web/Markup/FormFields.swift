import FoundationEssentials
import WhistleHTTP
import WhistleKit

/// The parts of forms, filled with what was typed when a form comes back with a problem.
extension PageContext {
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
            <p class="hint">No password or e-mail is needed. Been here before? <a href="\(loginPath)">Log in</a>.</p></div>
            """
    }

    /// What stands in for a form where a nickname is not enough.
    var membersOnly: HTML? {
        isSignedIn || policy.signUp == .open
            ? nil
            : "<p class=\"note\">Posting and guessing here are for members. <a href=\"\(loginPath)\">Log in</a>, or ask the host to let you in.</p>"
    }

    static let audiences: [(String, String)] = [
        ("public", "Everyone"), ("unlisted", "People with the link"), ("private", "Only me"),
    ]

    /// In UTC, which a script turns to the reader's clock and back.
    func dateField(_ date: Date?) -> HTML {
        field(
            "Recorded <small data-zone>in UTC</small>", name: "recorded",
            value: date.map { String($0.isoText.prefix(19)) },
            "type=\"datetime-local\" step=\"1\"")
    }

    func typedDate() throws -> Date? {
        try typed["recorded"]?.nonEmpty.map { text in
            guard let date: Date = Date(yearFirst: text, utcOffset: 0) else {
                throw Problem(.invalidInput, "'\(text)' is not a date.", hint: "Write it as 2019-04-23 18:05.")
            }
            return date
        }
    }

    /// What guessers most often ask. Each is kept as one of the whistle's fields.
    static let promptedFields: [(name: String, label: String, attributes: HTML)] = [
        ("decade", "Decade", "list=\"decades\" placeholder=\"1980s\""), ("language", "Language", ""),
    ]

    /// An iPhone greys out any kind of audio file that is not named by its extension.
    static let recordingTypes: String =
        "audio/*,video/*,.mp3,.m4a,.aac,.wav,.flac,.ogg,.oga,.opus,.aif,.aiff,.caf,.amr,.3gp,.webm,.wma"

    func detailFields(of whistle: Whistle?) throws -> HTML {
        let genres: [(String, String)] = try ask(ListGenres()).map { ($0, $0) }
        // One choice covers both, since a channel settles who can hear it.
        let current: String? = whistle?.channel ?? query("channel")
        let chosen: String =
            typed["visibility"] ?? current.map { "#" + $0 } ?? (whistle?.visibility ?? .public).rawValue
        var choices: [(value: String, label: HTML)] = PageContext.audiences.map { ($0, "\($1)") }
        let joined: [Channel] = isSignedIn ? try ask(ListChannels()).items.filter(\.standing.isMember) : []
        choices += joined.map { ("#" + $0.name, "\($0.isPrivate ? "Members of" : "Everyone, in") \(words: $0.name)") }
        if chosen.hasPrefix("#"), !choices.contains(where: { $0.value == chosen }) {
            choices.append((chosen, "The channel \(words: String(chosen.dropFirst()))"))
        }
        let audiences: [HTML] = choices.map {
            "<label><input type=\"radio\" name=\"visibility\" value=\"\($0.value)\"\(if: $0.value == chosen, " checked")><span>\($0.label)</span></label>"
        }
        let prompts: [HTML] = PageContext.promptedFields.map { name, label, attributes in
            field(
                "\(label) <small>optional</small>", name: name,
                "autocomplete=\"off\" maxlength=\"\(limits.textLength)\" \(attributes)")
        }
        let isMemo: Bool = whistle?.isMemo == true
        return """
            <label class="field"><span>\(isMemo ? "Notes" : "Where did you hear it?") <small>optional</small></span>
            <textarea name="comment" rows="2" dir="auto" maxlength="\(limits.textLength)" placeholder="\(isMemo ? "" : "An advert, years ago…")">\(typed["comment"] ?? whistle?.comment ?? "")</textarea></label>
            \(if: whistle == nil, "<div class=\"prompts\">\(prompts)</div>")
            <datalist id="decades">\(stride(from: 2020, through: 1920, by: -10).map { "<option value=\"\($0)s\">" as HTML })</datalist>
            <label class="field"><span>Genre</span><select name="genre">\(Fragment.options(genres, selected: typed["genre"] ?? whistle?.genre))</select></label>
            <fieldset class="choices"><legend>Who can hear it?</legend>\(audiences)</fieldset>
            """
    }
}
