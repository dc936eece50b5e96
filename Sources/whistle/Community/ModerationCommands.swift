import WhistleKit

extension Option {
    fileprivate static let reason: Option = Option("reason", value: "TEXT", "Why, for the log.")
    fileprivate static let quote: Option = Option("quote", "If it is private, pass its words to the moderators.")
    fileprivate static let state: Option = Option(
        "state", value: "STATE", "Reports in this state, instead of open ones.", completing: .oneOf(Report.State.all))
    fileprivate static let hideAll: Option = Option("hide-all", "Also hide all that they have posted openly.")
    fileprivate static let standing: Option = Option("standing", "Only what is still hidden, and who is still banned.")
}

extension Command {
    static let report: Command = Command(
        name: "report", summary: "Ask the moderators to look at a whistle, suggestion or message.",
        operands: [Operand("ID"), Operand("REASON")],
        options: [.quote], examples: ["report 7k3m 'An advert, and not a tune'"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let filed: ReportItem.Response = try await library.perform(
            ReportItem(
                library.itemID(session.operand(0)), reason: session.operand(1),
                quote: session.input.has(.quote)))
        try session.console.show(filed, ["Reported \(filed.kind) \(filed.item, .cyan)."])
        if !filed.isQuoted {
            session.console.note(
                "It is private, so the moderators have only your reason. To pass on its words, add --quote.")
        }
    }

    static let moderate: Command = Command(
        name: "moderate", summary: "Work through reports: hide, restore, ban and unban.",
        details:
            "Alone, it lists the open reports, oldest first. `whistle play` plays a reported clip, even when it is hidden.",
        options: [.state],
        examples: ["moderate", "moderate hide 7k3m --reason Spam", "moderate log"]
    ) { session in
        let reports: [Report] = try await session.library().all(ListReports(state: session.input.choice(.state)))
        for report in reports { try session.console.show(report, report.lines(in: session)) }
        if reports.isEmpty { session.console.note("There are no reports.") }
    }

    static let moderateHide: Command = onItem("hide", "Hide a whistle, suggestion or message, and close its reports.") {
        Hide($0, reason: $1)
    }
    static let moderateRestore: Command = onItem("restore", "Bring back what was hidden.") { Unhide($0, reason: $1) }
    static let moderateDismiss: Command = onItem("dismiss", "Close an item's reports, and leave it as it is.") {
        DismissReports(of: $0, reason: $1)
    }

    static let moderateBan: Command = Command(
        name: "moderate ban", summary: "Stop someone from writing, and from reading private channels.",
        operands: [Operand("NAME")],
        options: [.reason, .hideAll, .yes], examples: ["moderate ban spammer --hide-all"]
    ) { session in
        let request = Ban(
            session.operand(0), reason: session.input.text(.reason), hideAll: session.input.has(.hideAll))
        if request.hideAll == true {
            try await session.confirm("Ban \(request.name), and hide all that they have posted openly?")
        }
        try session.show(await session.library().perform(request))
    }

    static let moderateUnban: Command = Command(
        name: "moderate unban", summary: "Lift a ban, and bring back what it hid.", operands: [Operand("NAME")],
        options: [.reason],
        examples: ["moderate unban bo"]
    ) { session in
        try session.show(
            await session.library().perform(Unban(session.operand(0), reason: session.input.text(.reason))))
    }

    static let moderateAbandoned: Command = Command(
        name: "moderate abandoned", summary: "List whistles with guesses whose askers have vanished.",
        options: Option.paging,
        examples: ["moderate abandoned"]
    ) { session in
        let columns: [Table.Column] = [
            .init(title: "ID"), .init(title: "TITLE", leastWidth: 20), .init(title: "GUESSES", alignsRight: true),
            .init(title: "OWNER", leastWidth: 8, dropOrder: 1),
        ]
        try await session.list(ListAbandoned(), in: columns, ifEmpty: "No whistle is waiting for a vanished asker.") {
            ["\($0.id, .cyan)", "\($0.displayName)", "\($0.suggestionCount)", "\($0.owner)"]
        }
    }

    static let moderateAccept: Command = Command(
        name: "moderate accept", summary: "Accept a suggestion for an asker who has vanished.",
        operands: [Operand("SUGGESTION")], options: [.reason],
        examples: ["moderate accept c81h"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let answer: Suggestion = try await library.perform(
            AcceptForAsker(library.suggestionID(session.operand(0)), reason: session.input.text(.reason)))
        try session.console.show(answer, ["\("Solved:", .green) \(answer.whistle, .cyan) is \(answer.song, .bold)."])
    }

    static let moderateLog: Command = Command(
        name: "moderate log", summary: "List what moderators have done, newest first.",
        options: [.standing] + Option.paging,
        examples: ["moderate log", "moderate log --standing"]
    ) { session in
        let columns: [Table.Column] = [
            .init(title: "WHEN", dropOrder: 2), .init(title: "WHAT", leastWidth: 48),
            .init(title: "WHY", leastWidth: 12, dropOrder: 1),
        ]
        try await session.list(
            ListModeration(standing: session.input.has(.standing)), in: columns, ifEmpty: "Nothing yet."
        ) {
            ["\($0.createdAt.localText, .dim)", "\($0.summary)", "\($0.reason ?? "")"]
        }
    }

    static let stats: Command = Command(
        name: "stats", summary: "Show the library's counts, solve rate, storage and open reports.",
        details: "It is for administrators. `whistle users`, `users invitations` and `moderate` give the lists.",
        examples: ["stats"]
    ) { session in
        let statistics: Statistics = try await session.library().perform(GetStatistics())
        let entries: [(String, String)] = statistics.lines.map {
            ($0.label, $0.figure + ($0.detail.isEmpty ? "" : " (\($0.detail))"))
        }
        let largest: [(String, String)] = (statistics.largestAccounts ?? []).enumerated().map { place, account in
            (place == 0 ? "Most room" : "", "\(account.name): \(account.usageText)")
        }
        try session.console.show(statistics, Text.labelled(entries + largest, width: session.console.textWidth))
    }

    private static func onItem<Asked: Request>(
        _ verb: String, _ summary: String, _ request: @escaping @Sendable (String, String?) -> Asked
    ) -> Command
    where Asked.Response == ModerationEntry {
        Command(
            name: "moderate \(verb)", summary: summary, operands: [Operand("ID", .oneOrMore)], options: [.reason],
            examples: ["moderate \(verb) 7k3m"]
        ) { session in
            let library: any WhistleService = try await session.library()
            try await session.forEachOperand {
                try session.show(await library.perform(request(library.itemID($0.text), session.input.text(.reason))))
            }
        }
    }
}

extension Session {
    fileprivate func show(_ entry: ModerationEntry) throws { try console.show(entry, ["\(entry.summary)."]) }
}

extension WhistleService {
    fileprivate func itemID(_ typed: String) async throws -> String {
        try await perform(ResolveItemID(SharedLink(typed)?.id.rawValue ?? typed))
    }
}

extension Report {
    fileprivate func lines(in session: Session) -> [Text] {
        let width: Int = session.console.textWidth
        let entries: [(String, String?)] = [
            ("Says", quotation?.nonEmpty ?? (quotation == nil ? "(It is private.)" : nil)),
            ("Added to by", contributors?.joined(separator: ", ")), ("Taken from", source),
            ("Reported", "by \(reporter ?? "a passer-by"), \(createdAt.localText): \(reason)"),
        ]
        // Not among the entries, since a wrapped command cannot be pasted.
        let sound: [Text] = audio.map { ["    ♪ \(session.suggested("play \($0)"), .dim)"] } ?? []
        return ["\(item, .cyan)  \(kind, .bold)\(author.map { " by " + $0 } ?? "")\(isHidden ? "  hidden" : "", .red)"]
            + Text.labelled(entries, width: width - 4).map {
                "    \($0)"
            } + sound
    }
}
