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
            if context.typed["recorded"] == "" { changes.clear = [.recordedAt] }
            if context.typed["fieldName"] != nil {
                let filled: [FieldRow] = typedFields(context).filter { !$0.name.isEmpty && !$0.text.isEmpty }
                changes.clear = (changes.clear ?? []) + [.fields]
                changes.fields = Dictionary(filled.map { ($0.name, $0.text) }) { "\($0), \($1)" }
                changes.shownFields = Dictionary(filled.map { ($0.name, !$0.isPrivate) }) { $0 && $1 }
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
                "It was changed while you were editing. It is now \(whistle.visibility), and called “\(whistle.displayName)”.",
                hint: "What you typed is still here. Save again to replace that version.")
        }
        let isPublic: Bool = whistle.visibility == .public
        // With autocomplete on, Back would put old choices beside the new revision, and could publish it again unasked.
        let form: HTML = .form(
            to: whistle.path + "/edit", attributes: "autocomplete=\"off\"",
            try [
                .hidden("revision", String(whistle.revision)),
                context.titleField("Title <small>optional</small>", name: "title", value: whistle.title),
                context.detailFields(of: whistle),
                isPublic ? .hint("If you keep it to people with the link, it gets a new link.") : nil,
                context.questionField(isQuestion: whistle.question), context.dateField(whistle.recordedAt),
                fieldRows(of: whistle, context), context.alert, .decision("Save", back: whistle.path),
            ])
        return WebPage(title: "Edit", isSecret: true, script: "dates.js", body: ["<h1>Edit your whistle</h1>", form])
    }

    /// With two more to fill in.
    private static func fieldRows(of whistle: Whistle, _ context: PageContext) -> HTML {
        let stored: [FieldRow] = whistle.fields.sorted { $0.key < $1.key }.map {
            FieldRow(name: $0, text: $1, isPrivate: whistle.privateFields?.contains($0) == true)
        }
        let current: [FieldRow] = context.typed["fieldName"] == nil ? stored : typedFields(context)
        let rows: [FieldRow] = current.filter { $0.name + $0.text != "" } + [FieldRow(), FieldRow()]
        let legend: HTML = "<legend>Fields <small>such as mood, key or decade. Clear one to remove it</small></legend>"
        return .element("fieldset", style: "fields", [legend, HTML(rows.enumerated().map { $1.html(number: $0 + 1) })])
    }

    /// One field in the form.
    private struct FieldRow {
        var name: String = ""
        var text: String = ""
        var isPrivate: Bool = false

        func html(number: Int) -> HTML {
            """
            <div class="pair">
            <input name="fieldName" value="\(name)" dir="auto" aria-label="Name of field \(number)" placeholder="Name">
            <textarea name="fieldValue" rows="1" dir="auto" aria-label="Value of field \(number)" placeholder="Value">\(text)</textarea>
            </div>
            <label class="hint check"><input type="checkbox" name="privateField" value="\(number)"\("checked", if: isPrivate)>
            Only I see field \(number)</label>
            """
        }
    }

    private static func typedFields(_ context: PageContext) -> [FieldRow] {
        func values(_ name: String) -> [String] { context.typed.pairs.filter { $0.name == name }.map(\.value.trimmed) }
        let privateNumbers: Set<String> = Set(values("privateField"))
        return zip(values("fieldName"), values("fieldValue")).enumerated().map { index, typed in
            FieldRow(name: typed.0, text: typed.1, isPrivate: privateNumbers.contains(String(index + 1)))
        }
    }

    @Sendable private static func trim(_ context: PageContext) throws -> WebPage {
        let whistle: Whistle = try owned(context).whistle
        guard let audio: Audio = whistle.audio else { throw Problem.needsPassphrase(whistle.id) }
        let end: String = (audio.seconds + 0.05).text(decimals: 1)
        let bars: String = try context.ask(GetWaveform(of: whistle.id)).bars(count: 80)
        let number: HTML = "type=\"number\" min=\"0\" max=\"\(end)\" step=\"0.1\" required"
        let form: HTML = .form(
            to: whistle.path + "/trim", style: "panel review", attributes: "data-audio=\"\(whistle.audioPath)\"",
            [
                .paragraph(
                    "\(words: whistle.displayName) stays as it is, and the part becomes a new, private whistle."),
                .element("div", style: "js-only", [.trimmer(bars: bars), .trimmerControls()]),
                .pair(
                    context.field("From <small>seconds</small>", name: "from", value: "0", number),
                    context.field("To <small>seconds</small>", name: "to", value: end, number)),
                context.alert, .decision("Save as a new whistle", back: whistle.path),
            ])
        return WebPage(title: "Trim", isSecret: true, script: "trim.js", body: ["<h1>Save a part</h1>", form])
    }

    @Sendable private static func delete(_ context: PageContext) throws -> WebPage {
        let doomed: Deletion = try owned(context)
        let losses: String = [doomed].losses(besides: "its recording")
        let form: HTML = .form(
            to: doomed.whistle.path + "/delete",
            [
                .paragraph(
                    "<strong>\(words: doomed.whistle.displayName)</strong> will be gone for good, with \(losses)."),
                .decision("Delete it", style: "danger", or: "Keep it", back: doomed.whistle.path),
            ])
        return WebPage(title: "Delete", isSecret: true, body: ["<h1>Delete this whistle?</h1>", form])
    }
}

extension [Deletion] {
    /// As in "its recording, 2 guesses and 1 comment".
    func losses(besides recordings: String) -> String {
        let guesses: Int = reduce(0) { $0 + $1.suggestions }
        let comments: Int = reduce(0) { $0 + ($1.comments ?? 0) }
        let parts: [String?] = [
            recordings, guesses > 0 ? counted(guesses, "guess", "guesses") : nil,
            comments > 0 ? counted(comments, "comment") : nil,
        ]
        return Spelling.list(parts.compactMap { $0 }, joinedBy: "and")
    }
}
