import WhistleKit

extension Option {
    static let yes: Option = Option("yes", letter: "y", "Go ahead without asking.")
}

extension Console {
    /// Nil when there is nobody to ask.
    var keyboard: Keyboard? { get throws { printsJSON ? nil : try Keyboard.terminal() } }

    /// Throws unless someone at a terminal says yes.
    func confirmDeleting(_ things: String, showing lines: [Text] = []) async throws {
        guard let keyboard: Keyboard = try keyboard else {
            throw Problem(
                .invalidInput, "This would delete \(things).", hint: "Nothing was deleted. Add --yes to go ahead.")
        }
        for line in lines { explain(line) }
        if try await keyboard.agrees(to: "Delete \(things)? This cannot be undone.", on: self) { return }
        note("Nothing was deleted.")
        throw AlreadyReported()
    }
}

extension Keyboard {
    func agrees(to question: String, on console: Console) async throws -> Bool {
        try await ["y", "yes"].contains(ask("\(question) [y/N]", on: console)?.lowercased())
    }
}

extension Session {
    /// Whether a person is typing this command, and has not said yes already. A script is never asked.
    var mustAsk: Bool {
        get throws {
            guard !input.has(.yes), try console.keyboard != nil else { return false }
            return try Keyboard.standardInput().isTerminal || input.operands.contains { $0.text == "-" }
        }
    }

    /// Throws if someone is asked, and does not say yes.
    func confirm(_ question: String) async throws {
        guard try mustAsk, try await console.keyboard?.agrees(to: question, on: console) == false else { return }
        console.note("Nothing was changed.")
        throw AlreadyReported()
    }
}
