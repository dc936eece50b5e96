import WhistleHTTP
import WhistleSystem

/// Signed requests to one prefix of an S3 bucket, tried again when they fail in a way that passes.
struct S3Bucket: Sendable {
    /// As s3://bucket/prefix.
    let name: String
    /// Empty, or ending in a slash.
    let prefix: String
    private let client: HTTPClient
    /// The bucket's place in a path, unless it is in the host's name.
    private let root: String
    private let signing: HTTPCall.Signing
    private let sessionToken: String?

    private static let emptyHash: String = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

    /// The credentials come from these variables, and nowhere else.
    init(_ url: String, variables: [String: String]) throws {
        func variable(_ name: String) -> String? { variables[name]?.trimmed.nonEmpty }
        let parts: [Substring] = url.dropFirst(5).split(separator: "/")
        guard url.hasPrefix("s3://"), let bucket: String = parts.first.map(String.init),
            bucket.percentEncoded == bucket,
            !parts.contains(where: { $0 == "." || $0 == ".." })
        else {
            throw Problem(
                .invalidInput, "WHISTLE_ASSETS is not a bucket's address.", hint: "Write it as s3://BUCKET/PREFIX.")
        }
        guard let key: String = variable("AWS_ACCESS_KEY_ID"), let secret: String = variable("AWS_SECRET_ACCESS_KEY")
        else {
            throw Problem(
                .invalidInput, "\(url) needs credentials.", hint: "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
        }
        let region: String = (variable("AWS_REGION") ?? variable("AWS_DEFAULT_REGION") ?? "us-east-1").percentEncoded
        let endpoint: String? = variable("AWS_ENDPOINT_URL_S3") ?? variable("AWS_ENDPOINT_URL")
        // Amazon's certificate does not cover a bucket with a dot in its name.
        let isInHost: Bool = endpoint == nil && !bucket.contains(".")
        client = try HTTPClient(
            ServerURL(endpoint ?? "https://\(isInHost ? bucket + "." : "")s3.\(region).amazonaws.com"))
        (root, prefix) = (isInHost ? "" : "/" + bucket, parts.dropFirst().map { $0 + "/" }.joined())
        (name, sessionToken) = ("s3://" + parts.joined(separator: "/"), variable("AWS_SESSION_TOKEN"))
        signing = HTTPCall.Signing(scope: "aws:amz:\(region):s3", key: key, secret: secret)
    }

    /// libcurl 7.88 signs the path and the query exactly as they are written, so they are given here in canonical form.
    func call(_ method: String, key: String? = nil, query: [String: String] = [:]) -> HTTPCall {
        let path: String =
            key.map { (prefix + $0).split(separator: "/").map { "/" + $0.percentEncoded }.joined() }
            ?? (root.isEmpty ? "/" : "")
        var call: HTTPCall = HTTPCall(
            method, root + path + Parameters(query.sorted { $0.key < $1.key }.map { ($0, $1) }).queryText)
        // It cannot hash a streamed body, and does not add this header, but signs whatever the header says.
        (call.signing, call.headers["x-amz-content-sha256"], call.headers["x-amz-security-token"]) = (
            signing, S3Bucket.emptyHash, sessionToken
        )
        return call
    }

    /// Nil when there is no such object. `beforeEach` runs before every attempt, and may throw to stop.
    func send(_ call: HTTPCall, beforeEach: () throws -> Void = {}) throws -> HTTPReply? {
        var cause: String = ""
        for pause in [0, 0.1, 0.4, 1.2] {
            try Cancellation().sleep(seconds: pause * .random(in: 0.5...1.5))
            try beforeEach()
            let reply: HTTPReply
            do { reply = try client.send(call) } catch let problem as Problem where problem.code == .unreachable {
                cause = problem.message
                continue
            }
            if (200..<300).contains(reply.status) { return reply }
            let code: String = reply.elements("Code").first ?? ""
            // A bare 404 may be a proxy's, with the store behind it away. Only the reply to HEAD has no body to tell by.
            if reply.status == 404, call.method == "HEAD" || (call.method != "PUT" && code == "NoSuchKey") {
                return nil
            }
            cause = "It answered \(reply.status) \(code). \(reply.elements("Message").first ?? "")".trimmed
            let isBare: Bool = reply.status == 404 && code.isEmpty
            guard
                reply.status >= 500 || reply.status == 429 || isBare || ["RequestTimeout", "BadDigest"].contains(code)
            else {
                throw Problem(
                    .system, "Cannot use \(name). \(cause)",
                    hint: "Check that the bucket exists, and AWS_REGION, the keys and this machine's clock.")
            }
        }
        throw Problem(
            .busy, "The object store of \(name) is away. \(cause)",
            hint: "Check AWS_ENDPOINT_URL and its server, then try again.")
    }
}

extension HTTPReply {
    /// The text of each such element in one of S3's replies, which have no attributes or nesting where it matters.
    func elements(_ name: String) -> [String] {
        let entities: [Substring: String] = ["amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'"]
        return text.utf8.split(separator: UInt8(ascii: "<")).filter { $0.starts(with: (name + ">").utf8) }.map {
            element in
            let pieces: [Substring] = Substring(element.dropFirst(name.utf8.count + 1)).split(
                separator: "&", omittingEmptySubsequences: false)
            return pieces.dropFirst().reduce(String(pieces[0])) { text, piece in
                let entity: Substring = piece.prefix { $0 != ";" }
                let numbered: String? = UInt32(entity.dropFirst()).flatMap(Unicode.Scalar.init).map { String($0) }
                return text + (entities[entity] ?? numbered ?? "") + piece.dropFirst(entity.count + 1)
            }
        }
    }
}
