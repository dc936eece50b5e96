import WhistleHTTP
import WhistleKit

/// One request to the site: who sent it, and what it is for. One thread at a time works on it.
final class RequestContext: HTTPResponder, @unchecked Sendable {
    let request: HTTPRequest
    let server: ServerState
    /// The client's, from behind any proxy that is trusted.
    let address: IPAddress
    /// As the sender sees it.
    private(set) var library: Library
    private var token: String?
    private(set) var account: (number: Int, name: String, role: Role)?
    private(set) var policy: SitePolicy
    private(set) var parameters: [String: String] = [:]
    private var endpoint: Endpoint?
    /// A Set-Cookie header to send.
    private var nextCookie: String?
    private let start: Double = uptime()

    init(_ request: HTTPRequest, to server: ServerState) {
        var request: HTTPRequest = request
        // A proxy may or may not have taken the site's own path off.
        let base: [String] = server.options.basePath.split(separator: "/").map(String.init)
        if request.path.starts(with: base) { request.path.removeFirst(base.count) }
        self.request = request
        self.server = server
        library = server.library
        policy = server.lastPolicy.withLock { $0 }
        // Each proxy appends the address that it saw. What is to the left of the first stranger is hearsay.
        var client: IPAddress = request.peer
        var hops: [Substring] = request.headers["x-forwarded-for"]?.split(separator: ",") ?? []
        while server.options.isProxy(client), let hop: IPAddress = hops.popLast().flatMap({ IPAddress($0.trimmed) }) {
            client = hop
        }
        address = client
    }

    /// Whether it comes straight from a program on this machine, and not through a proxy. Some proxies do not say
    /// that they are one, so a server with a public address trusts nobody to be local.
    var isLocal: Bool {
        request.peer.isLoopback && request.headers["x-forwarded-for"] == nil && server.options.hosting.url == nil
    }

    /// Stands for the account, or for a passer-by's address, when workers and room are shared out.
    var sender: Int { account?.number ?? address.rateLimitKey.hashValue }

    /// Whether it may turn out to come from an account.
    var bringsLogin: Bool { authorization != nil || savedLogin != nil || proxiedName != nil }

    /// Who the site's proxy says that it is. Like a cookie, that is not believed of another site's script.
    private var proxiedName: String? {
        guard let header: String = server.options.userHeader, server.options.isProxy(request.peer), allowedOrigin == nil
        else { return nil }
        return request.headers[header.lowercased()]?.trimmed.nonEmpty
    }

    var isLoggedInByProxy: Bool { authorization == nil && proxiedName != nil }

    /// The Authorization header, unless it is a login that a proxy asked for and has passed on.
    var authorization: String? {
        request.headers["authorization"].flatMap {
            ["basic", "digest", "negotiate", "ntlm"].contains($0.prefix { $0 != " " }.lowercased()) ? nil : $0
        }
    }

    private var savedLogin: String? {
        request.headers["cookie"] == nil || allowedOrigin != nil ? nil : request.cookie(cookieName)
    }

    /// Whether it is a passer-by's, on a site that is for members.
    var isShutOut: Bool { account == nil && policy.access != .everyone }

    /// Otherwise it is a person, looking at pages.
    var wantsJSON: Bool {
        ["api", "healthz", "readyz"].contains(request.path.first) || request.headers["accept"] == "application/json"
    }

    func react() throws -> Reaction {
        try checkHost()
        if !isLocal { try server.rateLimits.requests.spend(for: address.rateLimitKey) }
        if request.method == "OPTIONS", allowedOrigin != nil { return .reply(.preflight) }
        let match: Router.Match = try server.router.match(request)
        endpoint = match.endpoint
        parameters = match.parameters
        // Escaping can make a page's text six times as long.
        if request.path.first != "api" { library.pageBytes = 100_000 }
        try checkSameOrigin()
        if let response: HTTPResponse = try match.endpoint.answerAtOnce?(self) { return .reply(response) }
        return server.workers.reading.later { [self] in
            if request.method == "GET" || request.method == "HEAD" { try request.cancellation.check() }
            // A check of health must give its own verdict on the database.
            if !["healthz", "readyz"].contains(request.path.first) { try authenticate() }
            if isShutOut, !match.endpoint.isWayIn {
                let login: String = "/login" + Parameters([("next", PageContext(self).address())]).queryText
                if request.method == "GET", !wantsJSON {
                    return .reply(HTTPResponse(303, headers: [("Location", login)]))
                }
                try policy.requireOpenToPassersBy()
            }
            return try match.endpoint.react(self)
        }
    }

