import Glibc
import TestSupport
import WhistleKit

/// The program on a pseudo-terminal.
final class Terminal: @unchecked Sendable {
    private let screen: File
    private let process: ChildProcess
    private var shown: [UInt8] = []
    private var seen = 0

    convenience init(_ sandbox: Sandbox, columns: UInt16 = 80, _ arguments: String...) throws {
        try self.init(sandbox, columns: columns, arguments)
    }

    init(_ sandbox: Sandbox, columns: UInt16 = 80, _ arguments: [String]) throws {
        let screen = try File("/dev/ptmx", flags: O_RDWR | O_NOCTTY)
        var locked: Int32 = 0
        var size: winsize = winsize(ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0)
        // TIOCSPTLCK and TIOCGPTPEER, which unlike openpty let the descriptors close on exec.
        _ = ioctl(screen.descriptor, 0x4004_5431, &locked)
        _ = ioctl(screen.descriptor, UInt(TIOCSWINSZ), &size)
        let peer = try systemCall("open a terminal") { ioctl(screen.descriptor, 0x5441, O_RDWR | O_NOCTTY | O_CLOEXEC) }
        let side = File(owning: peer, name: "terminal")
        self.screen = screen
        process = try sandbox.start(
            ["/usr/bin/setsid", "-c", "\(Sandbox.program)"] + arguments, files: [0: side, 1: side, 2: side])
    }

    /// Waits for the text to appear, then types.
    func on(_ text: String, type keys: String) async throws { try await on(text, send: Array(keys.utf8)) }

    func on(_ text: String, send keys: [UInt8]) async throws {
        try await offload { [self] _ in
            while !text.isEmpty, Array(shown[seen...]).offset(of: text) == nil {
                guard try readMore() else {
                    throw Problem(
                        .system, "'\(text)' never appeared in: \(String(decoding: shown, as: UTF8.self))", hint: "")
                }
            }
            seen = shown.count
            try screen.write(keys)
        }
    }

    /// Everything that was shown, once the program has ended.
    func finish() async throws -> (succeeded: Bool, text: String) {
        try await offload { [self] _ in
            while try readMore() {}
            return (process.wait(), String(decoding: shown, as: UTF8.self))
        }
    }

    private func readMore() throws -> Bool {
        guard try screen.waitUntilReadable(seconds: 120) else {
            throw Problem(.system, "The program is stuck.", hint: "")
        }
        var block = [UInt8](repeating: 0, count: 4096)
        let count = try systemCall("read the terminal", allowing: [EIO]) { read(screen.descriptor, &block, 4096) } ?? 0
        shown += block.prefix(count)
        return count > 0
    }
}
