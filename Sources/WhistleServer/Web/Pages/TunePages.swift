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
        let isAdministrator: Bool = context.requestContext.account?.role == .admin
        let choices: [(String, String)] = [("", "All books")] + books.map { ($0.name, "\($0.name) (\($0.tunes))") }
        let added: Int? = context.query("added").flatMap { Int($0) }
        let rows: [HTML] = page.items.map { row($0, isRemovable: isAdministrator && $0.book != Tunebook.starter) }
        let scans: [HTML] = isAdministrator ? try context.ask(ListScans()).map(ScanMarkup.panel) : []
        let none: HTML = Fragment.empty("No tune has those words", "<a href=\"/\">Whistle it</a>, and ask people.")
        return WebPage(
            title: "Tunebooks", tab: .browse, script: "tunes.js",
            body: """
                <h1>Tunebooks</h1>
                <p class="hint">The matcher knows \(try songsKnown(context)), and learns from each whistle that is solved.</p>
                \(context.alert)\(with: added, { "<p class=\"note\" role=\"status\">\($0 > 0 ? "Added \(counted($0, "tune"))." : "The book already had that.")</p>" })
                \(scans)\(if: isAdministrator, teaching(context, book: book))
                <form class="filters" role="search" action="/tunes">
                <input type="search" name="search" value="\(context.query("search") ?? "")" placeholder="Titles, artists, albums…" aria-label="Search" maxlength="\(context.limits.titleLength)">
                <select name="book" aria-label="Book">\(Fragment.options(choices, selected: book?.name))</select><button>Search</button></form>
                \(rows.isEmpty ? none : "<ul class=\"candidates tunes panel\">\(rows)</ul>")
                \(context.pager(next: page.next, words: ("First", "More")))
                \(with: isAdministrator && book?.name != Tunebook.starter ? book : nil, removal)
                """)
    }

    private static func row(_ tune: Tune, isRemovable: Bool) -> HTML {
        let absence: String? = isRemovable && tune.missing == true ? "file missing" : nil
        let edit: HTML = " · <a href=\"/tunes/\(tune.id)/edit\">Correct<span class=\"unseen\"> \(tune.title)</span></a>"
        let facts: [String] = [tune.album, tune.book, TimeSpan.clock(tune.seconds), tune.recordPath, absence].compactMap
        { $0 }
        let remove: HTML = Fragment.button(
            "Remove<span class=\"unseen\"> \(tune.title)</span>", to: "/tunes/remove", id: "remove-\(tune.id)",
            style: "small", fields: ["tune": tune.id.rawValue])
        let play: HTML = Fragment.playButton(
            "\(Route.prefix)/tunes/\(tune.id)/audio", preview: tune.preview, describedBy: "tune-\(tune.id)")
        return """
            <li>\(play)
            <div><p class="song" id="tune-\(tune.id)">\(Fragment.song(tune.title, tune.credit))</p>
            \(Fragment.otherTitles(tune.otherTitles))
            <p class="meta">\(words: facts.joined(separator: " · "))\(if: isRemovable, edit)</p></div>\(if: isRemovable, remove)</li>
            """
    }

    private static func teaching(_ context: PageContext, book: Tunebook?) -> HTML {
        let length: HTML = "maxlength=\"\(context.limits.titleLength)\""
        let chosen: String? = book?.name == Tunebook.starter ? nil : book?.name
        let bookField: HTML = context.field("Book", name: "book", value: chosen ?? "mine", "required \(length)")
        return """
            <details class="panel find"><summary>Add records, scores or charts</summary>
            <form method="post" action="/tunes/add" enctype="multipart/form-data" data-add>\(bookField)
            <label class="field"><span>Audio, ABC, MIDI, MusicXML, UltraStar or tunebook files</span><input type="file" name="file" required></label>
            <p class="hint">The notes, peaks, words and titles are kept, and never the sound.
            For a whole collection, <code>whistle tunes add</code> is quicker.</p>
            <button class="primary">Add</button><progress hidden aria-label="Adding"></progress><p class="alert" role="alert"></p></form></details>
            <details class="panel find"><summary>Teach a song by humming it</summary>
            <form method="post" action="/tunes/teach" enctype="multipart/form-data" data-teach data-longest="\(context.limits.maximumSeconds)">
            \(AskPage.recorder(label: "Hum it"))<p class="hint js-only" data-take role="status">Hum the best-known part, or all of it.</p>
            <label class="field"><span>Or a recording of someone humming it</span><input type="file" name="file" required></label>
            \(context.field("Song", name: "title", "required \(length)"))\(context.field("Artist <small>optional</small>", name: "artist", length))
            \(context.otherTitlesField())
            \(bookField)<button class="primary">Teach it</button><progress hidden aria-label="Adding"></progress><p class="alert" role="alert"></p></form></details>
            """
    }

    private static func removal(of book: Tunebook) -> HTML {
        """
        <details class="panel"><summary>Remove this book</summary>
        <form method="post" action="/tunes/remove-book">\(Fragment.hidden("book", book.name))
        <p>The matcher will forget the \(counted(book.tunes, "tune")) in \(words: book.name).</p>
        <button class="danger">Remove the book</button></form></details>
        """
    }
}
