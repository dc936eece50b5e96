import WhistleHTTP
import WhistleKit

/// An administrator's form for correcting a tune's names.
enum TuneEditPage {
    @Sendable static func render(_ context: PageContext) throws -> WebPage {
        try context.requestContext.library.requireAdministrator(to: "change tunebooks")
        let tune: Tune = try context.ask(GetTune(id(in: context))).tune
        let reset: HTML = .button("Use its file’s names", attributes: "name=\"reset\" value=\"yes\" formnovalidate")
        let fields: HTML = [
            context.alert, context.titleField("Title", name: "title", value: tune.title, isRequired: true),
            context.titleField("Artist", name: "artist", value: tune.artist),
            context.titleField("Composer", name: "composer", value: tune.composer),
            context.titleField("Album", name: "album", value: tune.album), context.otherTitlesField(tune.otherTitles),
            .hint("Scans will leave your corrections alone, and the file is never changed."),
            .row([.button("Save", style: "primary"), tune.corrected == true ? reset : nil]),
        ]
        return WebPage(
            title: "Correct a tune", tab: .browse,
            body: ["<h1>Correct a tune</h1>", .form(to: "/tunes/\(tune.id)/edit", fields)])
    }

    @Sendable static func save(_ context: PageContext) throws -> String {
        var request = EditTune(try id(in: context))
        request.reset = context.typed["reset"] != nil
        if request.reset != true {
            request.title = context.typed["title"]
            request.artist = context.typed["artist"]
            request.composer = context.typed["composer"]
            request.album = context.typed["album"]
            request.otherTitles = context.typed["otherTitles"]?.lines.map(String.init)
        }
        let tune: Tune = try context.ask(request)
        return "/tunes" + Parameters([("book", tune.book), ("search", tune.title)]).queryText
    }

    private static func id(in context: PageContext) throws -> Tune.ID {
        try context.ask(ResolveTuneID(context.requestContext.parameters["id"] ?? ""))
    }
}

extension PageContext {
    func otherTitlesField(_ titles: [String]? = nil) -> HTML {
        textArea(
            "Other titles <small>optional, one to a line</small>", name: "otherTitles",
            value: titles?.joined(separator: "\n"))
    }
}
