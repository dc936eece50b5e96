import WhistleHTTP
import WhistleKit

/// The songs that the matcher knows, and an administrator's ways to change them.
enum TunePages {
    static let endpoints: [Endpoint] = [
        .page("/tunes", render),
        .action("/tunes/remove") { screen in
            try screen.ask(RemoveTunes([screen.ask(ResolveTuneID(screen.typed["tune"] ?? ""))]))
            return "/tunes"
        },
        .action("/tunes/remove-book") { screen in
            try screen.ask(RemoveTunebook(screen.typed["book"] ?? ""))
            return "/tunes"
        },
        adding("/tunes/add") { arrival, screen in
            let file: TuneFile = try screen.visit.library.tunes(
                in: arrival.staged, name: arrival.fileName ?? "the file", screen.visit.request.cancellation)
            return (file.tunes, file.problems)
        },
        adding("/tunes/teach") { arrival, screen in
            var tune: NewTune = NewTune(
                title: screen.typed["title"] ?? "", source: "a hum",
                notes: try screen.visit.library.notes(
                    in: arrival.staged, name: arrival.fileName ?? "the recording", isQuery: false,
                    screen.visit.request.cancellation))
            (tune.artist, tune.otherTitles) = (
                screen.typed["artist"], screen.typed["otherTitles"]?.lines.map(String.init)
            )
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
        _ path: String, _ read: @escaping @Sendable (Arrival, Screen) throws -> (tunes: [NewTune], problems: [Problem])
    ) -> Endpoint {
        Endpoint("POST", path) { visit in
            // Whoever may not add is refused before the file is read.
            try visit.library.requireAdministrator(to: "change tunebooks")
            return try visit.receivingRecording(isKept: false) { arrival in
                try Screen(visit, form: arrival.fields).act(retry: render) { screen in
                    let book: String = screen.typed["book"]?.trimmed ?? ""
                    let (tunes, problems): ([NewTune], [Problem]) = try read(arrival, screen)
                    let added: [AddTunes.Added] = try screen.ask(AddTunes(tunes, to: book))
                    guard let first: Problem = problems.first else {
                        return "/tunes"
                            + Parameters([("book", book), ("added", "\(added.count(where: \.isNew))")]).queryText
                    }
                    let more: String = problems.count > 1 ? " \(problems.count - 1) more could not be read." : ""
                    let rest: String =
                        added.isEmpty ? "" : " The other \(counted(added.count, "tune is", "tunes are")) in the book."
                    throw Problem(first.code, first.message + more + rest, hint: first.hint)
                }
            }
        }
    }

    /// As in "2,140 songs".
    static func songsKnown(_ screen: Screen) throws -> String {
        let count: Int = try screen.ask(CountSongs())
        let digits: [String] = Array(String(count).reversed()).split(intoRunsOf: 3).map { String($0.reversed()) }
        return digits.reversed().joined(separator: ",") + (count == 1 ? " song" : " songs")
    }

    @Sendable private static func render(_ screen: Screen) throws -> WebPage {
        let books: [Tunebook] = try screen.ask(ListTunebooks())
        // A book goes with its last tune, perhaps while it is shown.
        let book: Tunebook? = books.first { $0.name.folded == screen.query("book")?.folded }
        let page: Page<Tune> = try screen.page(of: ListTunes(book: book?.name, search: screen.query("search")))
        let isAdministrator: Bool = screen.visit.account?.role == .admin
        let choices: [(String, String)] = [("", "All books")] + books.map { ($0.name, "\($0.name) (\($0.tunes))") }
        let added: Int? = screen.query("added").flatMap { Int($0) }
        let rows: [HTML] = page.items.map { row($0, isRemovable: isAdministrator && $0.book != Tunebook.starter) }
        let none: HTML = Piece.empty("No tune has those words", "<a href=\"/\">Whistle it</a>, and ask people.")
        return WebPage(
            title: "Tunebooks", tab: .browse, script: "tunes.js",
            body: """
                <h1>Tunebooks</h1>
                <p class="hint">The matcher knows \(try songsKnown(screen)), and learns from each whistle that is solved.</p>
                \(screen.alert)\(with: added, { "<p class=\"note\" role=\"status\">\($0 > 0 ? "Added \(counted($0, "tune"))." : "The book already had that.")</p>" })
                \(if: isAdministrator, teaching(screen, book: book))
                <form class="filters" role="search" action="/tunes">
                <input type="search" name="search" value="\(screen.query("search") ?? "")" placeholder="Titles, artists, albums…" aria-label="Search" maxlength="\(screen.limits.titleLength)">
                <select name="book" aria-label="Book">\(Piece.options(choices, selected: book?.name))</select><button>Search</button></form>
                \(rows.isEmpty ? none : "<ul class=\"candidates tunes panel\">\(rows)</ul>")
                \(screen.pager(next: page.next, words: ("First", "More")))
                \(with: isAdministrator && book?.name != Tunebook.starter ? book : nil, removal)
                """)
    }

    private static func row(_ tune: Tune, isRemovable: Bool) -> HTML {
        let facts: [String] = [tune.album, tune.book, TimeSpan.clock(tune.seconds), tune.recordPath].compactMap { $0 }
        let remove: HTML = Piece.button(
            "Remove<span class=\"unseen\"> \(tune.title)</span>", to: "/tunes/remove", id: "remove-\(tune.id)",
            style: "small", fields: ["tune": tune.id.rawValue])
        return """
            <li><button type="button" class="play js-only" data-clip="\(Route.prefix)/tunes/\(tune.id)/audio" aria-label="Play" aria-describedby="tune-\(tune.id)"></button>
            <div><p class="song" id="tune-\(tune.id)">\(Piece.song(tune.title, tune.credit))</p>
            \(Piece.otherTitles(tune.otherTitles))
            <p class="meta">\(words: facts.joined(separator: " · "))</p></div>\(if: isRemovable, remove)</li>
            """
    }

    private static func teaching(_ screen: Screen, book: Tunebook?) -> HTML {
        let length: HTML = "maxlength=\"\(screen.limits.titleLength)\""
        let chosen: String? = book?.name == Tunebook.starter ? nil : book?.name
        let bookField: HTML = screen.field("Book", name: "book", value: chosen ?? "mine", "required \(length)")
        return """
            <details class="panel find"><summary>Add records, scores or charts</summary>
            <form method="post" action="/tunes/add" enctype="multipart/form-data" data-add>\(bookField)
            <label class="field"><span>Audio, ABC, MIDI, MusicXML, UltraStar or tunebook files</span><input type="file" name="file" required></label>
            <p class="hint">Only the notes and the titles are kept. For a whole collection, <code>whistle tunes add</code> is quicker.</p>
            <button class="primary">Add</button><progress hidden aria-label="Adding"></progress><p class="alert" role="alert"></p></form></details>
            <details class="panel find"><summary>Teach a song by humming it</summary>
            <form method="post" action="/tunes/teach" enctype="multipart/form-data" data-teach data-longest="\(screen.limits.maximumSeconds)">
            \(AskPage.booth(label: "Hum it"))<p class="hint js-only" data-take role="status">Hum the best-known part, or all of it.</p>
            <label class="field"><span>Or a recording of someone humming it</span><input type="file" name="file" required></label>
            \(screen.field("Song", name: "title", "required \(length)"))\(screen.field("Artist <small>optional</small>", name: "artist", length))
            <label class="field"><span>Other titles <small>optional, one to a line</small></span><textarea name="otherTitles" rows="2" dir="auto">\(screen.typed["otherTitles"] ?? "")</textarea></label>
            \(bookField)<button class="primary">Teach it</button><progress hidden aria-label="Adding"></progress><p class="alert" role="alert"></p></form></details>
            """
    }

    private static func removal(of book: Tunebook) -> HTML {
        """
        <details class="panel"><summary>Remove this book</summary>
        <form method="post" action="/tunes/remove-book">\(Piece.hidden("book", book.name))
        <p>The matcher will forget the \(counted(book.tunes, "tune")) in \(words: book.name).</p>
        <button class="danger">Remove the book</button></form></details>
        """
    }
}
