import WhistleClient

extension Command {
    static let sync: Command = Command(
        name: "sync", summary: "Send the uploads and suggestions that are waiting in the outbox.",
        details: """
            Each goes to the server that it was meant for, exactly once. One that is refused stays in the outbox with \
            the reason. It exits with 1 if anything is left.
            """, examples: ["sync"]
    ) { session in
        let outbox = Outbox()
        let console: Console = session.console
        let (items, isWhole): ([OutboxItem], Bool) = try session.waitingItems()
        var deliveries: [Delivery] = []
        for server in Set(items.map(\.server)).sorted(by: { $0.description < $1.description }) {
            deliveries += try await outbox.sync(to: session.remote(server)) { try session.show($0) }
        }
        let left: Int = deliveries.count { !$0.isSent }
        console.note(
            items.isEmpty
                ? "The outbox is empty."
                : "Sent \(deliveries.count - left). \(left > 0 ? "\(left) left in the outbox." : "The outbox is empty.")"
        )
        if left > 0 || !isWhole { throw AlreadyReported() }
    }

    static let outbox: Command = Command(
        name: "outbox", summary: "List what is waiting to be sent, and why.",
        examples: ["outbox", "outbox remove 3fa9"]
    ) { session in
        let (items, isWhole): ([OutboxItem], Bool) = try session.waitingItems()
        for item in items { try session.show(waiting: item) }
        if items.isEmpty { session.console.note("The outbox is empty.") }
        if !isWhole { throw AlreadyReported() }
    }

    static let outboxRemove: Command = Command(
        name: "outbox remove", summary: "Give up an item in the outbox, with its copy of the recording.",
        operands: [Operand("ITEM", .oneOrMore)], examples: ["outbox remove 3fa9"]
    ) { session in
        try await session.forEachOperand { operand in
            let found: [OutboxItem] = try Outbox().items().filter { $0.id.hasPrefix(operand.text.lowercased()) }
            guard found.count == 1, !operand.text.isEmpty else {
                throw Problem(
                    found.isEmpty ? .notFound : .ambiguous,
                    "\(found.isEmpty ? "No" : "More than one") item in the outbox starts with '\(operand.text)'.",
                    advice: "\(command: "whistle outbox") lists them.")
            }
            try Outbox().remove(found[0])
            try session.console.show(
                ["item": found[0].id], ["Removed \(found[0].name, .bold) from the outbox, unsent."])
        }
    }
}

extension Session {
    /// Says that something was not sent, and is safe.
    func showQueued(_ item: OutboxItem) throws {
        try console.show(
            item.record(isSent: false),
            [
                "\(item.reason?.message ?? "")",
                "\(item.name, .bold) is kept in the outbox. Send it later with `whistle sync`.",
            ])
    }

    fileprivate func waitingItems() throws -> (items: [OutboxItem], isWhole: Bool) {
        var isWhole: Bool = true
        let items: [OutboxItem] = try Outbox().items { problem in
            console.report(problem)
            isWhole = false
        }
        return (items, isWhole)
    }

    fileprivate func show(_ delivery: Delivery) throws {
        guard delivery.isSent else { return try show(waiting: delivery.item) }
        let id: String? = delivery.upload?.whistle.id.rawValue ?? delivery.suggestion?.id.rawValue
        let link: String = delivery.upload.map { "  " + SharedLink($0.whistle.id, on: delivery.item.server).text } ?? ""
        try console.show(
            JSONWithExtraKeys(
                delivery.item.record(isSent: true),
                ["id": id, "whistle": delivery.upload?.whistle, "suggestion": delivery.suggestion]),
            ["\("sent", .green)  \(id ?? "earlier", .cyan)  \(delivery.item.name, .bold)\(link)"])
        for warning in delivery.upload?.warnings ?? [] { console.warn("\(delivery.item.name): \(warning)") }
    }

    fileprivate func show(waiting item: OutboxItem) throws {
        let state: Text = item.isRefused ? "\("refused", .red)" : "\("waiting", .yellow)"
        let notes: [String?] = [item.reason?.description, Outbox().recording(of: item).map { "Its copy is at \($0)" }]
        try console.show(
            item.record(isSent: false),
            ["\(state)  \(item.id.prefix(8), .cyan)  \(item.name, .bold), for \(item.server)"]
                + notes.compactMap { $0 }.map { "         \($0, .dim)" })
    }
}

extension OutboxItem {
    fileprivate func record(isSent: Bool) -> JSONWithExtraKeys {
        let unsent: String = isRefused ? "refused" : "queued"
        return JSONWithExtraKeys(
            nil,
            [
                "item": id, "outcome": isSent ? "sent" : unsent,
                "kind": isUpload ? "upload" : "suggestion", "name": name, "library": server, "createdAt": createdAt,
                "reason": isSent ? nil : reason, "path": isSent ? nil : Outbox().recording(of: self)?.description,
            ])
    }
}
