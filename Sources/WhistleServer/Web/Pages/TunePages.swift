import WhistleHTTP
import WhistleKit

/// The songs that the matcher knows, and an administrator's ways to change them.
enum TunePages {
    static let endpoints: [Endpoint] = [
        .page("/tunes", render),
        .page("/tunes/{id}/edit", TuneEditPage.render),
        .action("/tunes/{id}/edit", retry: TuneEditPage.render, TuneEditPage.save),
        .action("/tunes/remove") { context in
            try context.ask(RemoveTunes([context.ask(ResolveTuneID(context.typed["tune"] ?? ""))]))
            return "/tunes"
        },
        .action("/tunes/remove-book") { context in
            try context.ask(RemoveTunebook(context.typed["book"] ?? ""))
            return "/tunes"
        },
        adding("/tunes/add") { recording, context in
            let file: TuneFile = try context.requestContext.library.tunes(
                in: recording.staged, name: recording.fileName ?? "the file",
                context.requestContext.request.cancellation)
            return (file.tunes, file.problems)
        },
        adding("/tunes/teach") { recording, context in
            var tune = NewTune(
                title: context.typed["title"] ?? "", source: "a hum",
                notes: try context.requestContext.library.notes(
                    in: recording.staged, name: recording.fileName ?? "the recording",
                    context.requestContext.request.cancellation))
            tune.artist = context.typed["artist"]
            tune.otherTitles = context.typed["otherTitles"]?.lines.map(String.init)
            guard Query(Melody(notes: tune.notes)) != nil else {
                throw Problem(
                    .invalidInput, "No melody was heard.", hint: "Try again closer to the microphone, with clear notes."
                )
            }
            return ([tune], [])
        },
    ]

    /// Adds the tunes of a form's file to its book. The file is not kept.
    private static func adding(
        _ path: String,
        _ read: @escaping @Sendable (ReceivedRecording, PageContext) throws -> (tunes: [NewTune], problems: [Problem])
    ) -> Endpoint {
        Endpoint("POST", path) { requestContext in
            // Whoever may not add is refused before the file is read.
            try requestContext.library.requireAdministrator(to: "change tunebooks")
            return try requestContext.receivingRecording(isKept: false) { recording in
                try PageContext(requestContext, form: recording.fields).act(retry: render) { context in
                    let book: String = context.typed["book"]?.trimmed ?? ""
                    let (tunes, problems): ([NewTune], [Problem]) = try read(recording, context)
                    let added: [AddTunes.Added] = try context.ask(AddTunes(tunes, to: book))
                    guard let first: Problem = problems.first else {
                        return "/tunes"
                            + Parameters([("book", book), ("added", "\(added.count(where: \.isNew))")]).queryText
                    }
                    let more: String = problems.count > 1 ? " \(problems.count - 1) more could not be read." : ""
                    let rest: String =
                        added.isEmpty ? "" : " The other \(counted(added.count, "tune is", "tunes are")) in the book."
                    throw Problem(first.code, first.message + more + rest, advice: first.advice)
                }
            }
        }
    }

    /// As in "2,140 songs".
    static func songsKnown(_ context: PageContext) throws -> String {
        let count: Int = try context.ask(CountSongs())
        let digits: [String] = Array(String(count).reversed()).split(intoRunsOf: 3).map { String($0.reversed()) }
        return digits.reversed().joined(separator: ",") + (count == 1 ? " song" : " songs")
    }

    @Sendable private static func render(_ context: PageContext) throws -> WebPage {
        let books: [Tunebook] = try context.ask(ListTunebooks())
        // A book goes with its last tune, perhaps while it is shown.
        let book: Tunebook? = books.first { $0.name.folded == context.query("book")?.folded }
        var request = ListTunes(book: book?.name, search: context.query("search"))
        request.missing = context.query("missing").map { _ in true }
        let page: Page<Tune> = try context.page(of: request)
        let rows: [HTML] = page.items.map {
            row($0, isEditable: context.isAdministrator && $0.book != Tunebook.starter)
        }
        let ownBook: Tunebook? = context.isAdministrator && book?.name != Tunebook.starter ? book : nil
        let added: HTML? = context.query("added").flatMap { Int($0) }.map {
            .status($0 > 0 ? "Added \(counted($0, "tune"))." : "The book already had that.")
        }
        let none: HTML = .empty("No tune has those words", "<a href=\"/\">Whistle it</a>, and ask people.")
        return WebPage(
            title: "Tunebooks", tab: .browse, script: "tunes.js",
            body: try [
                "<h1>Tunebooks</h1>",
                .hint("The matcher knows \(songsKnown(context)), and learns from each whistle that is solved."),
                context.alert, added, context.isAdministrator ? administration(of: ownBook, context) : nil,
                filterForm(books: books, chosen: book, context),
                .list(rows, style: "candidates tunes panel", ifEmpty: none),
                context.pager(next: page.next, words: ("First", "More")), ownBook.map(removal),
            ])
    }

