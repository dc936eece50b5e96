import Glibc
import WhistleKit

extension Option {
    fileprivate static let since: Option = Option(
        "after", value: "TOKEN", "Start after this change. 0 is the beginning.")
    fileprivate static let notices: Option = Option("inbox", "Only new notices.")
    fileprivate static let room: Option = Option("channel", value: "NAME", "Only this channel, and what is in it.")
    fileprivate static let noWait: Option = Option("no-wait", "Stop on catching up.")
    fileprivate static let exec: Option = Option("exec", value: "COMMAND", "Run this shell command for each change.")
}

extension Command {
    static let watch: Command = Command(
        name: "watch", summary: "Print changes and notices as they happen.",
        details: """
            With an ID it watches that whistle alone. If the connection drops, it carries on where it was.
            The command of --exec gets the change as JSON on standard input, and in the variables WHISTLE_MESSAGE, \
            WHISTLE_KIND, WHISTLE_ACTION, WHISTLE_ID and WHISTLE_CHANGE. Nobody's text becomes part of the command.
            """, operands: [Operand("ID", .optional)], options: [.since, .notices, .room, .noWait, .exec],
        examples: [
            "watch", "watch --after 0 --no-wait --json", "watch --inbox --exec 'notify-send -- \"$WHISTLE_MESSAGE\"'",
        ]
    ) { session in
        let input: Input = session.input
        let console: Console = session.console
        guard !input.has(.notices) || input.operands.isEmpty else {
            throw Problem(.usage, "--inbox cannot be used with a whistle.", hint: "Leave one out.")
        }
        let service: any WhistleService = try await session.library(
            ifMissing: input.has(.noWait) ? .failUnlessDefault : .create)
        var request = ListChanges(
            after: input.text(.since) ?? (input.has(.noWait) ? nil : ListChanges.now),
            whistle: try await session.ids(service.whistleID).first, channel: input.text(.room),
            kind: input.has(.notices) ? .notice : nil)
        // Watching what can never change would look the same as waiting.
        _ = try await session.unlessAway {
            if let id: Whistle.ID = request.whistle, !input.has(.since) { try await service.perform(GetWhistle(id)) }
            if input.has(.notices) { try await service.perform(ListNotices(limit: 1)) }
        }
        let report: @Sendable (Change) throws -> Void = { change in
            guard !input.has(.notices) || change.action == .created else { return }
            try console.show(
                change,
                ["\(change.token, .dim)  \(change.action)  \(change.kind)  \(change.id, .cyan)  \(change.summary)"])
            if let command: String = input.text(.exec), try !change.pass(to: command, quietly: console.printsJSON) {
                console.warn("The command failed for change \(change.token).")
            }
        }
        guard input.has(.noWait) else { return try await session.watchUntilReaderLeaves(service, request, report) }
        var page: ListChanges.Response
        repeat {
            page = try await service.perform(request)
            try await offload { [page] _ in
                for change in page.items where !console.isOutputClosed { try report(change) }
            }
            request.after = page.next
        } while page.more && !console.isOutputClosed
    }
}

extension Session {
    func watchUntilReaderLeaves(
        _ service: any WhistleService, _ request: ListChanges, _ report: @escaping @Sendable (Change) throws -> Void
    ) async throws {
        do {
            try await service.watch(request) { [console] change in
                try report(change)
                if console.isOutputClosed { throw ReaderLeft() }
            }
        } catch is ReaderLeft { return }
    }
}

private struct ReaderLeft: Error {}

extension Change {
    fileprivate var summary: String {
        if let whistle {
            return
                "\(whistle.displayName), from \(whistle.owner)\(whistle.answer.map { ", solved: " + $0.title } ?? "")"
        }
        if let suggestion { return "\(suggestion.song), \(suggestion.state) on \(suggestion.whistle)" }
        if let message {
            return "\(message.author)\(message.channel.map { " in " + $0 } ?? ""): \(message.text ?? "a whistle")"
        }
        return notice?.message ?? channel?.name ?? ""
    }

    /// Returns whether the command succeeded. Under `--json` its output goes to standard error, to keep ours JSON.
    fileprivate func pass(to command: String, quietly: Bool) throws -> Bool {
        let input: File = try File.inMemory(name: "a change")
        try input.write(Array((JSON.text(self) + "\n").utf8))
        try input.rewind()
        let message: Text = "\(summary)"
        let variables: [String: String] = [
            "WHISTLE_MESSAGE": message.rendered(inColour: false), "WHISTLE_KIND": kind.rawValue,
            "WHISTLE_ACTION": action.rawValue, "WHISTLE_ID": (notice?.whistle ?? parent)?.rawValue ?? id,
            "WHISTLE_CHANGE": token,
        ]
        let errors: File = try File.standardStream(2, name: "standard error")
        return try ChildProcess(
            "/bin/sh", ["-c", command],
            files: [0: input, 1: quietly ? errors : File.standardStream(1, name: "standard output"), 2: errors],
            environment: wholeEnvironment().merging(variables) { _, own in own }
        ).wait()
    }
}
