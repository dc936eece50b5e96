import WhistleClient
import WhistleCluster
import WhistleServer

/// A library of a test's own, served on loopback. Ada made it; bo and cy are members.
package final class Hosted: Sendable {
    package let scratch: Scratch
    /// The folder, as ada.
    package let library: Library
    package let url: ServerURL
    package let port: Int
    package let server: Server
    package let tokens: [String: String]
    private let lines: Locked<String>

    package init(
        limits: Limits = Limits(), without unusedStore: String = "", decoder: any RecordingDecoder = InProcessDecoder(),
        _ adjust: (inout ServerOptions) -> Void = { _ in }
    ) async throws {
        scratch = try Scratch()
        var options = Library.Options()
        options.cache = DownloadCache(folder: scratch["cache"])
        options.limits = limits
        options.stores = try await Stores(variables: TestCluster.newStores().filter { $0.key != unusedStore })
        library = try await Library.open(scratch["library"], as: "ada", options: options)
        var tokens = ["ada": try await library.perform(IssueToken(for: "ada")).token]
        for name in ["bo", "cy"] { tokens[name] = try await library.perform(AddUser(name)).token }
        self.tokens = tokens

        var serving = ServerOptions()
        serving.maximumBytes = limits.maximumBytes
        serving.maximumSeconds = limits.maximumSeconds
        serving.writesPerMinute = 0
        serving.loginsPerHour = 0
        serving.patienceSeconds = hangSeconds
        serving.hosting.pushHosts = [AddDevice.deadService]
        adjust(&serving)
        let socket = try ListeningSocket(host: "127.0.0.1", port: 0)
        let lines = Locked("")
        port = socket.port
        url = try ServerURL("http://127.0.0.1:\(socket.port)")
        self.lines = lines
        server = try Server(library, on: socket, options: serving, decoder: decoder) { more in
            lines.withLock { $0 += more }
        }
    }

    /// One whose site has a policy from the start.
    package static func withPolicy(_ adjust: (inout ChangeSitePolicy) -> Void) async throws -> Hosted {
        let hosted = try await Hosted()
        var policy = ChangeSitePolicy()
        adjust(&policy)
        try await hosted.library.perform(policy)
        return hosted
    }

    deinit { server.stop(within: 2) }

    package var log: String { lines.withLock { $0 } }

    /// A name that has no token is a passer-by.
    package func client(
        _ name: String, via url: ServerURL? = nil, _ adjust: (inout RemoteLibrary.Options) -> Void = { _ in }
    )
        throws -> RemoteLibrary
    {
        var options = RemoteLibrary.Options()
        options.cache = DownloadCache(folder: scratch["\(name)-cache"])
        adjust(&options)
        return try RemoteLibrary(url ?? self.url, token: tokens[name], options: options)
    }

    package func client(token: String?) throws -> RemoteLibrary {
        var options = RemoteLibrary.Options()
        options.cache = DownloadCache(folder: scratch["other-cache"])
        return try RemoteLibrary(url, token: token, options: options)
    }

    /// One request, with nothing added and nothing retried. A target that has no first slash is under the API.
    package func call(
        _ method: String, _ target: String, as name: String = "", headers: [String: String] = [:], body: [UInt8]? = nil
    ) async throws -> HTTPReply {
        try await offload { _ in try self.callBlocking(method, target, as: name, headers: headers, body: body) }
    }

    /// The same, for use inside `offload`.
    package func callBlocking(
        _ method: String, _ target: String, as name: String = "", headers: [String: String] = [:], body: [UInt8]? = nil
    ) throws -> HTTPReply {
        var call = HTTPCall(method, target.hasPrefix("/") ? target : "/api/v1/" + target)
        call.patienceSeconds = hangSeconds
        call.headers = headers
        call.body = body.map { [.bytes($0)] }
        call.headers["Authorization"] = tokens[name].map { "Bearer \($0)" } ?? headers["Authorization"]
        return try HTTPClient(url).send(call)
    }

    package func clip(_ number: Int = 0, seconds: Double = 0.6) throws -> LocalPath {
        try scratch.write("clip\(number).wav", Clip.numbered(number, seconds: seconds).wav)
    }

    /// Posts through the folder.
    @discardableResult
    package func post(
        _ number: Int = 0, _ details: WhistleChanges = .init(), by name: String = "ada", seconds: Double = 0.6
    )
        async throws -> Whistle
    {
        try await library.acting(as: name).upload(Upload(clip(number, seconds: seconds), details: details)).whistle
    }
}

extension HTTPReply {
    package var json: JSONValue { (try? JSON.decode(from: text)) ?? .null }
}

/// A limit for one wait, which a busy machine does not reach.
package let hangSeconds = 150.0

/// Waits until something that another thread or process does has happened. The limit only turns a hang into a failure.
package func eventually(_ holds: () async throws -> Bool) async throws -> Bool {
    var waited = 0.0
    while waited < 60 {
        let began = uptime()
        if try await holds() { return true }
        try await Task.sleep(for: .milliseconds(20))
        // A round counts as a second at most, since other tests can hold this task up.
        waited += min(1, uptime() - began)
    }
    return false
}
