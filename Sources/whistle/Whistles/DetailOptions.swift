import FoundationEssentials
import WhistleKit

/// The options that describe a whistle, shared by the commands that make and edit one.
extension Option {
    static let title: Option = Option("title", value: "TEXT", "A title.")
    static let comment: Option = Option(
        "comment", value: "TEXT", "Where you heard it, or anything else that might help.")
    static let genre: Option = Option("genre", value: "GENRE", "A genre from `whistle genres`.")
    static let visibility: Option = Option(
        "visibility", value: "WHO", "Who can see it.", completing: .oneOf(Visibility.all))
    static let field: Option = Option(
        "field", value: "NAME=VALUE", "A searchable field of your own. Can be repeated; one name twice makes a list.")
    static let recorded: Option = Option("recorded", value: "DATE", "When it was recorded, year first.")
    static let channel: Option = Option("channel", value: "NAME", "Put it in this channel, for whoever can read that.")
    static let question: Option = Option(
        "question", value: "yes|no", "With no, it is just something to hear, and nobody is asked to name it.",
        completing: .words(["yes", "no"]))
    static let noIdentify: Option = Option("no-identify", "Make no automatic suggestion.")
    static let details: [Option] = [.title, .comment, .genre, .visibility, .field, .recorded, .channel, .question]
}

extension Input {
    func details() throws -> WhistleChanges {
        let fields: [(String, String)] = try texts(.field).map { text in
            guard let (name, value) = text.splitOnce(at: "="), !name.isEmpty else {
                throw Problem(
                    .usage, "--field cannot be '\(text)'.", hint: "It needs a name and a value, such as mood=calm.")
            }
            return (name, value)
        }
        let clearsDate: Bool = text(.recorded)?.trimmed == ""
        var changes = try WhistleChanges(
            title: text(.title), comment: text(.comment), genre: text(.genre), visibility: choice(.visibility),
            fields: fields.isEmpty ? nil : Dictionary(fields) { $0.isEmpty || $1.isEmpty ? $1 : "\($0), \($1)" },
            recordedAt: clearsDate
                ? nil
                : value(
                    .recorded, expected: "a date such as 2026-03-01 or '2026-03-01 18:30'", Date.init(yearFirst:)),
            channel: text(.channel))
        changes.question = try yesOrNo(.question)
        if clearsDate { changes.clear = [.recordedAt] }
        return changes
    }
}
