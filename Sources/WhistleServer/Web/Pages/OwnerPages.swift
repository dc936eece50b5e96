import WhistleKit

/// Editing, trimming and deleting one's own whistle.
enum OwnerPages {
    static let endpoints: [Endpoint] = [
        .page("/w/{id}/edit", edit),
        .action("/w/{id}/edit", retry: edit) { context in
            let revision: Int? = context.typed["revision"].flatMap { Int($0) }
            let whistle: Whistle = try context.whistle()
            var changes: WhistleChanges = context.typedDetails
            // The form has no milliseconds, so the same second is no change.
            changes.recordedAt = try context.typedDate().flatMap {
                $0.isoText.prefix(19) == whistle.recordedAt?.isoText.prefix(19) ? nil : $0
            }
            if context.typed["fieldName"] != nil {
                let typed: [String: String] = Dictionary(typedFields(context).filter { !$0.0.isEmpty && !$0.1.isEmpty })
                { "\($0), \($1)" }
                changes.fields = whistle.fields.mapValues { _ in "" }.merging(typed) { $1 }
            }
            return try context.ask(EditWhistle(whistle.id, changes: changes, ifRevision: revision)).path
        },
        .page("/w/{id}/trim", trim),
        .action("/w/{id}/trim", cost: .matching, retry: trim) { context in
            let part: Range<Double> =
                try Range(from: context.typed["from"], to: context.typed["to"]) ?? 0..<Double.greatestFiniteMagnitude
            return try context.requestContext.library.savePart(
                part, of: context.requestContext.whistleID(), Cancellation()
            ).path
                + "?posted=now"
        },
        .page("/w/{id}/delete", delete),
        .action("/w/{id}/delete") { context in
            try context.ask(DeleteWhistle(context.requestContext.whistleID()))
            return "/mine"
        },
    ]

    /// It refuses whoever could not delete it, which is everyone but the owner.
    private static func owned(_ context: PageContext) throws -> Deletion {
        try context.ask(PreviewDeletion(of: [context.requestContext.whistleID()]))[0]
    }

    @Sendable private static func edit(_ context: PageContext) throws -> WebPage {
        var context: PageContext = context
        let whistle: Whistle = try owned(context).whistle
        guard !whistle.sealed else { throw Problem.needsPassphrase(whistle.id) }
        if context.problem?.code == .conflict {
            context.problem = Problem(
                .conflict,
                "It was changed elsewhere while you were editing. It is now \(whistle.visibility), and called “\(whistle.displayName)”.",
                hint: "What you typed is still here. Save again to replace that version.")
        }
        let filled: [(String, String)] =
            context.typed["fieldName"] == nil
            ? whistle.fields.sorted { $0.key < $1.key }.map { ($0, $1) } : typedFields(context)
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
            \(context.field("Title <small>optional</small>", name: "title", value: whistle.title, "maxlength=\"\(context.limits.titleLength)\""))
            \(context.detailFields(of: whistle))\(context.dateField(whistle.recordedAt))
            <fieldset class="fields"><legend>Fields <small>such as mood, key or decade. Clear one to remove it</small></legend>\(fields)</fieldset>\(context.alert)
            <div class="row"><button class="primary">Save</button><a class="button" href="\(whistle.path)">Cancel</a></div>
            </form>
            """)
    }

    private static func typedFields(_ context: PageContext) -> [(String, String)] {
        func values(_ name: String) -> [String] { context.typed.pairs.filter { $0.name == name }.map(\.value.trimmed) }
        return Array(zip(values("fieldName"), values("fieldValue")))
    }

    @Sendable private static func trim(_ context: PageContext) throws -> WebPage {
        let whistle: Whistle = try owned(context).whistle
        guard let audio: Audio = whistle.audio else { throw Problem.needsPassphrase(whistle.id) }
        let end: String = (audio.seconds + 0.05).text(decimals: 1)
        return WebPage(
            title: "Trim", isSecret: true, script: "trim.js",
            body: try """
            <h1>Save a part</h1>
            <form class="panel review" method="post" action="\(whistle.path)/trim" data-audio="\(whistle.audioPath)">
            <p>\(words: whistle.displayName) stays as it is, and the part becomes a new, private whistle.</p>
            <div class="js-only">\(Fragment.trimmer(bars: context.ask(GetWaveform(of: whistle.id)).bars(count: 80)))
            <div class="transport"><button type="button" class="play" data-listen aria-label="Play"></button><span class="clock" data-length></span></div></div>
            <div class="pair">\(context.field("From <small>seconds</small>", name: "from", value: "0", "type=\"number\" min=\"0\" step=\"0.1\" required"))\
            \(context.field("To <small>seconds</small>", name: "to", value: end, "type=\"number\" max=\"\(end)\" step=\"0.1\" required"))</div>
            \(context.alert)<div class="row"><button class="primary">Save as a new whistle</button><a class="button" href="\(whistle.path)">Cancel</a></div></form>
            """)
    }

    @Sendable private static func delete(_ context: PageContext) throws -> WebPage {
        let doomed: Deletion = try owned(context)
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
