import Glibc
import WhistleKit

/// Results go to standard output. Progress, warnings and errors go to standard error, and under `--json` only errors do.
final class Console: Sendable {
    let printsJSON: Bool
    /// Leaves out progress and notes.
    let isQuiet: Bool
    private let output: Stream = Stream(descriptor: 1, name: "standard output")
    private let errors: Stream = Stream(descriptor: 2, name: "standard error")
    private let showsStatus: Locked<Bool> = Locked(false)

    init(printsJSON: Bool, isQuiet: Bool) {
        self.printsJSON = printsJSON
        self.isQuiet = isQuiet
    }

    /// Nil when results are not going to a terminal.
    var terminalWidth: Int? { output.width }

    /// A comfortable width for prose.
    var textWidth: Int { min(terminalWidth ?? 80, 100) }

    /// Whether whoever was reading the results has stopped, as `head` does.
    var isOutputClosed: Bool { output.isClosed.withLock { $0 } }

    func print(_ lines: [Text]) throws { try write(lines.map { $0.rendered(inColour: output.hasColour) }) }

    func print(_ line: Text) throws { try print([line]) }

    func print(tabSeparated rows: [[Text]]) throws {
        try write(rows.map { $0.map { $0.rendered(inColour: false) }.joined(separator: "\t") })
    }

    func print(json records: [some Encodable]) throws { try write(records.map { try Console.jsonLine($0) }) }

    /// Prints the record under `--json`, and otherwise the lines.
    func show(_ record: some Encodable, _ lines: @autoclosure () -> [Text]) throws {
        try printsJSON ? print(json: [record]) : print(lines())
    }

    func print(bytesOf file: File) throws { try file.forEachBlock(output.write) }

    func note(_ line: Text) {
        if !isQuiet { explain(line) }
    }

    /// For what belongs to a question, a warning or an error.
    func explain(_ line: Text) {
        if !printsJSON { tell(line) }
    }

    func warn(_ message: String) { explain("\("warning:", .yellow) \(message)") }

    func report(_ problem: Problem) {
        if printsJSON, let line: String = try? Console.jsonLine(["error": problem]) { return tell(raw: line + "\n") }
        tell("\("error:", .red) \(problem.message)")
        tell("       \(problem.hint)")
    }

    /// Whole lines of a server's log. Under `--json` they are results, since standard error is for errors alone.
    @Sendable func log(_ lines: String) {
        guard printsJSON else { return tell(raw: lines) }
        // A log that cannot be written must not stop the server, and there is nowhere left to say so.
        try? print(json: lines.split(separator: "\n").map { ["log": String($0)] })
    }

    /// Leaves the cursor after the question.
    func prompt(_ question: Text) { tell(raw: question.rendered(inColour: errors.hasColour) + " ") }

    /// Shows a line that the next one replaces, on a terminal only. Nil removes it.
    func status(_ line: Text?, evenIfQuiet: Bool = false) {
        clearStatus()
        guard let line, !printsJSON, !isQuiet || evenIfQuiet, let width: Int = errors.width else { return }
        tell(raw: line.cut(to: width - 1).rendered(inColour: errors.hasColour))
        showsStatus.withLock { $0 = true }
    }

    private func write(_ lines: [String]) throws {
        if lines.isEmpty { return }
        clearStatus()
        try Array((lines.joined(separator: "\n") + "\n").utf8).withUnsafeBytes(output.write)
    }

    private func tell(_ line: Text) { tell(raw: line.rendered(inColour: errors.hasColour) + "\n") }

    private func tell(raw text: String) {
        clearStatus()
        // If standard error fails there is nowhere left to say so.
        try? Array(text.utf8).withUnsafeBytes(errors.write)
    }

    private func clearStatus() {
        let wasShown: Bool = showsStatus.withLock { shown in
            defer { shown = false }
            return shown
        }
        if wasShown { tell(raw: "\r\u{1B}[K") }
    }

    /// JSON escapes only the C0 controls, and a terminal obeys more than those.
    private static func jsonLine(_ record: some Encodable) throws -> String {
        let text: String = try JSON.text(record)
        guard text.unicodeScalars.contains(where: \.steersTerminal) else { return text }
        return text.unicodeScalars.map {
            $0.steersTerminal ? "\\u" + [UInt8($0.value >> 8), UInt8($0.value & 0xFF)].hex : String($0)
        }.joined()
    }
}

private final class Stream: Sendable {
    let isClosed: Locked<Bool> = Locked(false)
    let hasColour: Bool
    private let descriptor: Int32
    private let name: String
    private let isTerminal: Bool

    init(descriptor: Int32, name: String) {
        self.descriptor = descriptor
        self.name = name
        isTerminal = isatty(descriptor) == 1
        hasColour = isTerminal && environmentVariable("NO_COLOR") == nil && environmentVariable("TERM") != "dumb"
    }

    var width: Int? {
        guard isTerminal else { return nil }
        var size: winsize = winsize()
        return ioctl(descriptor, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : 80
    }

    func write(_ bytes: UnsafeRawBufferPointer) throws {
        try isClosed.withLock { isClosed in
            if !isClosed { isClosed = try !File.write(bytes, to: descriptor, name: name, allowing: [EPIPE]) }
        }
    }
}