    func response(to error: any Error) -> HTTPResponse {
        var refusal = Refusal(error)
        if let hidden: Problem = refusal.hidden { server.log.report(hidden) }
        if request.path.first != "api" { refusal.problem = refusal.problem.forTheWeb }
        guard !wantsJSON else { return refusal.json }
        var page: HTTPResponse = WebPage.failure(refusal, PageContext(self)).response(
            refusal.status, to: self, unread: 0)
        page.headers += refusal.headers
        return page
    }

    func willSend(_ response: inout HTTPResponse) {
        response.headers.append(("X-Content-Type-Options", "nosniff"))
        response.move(under: server.options.basePath)
        if let origin: String = allowedOrigin { response.allow(origin) }
        if let nextCookie { response.headers.append(("Set-Cookie", nextCookie)) }
        server.log.record(
            address: address, account: account?.name, method: endpoint == nil ? "-" : request.method,
            route: endpoint?.path ?? "-", response: response, seconds: uptime() - start)
    }

    /// Counts costly work against the account, or against a passer-by's address.
    func spendWrites(_ count: Int = 1) throws {
        guard let account else { return try server.rateLimits.anonymousWrites.spend(count, for: address.rateLimitKey) }
        try server.rateLimits.writes.spend(count, for: account.number)
    }

    func whistleID() throws -> Whistle.ID {
        let typed: String = parameters["id"] ?? ""
        guard let id: Whistle.ID = Whistle.ID(rawValue: typed) else { throw Problem.noWhistle(typed) }
        return id
    }

    /// Has the browser keep a login, or with nil forget one, and acts on it from here on.
    func keepLogin(_ token: String?) throws {
        try become(holderOf: token)
        nextCookie = cookie(cookieName, holding: token)
    }

    /// A passer-by gets a cookie of another name, so that a slow page can never replace a login made meanwhile.
    func renewCookie() {
        guard authorization == nil, !wantsJSON else { return }
        nextCookie = token == nil ? cookie(markerName, holding: "1") : cookie(cookieName, holding: token)
    }

    private func become(holderOf token: String?) throws {
        try become(library.acting(withToken: token))
        self.token = token
    }

    private func become(_ other: Library) throws {
        (account, policy) = try other.identifyCaller()
        library = other
        server.lastPolicy.withLock { $0 = policy }
    }

    private func authenticate() throws {
        if isLoggedInByProxy, let name: String = proxiedName {
            // Repeated headers are joined with commas, so one of them may be the visitor's own.
            guard !name.contains(",") else {
                throw Problem(
                    .forbidden, "The proxy named more than one person.",
                    hint: "It must replace its header, and not add to it.")
            }
            return try become(library.acting(forProxied: name))
        }
        guard let header: String = authorization else {
            do { return try become(holderOf: savedLogin) } catch let problem as Problem
                where problem.code == .unauthenticated
            {
                // A browser whose login has been revoked is a passer-by.
                return try become(holderOf: nil)
            }
        }
        guard let (scheme, token) = header.splitOnce(at: " "), scheme.lowercased() == "bearer" else {
            throw Problem(
                .unauthenticated, "The Authorization header does not hold a token.",
                hint: "Send it as 'Authorization: Bearer TOKEN', or leave it out.")
        }
        try become(holderOf: token)
    }

    /// A web page can point its own name at 127.0.0.1, and so reach a server that is meant for this machine alone.
    private func checkHost() throws {
        guard server.isLoopbackOnly, let header: String = request.headers["host"], !header.hasPrefix("127.0.0.1:"),
            let name: String = ServerURL.hostAndPort(header)?.host ?? header.nonEmpty,
            name != "localhost", !name.hasSuffix(".localhost"), IPAddress(name) == nil,
            name != server.options.hosting.url?.host
        else { return }
        throw Refusal(
            status: 421,
            Problem(
                .forbidden, "This server does not know itself as '\(name)'.",
                hint: "Its host can name its public address in the setting server.url."))
    }
}
