import WhistleKit

extension Command {
    static let takes: Command = Command(
        name: "takes", summary: "Group your whistles that are takes of one idea.",
        details: """
            It compares them all again when one has come or gone. It can be stopped and carried on. \
            With an ID, it shows only that whistle's group.
            """,
        operands: [Operand("ID", .optional)], examples: ["takes", "takes 7k3m | whistle edit - --field song=Lantern"]
    ) { session in
        let library: any WhistleService = try await session.library()
        let console: Console = session.console
        let wanted: Whistle.ID? =
            if let typed: String = session.input.operands.first?.text { try await library.whistleID(typed) } else {
                nil
            }
        var takes: ListTakes.Response = try await library.perform(ListTakes())
        while takes.waiting > 0 {
            console.status("\(counted(takes.waiting, "whistle")) still to compare…")
            takes = try await library.perform(ListTakes())
        }
        console.status(nil)
        let groups: [ListTakes.Group] = takes.groups.filter { wanted.map($0.takes.contains) ?? true }
        if groups.isEmpty {
            return console.note("No two of your whistles sound like takes of \(wanted == nil ? "one" : "that") idea.")
        }
        var whistles: [Whistle.ID: Whistle] = [:]
        for ids in try await groups.flatMap(\.takes).split(
            intoRunsOf: min(100, library.perform(DescribeLibrary()).limits.pageSize))
        {
            for whistle in try await library.performTogether(ids.map(GetWhistle.init)) {
                whistles[whistle.id] = whistle
            }
        }
        for (index, group) in groups.enumerated() {
            let members: [Whistle] = group.takes.compactMap { whistles[$0] }
            if console.printsJSON {
                try console.print(json: members.map { JSONWithExtraKeys($0, ["group": index + 1]) })
                continue
            }
            let rows: [[Text]] = members.map { whistle in
                [
                    "\(whistle.id, .cyan)", "\((whistle.recordedAt ?? whistle.createdAt).localText.prefix(10), .dim)",
                    "\(whistle.audio.map { TimeSpan.clock($0.seconds) } ?? "", .dim)",
                    "\(whistle.title ?? whistle.origin?.path ?? whistle.displayName)",
                ]
            }
            try console.print(tabSeparated: (index > 0 ? [[]] : []) + rows)
        }
        console.note(
            "\(counted(groups.reduce(0) { $0 + $1.takes.count }, "take")) of \(counted(groups.count, "idea")).")
    }
}
