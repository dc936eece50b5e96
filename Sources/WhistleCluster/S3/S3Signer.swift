import FoundationEssentials
import WhistleHTTP
import WhistleSystem

/// Amazon's Signature Version 4. libcurl has its own, but several of its versions sign wrongly or refuse to.
struct S3Signer: Sendable {
    let key: String
    let secret: String
    let sessionToken: String?
    let region: String

    /// The header that holds the SHA-256 of a body. A call without it is signed as having none.
    static let bodyHashHeader: String = "x-amz-content-sha256"

    /// The call's target must be in canonical form: encoded once, with its query in order.
    func signed(_ call: HTTPCall, for server: ServerURL, at now: Date = Date()) throws -> HTTPCall {
        let time: String = now.isoText.prefix(19).filter { $0 != "-" && $0 != ":" } + "Z"
        let scope: [String] = [String(time.prefix(8)), region, "s3", "aws4_request"]
        let scopeText: String = scope.joined(separator: "/")
        let bodyHash: String = try call.headers[S3Signer.bodyHashHeader] ?? Digest.of("")

        var call: HTTPCall = call
        call.headers["host"] = server.authority
        call.headers["x-amz-date"] = time
        call.headers["x-amz-security-token"] = sessionToken
        call.headers[S3Signer.bodyHashHeader] = bodyHash
        let headers: [(name: String, value: String)] = call.headers.map { ($0.key.lowercased(), $0.value) }
            .sorted { $0.name < $1.name }
        let names: String = headers.map(\.name).joined(separator: ";")
        let headerLines: String = headers.map { "\($0.name):\($0.value)\n" }.joined()
        let (path, query): (String, String) = call.target.splitOnce(at: "?") ?? (call.target, "")
        let request: String = [call.method, path, query, headerLines, names, bodyHash].joined(separator: "\n")

        let statement: String = "AWS4-HMAC-SHA256\n\(time)\n\(scopeText)\n\(try Digest.of(request))"
        let signingKey: [UInt8] = try scope.reduce(Array("AWS4\(secret)".utf8)) {
            try Digest.authenticate($1.utf8, key: $0)
        }
        let signature: String = try Digest.authenticate(statement.utf8, key: signingKey).hex
        call.headers["Authorization"] =
            "AWS4-HMAC-SHA256 Credential=\(key)/\(scopeText), SignedHeaders=\(names), Signature=\(signature)"
        return call
    }
}
