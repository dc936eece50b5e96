import WhistleClient

/// Which library a command uses.
enum Place: Equatable, CustomStringConvertible {
    /// Nil for the default one.
    case folder(LocalPath?)
    case server(ServerURL)

    init(_ named: LocalPath) throws {
        guard !named.bytes.isEmpty else {
            throw Problem(.invalidInput, "The library's name is empty.", hint: "Name a folder, or a server's address.")
        }
        if ServerURL.hostAndPort(named.description)?.port != nil, try !named.exists() {
            throw Problem(
                .invalidInput, "'\(named)' looks like a server, but has no scheme.",
                hint: "Write it as http://\(named), or for a folder, as ./\(named).")
        }
        self = named.description.includes("://") ? .server(try ServerURL(named.description)) : .folder(named)
    }

    var server: ServerURL? { if case .server(let url) = self { url } else { nil } }

    var description: String {
        switch self {
        case .folder(let path): ((try? path?.absolute()) ?? path ?? Library.defaultFolder).description
        case .server(let url): url.description
        }
    }
}

/// A whistle's address on the web, which will do wherever its ID does.
struct SharedLink {
    let server: ServerURL
    let id: Whistle.ID

    init(_ id: Whistle.ID, on server: ServerURL) {
        self.id = id
        self.server = server
    }

    init?(_ text: String) {
        guard let (server, rest) = try? ServerURL.split(text, atLastOf: ["/w/"]), rest.hasPrefix("/w/"),
            let id = Whistle.ID(rawValue: String(rest.dropFirst(3).prefix { $0 != "?" && $0 != "/" }))
        else { return nil }
        self.init(id, on: server)
    }

    var text: String { "\(server)/w/\(id)" }
}

extension Session {
    /// The first that is set of: the option, a link as the first operand, the variable, the latest login, the
    /// setting and the default. A host's commands pass over the login, so logging in to one's own server spoils none.
    func place(forHost: Bool = false) throws -> Place {
        if let named: LocalPath = input.path(.library) { return try Place(named) }
        if !forHost, let link: SharedLink = input.operands.first.flatMap({ SharedLink($0.text) }) {
            return .server(try Logins().address(for: link.server))
        }
        return try usualPlace(forHost: forHost)
    }

    /// What messages call the place. With a database elsewhere, the folder holds nothing worth naming.
    func placeName(forHost: Bool = false) throws -> String {
        let place: Place = try place(forHost: forHost)
        return try place.server == nil && stores().database != nil ? "at WHISTLE_DATABASE" : place.description
    }

    /// A command for the user to paste, which goes to the same library as the same person.
    func suggested(_ command: String, keeping others: [Option] = []) -> String {
        let options: [String] = (others + [.library, .actAs]).flatMap { option in
            input.texts(option).map { "--\(option.name)=\($0.quotedForShell)" }
        }
        return (["whistle", command] + options).joined(separator: " ")
    }

    /// Where commands go when nothing on their line says otherwise.
    func usualPlace(forHost: Bool = false) throws -> Place {
        if let named: String = environmentVariable("WHISTLE_LIBRARY") { return try Place(Settings.path(named)) }
        if !forHost, let current: ServerURL = try Logins().current { return .server(current) }
        return try settings().library.map { try Place(Settings.path($0)) } ?? .folder(nil)
    }

    /// The link to give people; nil for a folder whose host has not set its public address.
    func link(to id: Whistle.ID, in service: any WhistleService) async throws -> String? {
        try await publicURL(of: service).map { SharedLink(id, on: $0).text }
    }

    func publicURL(of service: any WhistleService) async throws -> ServerURL? {
        guard let remote: RemoteLibrary = service as? RemoteLibrary else {
            return try settings().server.hosting.url
        }
        return try await description(of: remote)?.url.map(ServerURL.init) ?? remote.url
    }
}
