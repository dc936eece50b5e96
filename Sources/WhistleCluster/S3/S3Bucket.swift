import WhistleHTTP
import WhistleSystem

/// Signed requests to one prefix of an S3 bucket, tried again when they fail in a way that passes.
struct S3Bucket: Sendable {
    let settings: S3Settings
    private let client: HTTPClient
    /// How long all of a request's attempts may wait with nothing moving, and how long a silent store is then left alone.
    private let patienceSeconds: Double
    /// After a silence, callers are told so at once instead of each waiting for the same answer.
    private let outage: Locked<(problem: Problem, until: Double)?> = Locked(nil)

    private static let pauses: [Double] = [0, 0.1, 0.4, 1.2]

    init(_ settings: S3Settings, patienceSeconds: Double) throws {
        self.settings = settings
        self.patienceSeconds = patienceSeconds
        client = try HTTPClient(settings.server)
    }

    /// In the canonical form that is signed. With no key, it is about the bucket itself.
    func call(_ method: String, key: String? = nil, query: [String: String] = [:]) -> HTTPCall {
        let segments: [Substring] = key.map { (settings.prefix + $0).split(separator: "/") } ?? []
        let path: String = settings.root + segments.map { "/" + $0.percentEncoded }.joined()
        let parameters = Parameters(query.sorted { $0.key < $1.key }.map { ($0, $1) })
        return HTTPCall(method, (path.nonEmpty ?? "/") + parameters.queryText)
    }

    /// Nil when there is no such object. `beforeEach` runs before every attempt, and may throw to stop.
    func send(_ call: HTTPCall, beforeEach: () throws -> Void = {}) throws -> HTTPReply? {
        var cause: String = ""
        var patience: Double = patienceSeconds
        for pause in S3Bucket.pauses {
            if let outage = outage.withLock({ $0 }), uptime() < outage.until { throw outage.problem }
            try Cancellation().sleep(seconds: pause * .random(in: 0.5...1.5))
            try beforeEach()
            do {
                return try outcome(of: attempt(call, patience: &patience), to: call)
            } catch let problem as Problem where problem.code == .unreachable {
                cause = problem.message
            }
            // What is left would be too short for a fair attempt.
            if patience < patienceSeconds / 10 {
                outage.withLock { $0 = (away(cause), uptime() + patienceSeconds) }
                break
            }
        }
        throw away(cause)
    }

    /// Takes its longest silence out of `patience`, so time spent moving bytes costs nothing.
    private func attempt(_ call: HTTPCall, patience: inout Double) throws -> HTTPReply {
        var call: HTTPCall = try settings.signer.signed(call, for: settings.server)
        var lastMovement: Double = uptime()
        var longestSilence: Double = 0
        call.patienceSeconds = patience
        call.onSent = { _ in
            longestSilence = max(longestSilence, uptime() - lastMovement)
            lastMovement = uptime()
        }
        defer { patience -= max(longestSilence, uptime() - lastMovement) }
        return try client.send(call)
    }

    /// A refusal that may pass is thrown as `unreachable`.
    private func outcome(of reply: HTTPReply, to call: HTTPCall) throws -> HTTPReply? {
        if (200..<300).contains(reply.status) { return reply }
        let error: XMLElement? = reply.xml
        let code: String = error?["Code"]?.text ?? ""
        // A bare 404 may be a proxy's, with the store behind it away. Only the reply to HEAD has no body to tell by.
        let isMissing: Bool = call.method != "PUT" && ["NoSuchKey", "NoSuchVersion"].contains(code)
        if reply.status == 404, call.method == "HEAD" || isMissing { return nil }
        let isBare: Bool = reply.status == 404 && code.isEmpty
        let cause: String = "It answered \(reply.status) \(code). \(error?["Message"]?.text ?? "")".trimmed
        if reply.status >= 500 || reply.status == 429 || isBare || ["RequestTimeout", "BadDigest"].contains(code) {
            throw Problem(.unreachable, cause, hint: "Try again.")
        }
        throw Problem(
            .system, "Cannot use \(settings.name). \(cause)",
            hint: "Check that the bucket exists, and AWS_REGION, the keys and this machine's clock.")
    }

    private func away(_ cause: String) -> Problem {
        Problem(
            .busy, "The object store of \(settings.name) is away. \(cause)",
            hint: "Check AWS_ENDPOINT_URL and its server, then try again.")
    }
}

extension HTTPReply {
    /// Nil when the body is something else, such as a proxy's own page.
    var xml: XMLElement? { try? XMLReader.root(of: body) }
}
