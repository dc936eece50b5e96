import WhistleClient

/// The saved tokens, each under the server that issued it, in a file that only its owner can read.
struct Logins: Codable {
    struct Saved: Codable {
        var name: String
        let token: String
        /// The address in its links, when that is not the one that was logged in to.
        var publicURL: ServerURL?
    }

    static var path: LocalPath { UserFolders.settings / "logins.json" }

    /// The server that commands use.
    var current: ServerURL?
    private var servers: [String: Saved] = [:]
    /// Secrets of sign-ups and logins whose replies have not come, by server.
    var attempts: [String: String]?

    init() throws {
        guard let bytes: [UInt8] = try File.ifPresent(Logins.path)?.contents(limit: 1_000_000) else { return }
        guard let saved: Logins = try? JSON.decode(from: bytes) else {
            throw Problem(
                .damaged, "The saved logins in '\(Logins.path)' cannot be read.",
                hint: "Correct the file, or move it away and log in again.")
        }
        self = saved
    }

    subscript(server: ServerURL) -> Saved? {
        get { servers[server.description] }
        set { servers[server.description] = newValue }
    }

    /// The address under which there is a login for the server that a link names.
    func address(for linked: ServerURL) throws -> ServerURL {
        try self[linked] != nil
            ? linked : servers.first { $0.value.publicURL == linked }.map { try ServerURL($0.key) } ?? linked
    }

    static func forget(_ server: ServerURL) throws {
        try change { logins in
            logins[server] = nil
            if logins.current == server { logins.current = nil }
        }
    }

    static func change(_ change: (inout Logins) -> Void) throws {
        try path.parent.createFolder()
        try File(path.parent).whileLocked {
            var logins = try Logins()
            change(&logins)
            try OutputFile(path, overwriting: true).write(mode: 0o600) { try $0.write(Array(JSON.text(logins).utf8)) }
        }
    }
}
