import FoundationEssentials
import WhistleKit

/// The fields that describe a whistle, and the reading of what was typed in them.
extension PageContext {
    static let audiences: Choices = [
        ("public", "Everyone"), ("unlisted", "People with the link"), ("private", "Only me"),
    ]

    /// What guessers most often ask. Each is kept as one of the whistle's fields.
    private static let clues: [(name: String, label: String, attributes: HTML)] = [
        ("decade", "Decade", "list=\"decades\" placeholder=\"1980s\""), ("language", "Language", ""),
    ]

    /// An iPhone greys out any kind of audio file that is not named by its extension.
    static let recordingTypes: String =
        "audio/*,video/*,.mp3,.m4a,.aac,.wav,.flac,.ogg,.oga,.opus,.aif,.aiff,.caf,.amr,.3gp,.webm,.wma"

    /// Nil is a whistle that is about to be posted.
    func detailFields(of whistle: Whistle?) throws -> HTML {
        let isMemo: Bool = whistle?.isMemo == true
        let label: HTML = "\(isMemo ? "Notes" : "Where did you hear it?") <small>optional</small>"
        let example: String? = isMemo ? nil : "An advert, years ago…"
        return try [
            textArea(label, name: "comment", value: whistle?.comment, "\(textLimit)\("placeholder", is: example)"),
            whistle == nil ? clueFields : nil,
            menu("Genre", name: "genre", genres(), value: whistle?.genre),
            audienceField(of: whistle),
        ]
    }

    private var clueFields: HTML {
        let fields: [HTML] = PageContext.clues.map { name, label, attributes in
            field("\(label) <small>optional</small>", name: name, "autocomplete=\"off\" \(textLimit) \(attributes)")
        }
        let decades: [HTML] = stride(from: 2020, through: 1920, by: -10).map { "<option value=\"\($0)s\">" }
        return "<div class=\"prompts\">\(fields)</div><datalist id=\"decades\">\(decades)</datalist>"
    }

    /// One choice covers the visibility and the channel, since a channel settles who can hear it.
    private func audienceField(of whistle: Whistle?) throws -> HTML {
        let channel: String? = whistle?.channel ?? query("channel")
        let chosen: String =
            typed["visibility"] ?? channel.map { "#" + $0 } ?? (whistle?.visibility ?? .public).rawValue
        let joined: [Channel] = isSignedIn ? try ask(ListChannels()).items.filter(\.standing.isMember) : []
        var choices: [(value: String, label: HTML)] = PageContext.audiences.map { ($0, "\($1)") }
        choices += joined.map { ("#" + $0.name, "\($0.isPrivate ? "Members of" : "Everyone, in") \(words: $0.name)") }
        if chosen.hasPrefix("#"), !choices.contains(where: { $0.value == chosen }) {
            choices.append((chosen, "The channel \(words: String(chosen.dropFirst()))"))
        }
        return .radios("Who can hear it?", name: "visibility", choices, chosen: chosen)
    }

    /// With nil, neither is chosen.
    func questionField(isQuestion: Bool?) -> HTML {
        .radios(
            "What is it for?", name: "question",
            [("yes", "A question: what is this tune?"), ("no", "Just something to hear")],
            chosen: typed["question"] ?? isQuestion.map { $0 ? "yes" : "no" })
    }

    /// In UTC, which a script turns to the reader's clock and back.
    func dateField(_ date: Date?) -> HTML {
        let value: String? = date.map { String($0.isoText.prefix(19)) }
        return field(
            "Recorded <small data-zone>in UTC</small>", name: "recorded", value: value,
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

    var typedQuestion: Bool? { typed["question"]?.nonEmpty.map { $0 != "no" } }

    var typedDetails: WhistleChanges {
        var changes = WhistleChanges(title: typed["title"], comment: typed["comment"], genre: typed["genre"])
        changes.question = typedQuestion
        let fieldNames: [String] = PageContext.clues.map(\.name) + ["words"]
        changes.fields = fieldNames.reduce(into: [:]) { $0[$1] = typed[$1] }
        guard let audience: String = typed["visibility"] else { return changes }
        (changes.visibility, changes.channel) =
            audience.count > 1 && audience.hasPrefix("#") ? (nil, audience) : (Visibility(rawValue: audience), "")
        return changes
    }
}
