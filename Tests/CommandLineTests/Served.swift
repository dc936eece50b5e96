import Glibc
import TestSupport
import Testing
import WhistleKit

/// `whistle serve`, running in a sandbox.
final class Served: @unchecked Sendable {
    let url: String
    let announcement: String
    let process: ChildProcess
    /// So that no other test's server answers there once this one has stopped.
    let heldPort: HeldPort
    private let host: Sandbox
    private let log: File

    var port: String { String(heldPort.number) }

    /// `prelude` is shell to run first.
    init(_ host: Sandbox, port: HeldPort? = nil, prelude: String = "", options: String = "") async throws {
        let output = try File.inMemory(name: "output")
        self.host = host
        heldPort = try port ?? HeldPort()
        log = try File.inMemory(name: "log")
        let script = "\(prelude)\nexec \"$0\" serve --as ada --listen 127.0.0.1:\(heldPort.number) \(options)"
        process = try host.start(["/bin/bash", "-c", script, "\(Sandbox.program)"], files: [1: output, 2: log])
        let hasStarted = try await eventually { try output.text.hasSuffix("\n") }
        let complaint = try log.text
        try #require(hasStarted, "\(complaint)")
        announcement = try output.text
        url = String(announcement.lines[0].split(separator: " ").last ?? "")
    }

    var logged: String { get throws { try log.text } }

    /// Someone on a machine of their own, with a token from the host.
    func member(_ name: String) async throws -> Sandbox {
        var sandbox = try Sandbox()
        sandbox.variables["WHISTLE_TOKEN"] = try await host.records(Login.self, ["users", "add", name])[0].token
        sandbox.variables["WHISTLE_LIBRARY"] = url
        return sandbox
    }

    /// Returns whether it exited with success.
    @discardableResult
    func stop(_ signal: Int32 = SIGTERM) async throws -> Bool {
        process.send(signal)
        return try await offload { _ in self.process.wait() }
    }
}

extension File {
    /// Leaves the position alone, since a running program may share it.
    var text: String { get throws { String(decoding: try bytes(at: 0, count: status().size), as: UTF8.self) } }
}
