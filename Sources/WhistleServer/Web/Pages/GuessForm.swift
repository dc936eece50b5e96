import WhistleKit

/// The form for a guess, in which a whistle's owner gives the answer.
enum GuessForm {
    /// In sight for someone who is being asked, and otherwise a press away.
    static func asNeeded(on whistle: Whistle, _ context: PageContext) -> HTML {
        let form: HTML = form(on: whistle, context)
        if whistle.isBeingAsked, !whistle.isOwn { return form }
        let summary: HTML =
            whistle.isBeingAsked
            ? "Found it yourself?" : whistle.answer == nil ? "Name its song" : "Suggest another song"
        return .folded(summary, style: whistle.isOwn ? "own-answer" : "", isOpen: context.typed["song"] != nil, form)
    }

    static func form(on whistle: Whistle, _ context: PageContext, next: String? = nil, beside other: HTML = "") -> HTML
    {
        if let notice: HTML = context.membersOnly { return [notice, other] }
        let attributes: HTML =
            "required \(context.titleLimit) autocomplete=\"off\" list=\"titles\" placeholder=\"Song title\""
        let wasSent: Bool = context.typed["text"] == nil && context.typed["answer"] == nil
        return .form(
            to: whistle.path + "/guess", id: "guess",
            attributes: "data-in-place data-titles=\"\(whistle.apiPath)/titles\"",
            [
                .hidden("next", next), context.field("Which song is it?", name: "song", attributes),
                "<datalist id=\"titles\"></datalist>", extras(context), context.nicknameField(),
                context.alert(if: wasSent),
                .row([.button(whistle.isOwn ? "Save the answer" : "Guess", style: "primary"), other]),
            ])
    }

    private static func extras(_ context: PageContext) -> HTML {
        let link: HTML = "inputmode=\"url\" autocapitalize=\"none\" autocomplete=\"off\" placeholder=\"A link\""
        let isFilled: Bool = ["artist", "link", "note"].contains { context.typed[$0]?.isEmpty == false }
        return .folded(
            "Add the artist, a link or a note", isOpen: isFilled,
            [
                context.titleField("Artist", name: "artist"), context.field("Where to hear it", name: "link", link),
                context.field("Note", name: "note", "autocomplete=\"off\""),
            ])
    }
}
