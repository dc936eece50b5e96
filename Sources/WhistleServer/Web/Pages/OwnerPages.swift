import WhistleKit

/// Editing, trimming and deleting one's own whistle.
enum OwnerPages {
    static let endpoints: [Endpoint] = [
        .page("/w/{id}/edit", edit),
        .action("/w/{id}/edit", retry: edit) { screen in
            let revision: Int? = screen.typed["revision"].flatMap { Int($0) }
            let whistle: Whistle = try screen.whistle()
            var changes: WhistleChanges = screen.typedDetails
            // The form has no milliseconds, so the same second is no change.
            changes.recordedAt = try screen.typedDate().flatMap {
                $0.isoText.prefix(19) == whistle.recordedAt?.isoText.prefix(19) ? nil : $0
            }
            if screen.typed["fieldName"] != nil {
                let typed: [String: String] = Dictionary(typedFields(screen).filter { !$0.0.isEmpty && !$0.1.isEmpty })
                { "\($0), \($1)" }
                changes.fields = whistle.fields.mapValues { _ in "" }.merging(typed) { $1 }
            }
            return try screen.ask(EditWhistle(whistle.id, changes: changes, ifRevision: revision)).path
        },
        .page("/w/{id}/trim", trim),
        .action("/w/{id}/trim", cost: .matching, retry: trim) { screen in
            let part: Range<Double> =
                try Range(from: screen.typed["from"], to: screen.typed["to"]) ?? 0..<Double.greatestFiniteMagnitude
            return try screen.visit.library.savePart(part, of: screen.visit.whistleID(), Cancellation()).path
                + "?posted=now"
        },
        .page("/w/{id}/delete", delete),
        .action("/w/{id}/delete") { screen in
            try screen.ask(DeleteWhistle(screen.visit.whistleID()))
            return "/mine"
        },
    ]

    /// It refuses whoever could not delete it, which is everyone but the owner.
    private static func owned(_ screen: Screen) throws -> Deletion {
        try screen.ask(PreviewDeletion(of: [screen.visit.whistleID()]))[0]
    }

    @Sendable private static func edit(_ screen: Screen) throws -> WebPage {
        var screen: Screen = screen
        let whistle: Whistle = try owned(screen).whistle
        guard !whistle.sealed else { throw Problem.needsPassphrase(whistle.id) }
        if screen.problem?.code == .conflict {
            screen.problem = Problem(
                .conflict,
                "It was changed elsewhere while you were editing. It is now \(whistle.visibility), and called “\(whistle.displayName)”.",
                hint: "What you typed is still here. Save again to replace that version.")
        }
        let filled: [(String, String)] =
            screen.typed["fieldName"] == nil
            ? whistle.fields.sorted { $0.key < $1.key }.map { ($0, $1) } : typedFields(screen)
        let fields: [HTML] = (filled.filter { $0 != ("", "") } + [("", ""), ("", "")]).enumerated().map {
            index, field in
            """
            <div class="pair"><input name="fieldName" value="\(field.0)" dir="auto" aria-label="Name of field \(index + 1)" placeholder="Name">
            <textarea name="fieldValue" rows="1" dir="auto" aria-label="Value of field \(index + 1)" placeholder="Value">\(field.1)</textarea></div>
            """
        }
        // With autocomplete on, Back would put old choices beside the new revision, and could publish it again unasked.
        return WebPage(
            title: "Edit", isSecret: true, script: "dates.js",
            body: try """
            <h1>Edit your whistle</h1>
            <form class="panel" method="post" action="\(whistle.path)/edit" autocomplete="off">
            <input type="hidden" name="revision" value="\(whistle.revision)">
            \(screen.field("Title <small>optional</small>", name: "title", value: whistle.title, "maxlength=\"\(screen.limits.titleLength)\""))
            \(screen.detailFields(of: whistle))\(screen.dateField(whistle.recordedAt))
            <fieldset class="fields"><legend>Fields <small>such as mood, key or decade. Clear one to remove it</small></legend>\(fields)</fieldset>\(screen.alert)
            <div class="row"><button class="primary">Save</button><a class="button" href="\(whistle.path)">Cancel</a></div>
            </form>
            """)
    }

    private static func typedFields(_ screen: Screen) -> [(String, String)] {
        func values(_ name: String) -> [String] { screen.typed.pairs.filter { $0.name == name }.map(\.value.trimmed) }
        return Array(zip(values("fieldName"), values("fieldValue")))
    }

    @Sendable private static func trim(_ screen: Screen) throws -> WebPage {
        let whistle: Whistle = try owned(screen).whistle
        guard let audio: Audio = whistle.audio else { throw Problem.needsPassphrase(whistle.id) }
        let end: String = (audio.seconds + 0.05).text(decimals: 1)
        return WebPage(
            title: "Trim", isSecret: true, script: "trim.js",
            body: try """
            <h1>Save a part</h1>
            <form class="panel review" method="post" action="\(whistle.path)/trim" data-audio="\(whistle.audioPath)">
            <p>\(words: whistle.displayName) stays as it is, and the part becomes a new, private whistle.</p>
            <div class="js-only">\(Piece.trimmer(bars: screen.ask(GetWaveform(of: whistle.id)).bars(count: 80)))
            <div class="transport"><button type="button" class="play" data-listen aria-label="Play"></button><span class="clock" data-length></span></div></div>
            <div class="pair">\(screen.field("From <small>seconds</small>", name: "from", value: "0", "type=\"number\" min=\"0\" step=\"0.1\" required"))\
            \(screen.field("To <small>seconds</small>", name: "to", value: end, "type=\"number\" max=\"\(end)\" step=\"0.1\" required"))</div>
            \(screen.alert)<div class="row"><button class="primary">Save as a new whistle</button><a class="button" href="\(whistle.path)">Cancel</a></div></form>
            """)
    }

    @Sendable private static func delete(_ screen: Screen) throws -> WebPage {
        let doomed: Deletion = try owned(screen)
        return WebPage(
            title: "Delete", isSecret: true,
            body: """
                <h1>Delete this whistle?</h1>
                <form class="panel" method="post" action="\(doomed.whistle.path)/delete">
                <p><strong>\(words: doomed.whistle.displayName)</strong> will be gone for good, with its recording\
                \(if: doomed.suggestions > 0, " and \(counted(doomed.suggestions, "guess", "guesses"))").</p>
                <div class="row"><button class="danger">Delete it</button><a class="button" href="\(doomed.whistle.path)">Keep it</a></div>
                </form>
                """)
    }
}
