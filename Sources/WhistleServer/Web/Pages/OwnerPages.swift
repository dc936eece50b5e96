import WhistleKit

/// Editing and deleting one's own whistle.
enum OwnerPages {
    static let endpoints: [Endpoint] = [
        .page("/w/{id}/edit", edit),
        .action("/w/{id}/edit", retry: edit) { screen in
            let revision: Int? = screen.typed["revision"].flatMap { Int($0) }
            return try screen.ask(
                EditWhistle(screen.visit.whistleID(), changes: screen.typedDetails, ifRevision: revision)
            ).path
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
        // With autocomplete on, Back would put old choices beside the new revision, and could publish it again unasked.
        return WebPage(
            title: "Edit", isSecret: true,
            body: try """
            <h1>Edit your whistle</h1>
            <form class="panel" method="post" action="\(whistle.path)/edit" autocomplete="off">
            <input type="hidden" name="revision" value="\(whistle.revision)">
            \(screen.field("Title <small>optional</small>", name: "title", value: whistle.title, "maxlength=\"\(screen.limits.titleLength)\""))
            \(screen.detailFields(of: whistle))\(screen.alert)
            <div class="row"><button class="primary">Save</button><a class="button" href="\(whistle.path)">Cancel</a></div>
            </form>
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
