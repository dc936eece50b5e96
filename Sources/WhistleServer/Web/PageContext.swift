import WhistleHTTP
import WhistleKit

/// What a page or a form's action has to hand. It reads and writes through the same requests as the API.
struct PageContext {
    let requestContext: RequestContext
    /// A form's fields, with line ends as a library keeps them.
    private(set) var typed: Parameters = Parameters()
    /// Why the form that led here was not accepted.
    var problem: Problem?

    init(_ requestContext: RequestContext, form: Parameters = Parameters()) {
        self.requestContext = requestContext
        typed.pairs = form.pairs.map { ($0.name, $0.value.lines.joined(separator: "\n")) }
    }

    var isSignedIn: Bool { requestContext.account != nil }
    var ownName: String? { requestContext.account?.name }
    /// These two are only for showing controls. Each request checks for itself.
    var isAdministrator: Bool { requestContext.account?.role == .admin }
    var isModerator: Bool { requestContext.account.map { $0.role != .member } ?? false }
    /// Whether only its members can see the site.
    var isClosedSite: Bool { policy.access == .members }
    var hosting: Hosting { requestContext.server.options.hosting }
    var policy: SitePolicy { requestContext.policy }
    var limits: Limits { requestContext.library.options.limits }

    @discardableResult
    func ask<Asked: Request>(_ request: Asked) throws -> Asked.Response { try requestContext.perform(request) }

    /// Leaves out whatever has been deleted since it was listed.
    func askEach<Asked: Request>(_ requests: [Asked]) throws -> [Asked.Response] { try requests.compactMap(askIfThere) }

    func askIfThere<Asked: Request>(_ request: Asked) throws -> Asked.Response? {
        do { return try ask(request) } catch let problem as Problem where problem.code == .notFound { return nil }
    }

    /// The one that the address names.
    func whistle() throws -> Whistle { try ask(GetWhistle(requestContext.whistleID())) }

    func channel() throws -> Channel { try ask(GetChannel(requestContext.parameters["name"] ?? "")) }

    /// The page of a list that the address asks for.
    func page<Asked: PagedRequest>(of request: Asked) throws -> Page<Asked.Item> {
        var request: Asked = request
        request.after = query("after")
        return try ask(request)
    }

    /// From the address. A filter that is left empty is no filter.
    func query(_ name: String) -> String? { requestContext.request.query[name]?.trimmed.nonEmpty }

    /// This page's address with some of its query changed. Nil removes a part.
    func address(changing changes: [String: String?] = [:]) -> String {
        let kept: [(name: String, value: String)] = requestContext.request.query.pairs.filter {
            changes[$0.name] == nil && !$0.value.isEmpty
        }
        let added: [(name: String, value: String)] = changes.compactMapValues { $0 }.sorted { $0.key < $1.key }.map {
            ($0, $1)
        }
        return "/" + requestContext.request.path.map(\.percentEncoded).joined(separator: "/")
            + Parameters(kept + added).queryText
    }

    /// The login page, which comes back to the whistle or the page that is shown.
    var loginPath: String { "/login" + Parameters([("next", here)]).queryText }

    var here: String {
        requestContext.parameters["id"].map { "/w/" + $0.percentEncoded }
            ?? (requestContext.request.method == "GET" ? address() : "/")
    }

    /// Where a form asks to go afterwards, if that is on this site.
    var next: String? {
        (typed["next"] ?? query("next")).flatMap { path in
            let isLocal: Bool =
                path.hasPrefix("/") && !path.hasPrefix("//")
                && path.utf8.allSatisfy { $0 > 0x20 && $0 < 0x7F && $0 != 0x5C }
            return isLocal ? path : nil
        }
    }

    /// In seconds. What is not a number counts as none, which a request refuses with its own reason.
    var typedDays: Double? { typed["days"].map { (Double($0) ?? 0) * 86400 } }

    /// Gives a newcomer an account under the nickname in the form.
    func signUpIfNew() throws {
        guard !isSignedIn, let nickname: String = typed["nickname"] else { return }
        try requestContext.spend(.login)
        try requestContext.keepLogin(ask(SignUp(nickname)).token)
    }

    func respond(_ status: Int = 200, with page: WebPage) throws -> HTTPResponse {
        if page.isSecret || isSignedIn { requestContext.renewCookie() }
        let unread: Int =
            isSignedIn ? try ask(ListNotices(unreadOnly: true, limit: min(10, limits.pageSize))).items.count : 0
        return page.response(status, to: requestContext, unread: unread)
    }

    /// Does a form's work, and goes to the page that it returns. If it is refused, `retry` shows the form again as it
    /// was filled in. A script gets either as JSON.
    func act(retry: ((PageContext) throws -> WebPage)?, _ work: (PageContext) throws -> String) throws -> HTTPResponse {
        do {
            let location: String = try work(self)
            return requestContext.wantsJSON
                ? try HTTPResponse(json: [
                    "location": requestContext.server.options.basePath + location,
                    "account": requestContext.account.map { String($0.number) },
                ])
                : HTTPResponse(303, headers: [("Location", location)])
        } catch {
            let refusal = Refusal(error)
            guard let retry, !requestContext.wantsJSON, refusal.status < 500 else { throw error }
            var again: PageContext = self
            again.problem = refusal.problem
            return try again.respond(refusal.status, with: retry(again))
        }
    }
}
