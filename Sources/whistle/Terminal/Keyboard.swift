import Glibc
import WhistleKit

/// Where answers to questions come from.
struct Keyboard: Sendable {
    let file: File

    static func standardInput() throws -> Keyboard { Keyboard(file: try File.standardInput()) }

    /// The person's terminal, even when standard input is a pipe; nil when nobody is watching.
    static func terminal() throws -> Keyboard? {
        if isatty(0) == 1 { return try standardInput() }
        // A process with no controlling terminal cannot open this, which is the answer.
        return isatty(2) == 1 ? (try? File("/dev/tty")).map(Keyboard.init) : nil
    }

    var isTerminal: Bool { isatty(file.descriptor) == 1 }

    /// The reply, trimmed; nil at the end of input.
    func ask(_ question: Text, on console: Console) async throws -> String? {
        if isTerminal { console.prompt(question) }
        var reply: String?
        // Only Enter moves the cursor off the question's line.
        defer { if reply == nil, isTerminal { console.explain("") } }
        reply = try await offload(readLine)
        return reply
    }

    /// The reply exactly as it was typed, with a terminal's echo off.
    func askUnseen(_ question: Text, on console: Console) async throws -> String? {
        var usual: termios = termios()
        let hides: Bool = tcgetattr(file.descriptor, &usual) == 0
        if hides {
            var quiet: termios = usual
            quiet.c_lflag &= ~tcflag_t(ECHO)
            try systemCall("hide what is typed") { tcsetattr(file.descriptor, TCSAFLUSH, &quiet) }
            console.prompt(question)
        }
        defer {
            if hides { tcsetattr(file.descriptor, TCSANOW, &usual) }
            if hides { console.explain("") }
        }
        return try await offload(readRawLine).map { String(typedSecret: $0) }?.lines.first.map(String.init)
    }

    func readLine(_ cancellation: Cancellation) throws -> String? {
        try readRawLine(cancellation).map { String(decoding: $0, as: UTF8.self).trimmed }
    }

    /// Reads a byte at a time, so that nothing meant for a later question is taken early.
    private func readRawLine(_ cancellation: Cancellation) throws -> [UInt8]? {
        var line: [UInt8] = []
        var byte: UInt8 = 0
        while byte != UInt8(ascii: "\n") {
            while try !file.waitUntilReadable(seconds: 0.1) { try cancellation.check() }
            if try withUnsafeMutableBytes(of: &byte, file.read) == 0 { break }
            line.append(byte)
        }
        return line.isEmpty ? nil : line
    }
}