    private static func filterForm(books: [Tunebook], chosen: Tunebook?, _ context: PageContext) -> HTML {
        let choices: Choices = [("", "All books")] + books.map { ($0.name, "\($0.name) (\($0.tunes))") }
        let controls: HTML = [
            context.searchBox(placeholder: "Titles, artists, albums…"),
            .select("book", spokenAs: "Book", choices, selected: chosen?.name), .button("Search"),
        ]
        return .element("form", style: "filters", attributes: "role=\"search\" action=\"/tunes\"", controls)
    }

    private static func row(_ tune: Tune, isEditable: Bool) -> HTML {
        let absence: String? = isEditable && tune.missing == true ? "file missing" : nil
        let facts: [String] = [tune.album, tune.book, TimeSpan.clock(tune.seconds), tune.recordPath, absence].compactMap
        { $0 }
        let correct: HTML = .link(
            "Correct\(unseen: " " + tune.title)", to: "/tunes/\(tune.id)/edit", style: "button small")
        let remove: HTML = .action(
            "Remove\(unseen: " " + tune.title)", to: "/tunes/remove", id: "remove-\(tune.id)",
            fields: ["tune": tune.id.rawValue])
        let words: HTML = [
            .element("p", style: "song", id: "tune-\(tune.id)", .song(tune.title, by: tune.credit)),
            .otherTitles(tune.otherTitles),
            .metaLine(facts.map { "\(words: $0)" }), isEditable ? .row([correct, remove]) : nil,
        ]
        return [
            .previewButton(
                "\(Route.prefix)/tunes/\(tune.id)/audio", preview: tune.preview, describedBy: "tune-\(tune.id)"),
            .element("div", words),
        ]
    }

    private static func administration(of book: Tunebook?, _ context: PageContext) throws -> HTML {
        let bookField: HTML = context.titleField("Book", name: "book", value: book?.name ?? "mine", isRequired: true)
        let isAdding: Bool = context.query("adding") != nil
        return [
            HTML(try context.ask(ListScans()).map(ScanMarkup.panel)),
            .folded("Add records, scores or charts", style: "panel find", isOpen: isAdding, addingForm(bookField)),
            .folded("Teach a song by humming it", style: "panel find", teachingForm(bookField, context)),
        ]
    }

    private static let fileInput: HTML = "<input type=\"file\" name=\"file\" required>"

    private static func addingForm(_ bookField: HTML) -> HTML {
        .form(
            to: "/tunes/add", style: "", attributes: "enctype=\"multipart/form-data\" data-add",
            [
                bookField, .labelled("Audio, ABC, MIDI, MusicXML, UltraStar or tunebook files", fileInput),
                .hint(
                    """
                    The notes, peaks, words and titles are kept, and never the sound.
                    For a whole collection, <code>whistle tunes add</code> is quicker.
                    """),
                .button("Add", style: "primary"), .progress("Adding"), .alert(),
            ])
    }

    private static func teachingForm(_ bookField: HTML, _ context: PageContext) -> HTML {
        .form(
            to: "/tunes/teach", style: "",
            attributes: "enctype=\"multipart/form-data\" data-teach data-longest=\"\(context.limits.maximumSeconds)\"",
            [
                .recorder(label: "Hum it"),
                "<p class=\"hint js-only\" data-take role=\"status\">Hum the best-known part, or all of it.</p>",
                .labelled("Or a recording of someone humming it", fileInput),
                context.titleField("Song", name: "title", isRequired: true),
                context.titleField("Artist <small>optional</small>", name: "artist"), context.otherTitlesField(),
                bookField,
                .button("Teach it", style: "primary"), .progress("Adding"), .alert(),
            ])
    }

    private static func removal(of book: Tunebook) -> HTML {
        let fields: HTML = [
            .hidden("book", book.name),
            .paragraph("The matcher will forget the \(counted(book.tunes, "tune")) in \(words: book.name)."),
            .button("Remove the book", style: "danger"),
        ]
        return .folded("Remove this book", style: "panel", .form(to: "/tunes/remove-book", style: "", fields))
    }
}
