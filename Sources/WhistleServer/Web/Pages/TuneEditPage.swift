import WhistleHTTP
import WhistleKit

/// An administrator's form for correcting a tune's names.
enum TuneEditPage {
    @Sendable static func render(_ context: PageContext) throws -> WebPage {
        try context.requestContext.library.requireAdministrator(to: "change tunebooks")
        let tune: Tune = try context.ask(GetTune(id(in: context))).tune
        let length: HTML = "maxlength=\"\(context.limits.titleLength)\""
        let fields: [HTML] = [
            context.field("Title", name: "title", value: tune.title, "required \(length)"),
            context.field("Artist", name: "artist", value: tune.artist, length),
            context.field("Composer", name: "composer", value: tune.composer, length),
            context.field("Album", name: "album", value: tune.album, length),
            context.otherTitlesField(tune.otherTitles),
        ]
        let reset: HTML = " <button name=\"reset\" value=\"yes\" formnovalidate>Use its file’s names</button>"
        return WebPage(
            title: "Correct a tune", tab: .browse,
            body: """
                <h1>Correct a tune</h1>
                <form class="panel" method="post" action="/tunes/\(tune.id)/edit">\(context.alert)\(fields)
                <p class="hint">Scans will leave your corrections alone, and the file is never changed.</p>
                <button class="primary">Save</button>\(if: tune.corrected == true, reset)</form>
                """)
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
        """
        <label class="field"><span>Other titles <small>optional, one to a line</small></span>
        <textarea name="otherTitles" rows="2" dir="auto">\(typed["otherTitles"] ?? (titles ?? []).joined(separator: "\n"))</textarea></label>
        """
    }
}
