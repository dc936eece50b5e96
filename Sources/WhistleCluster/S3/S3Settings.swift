import WhistleHTTP
import WhistleSystem

/// Where a bucket is and how to use it, from `WHISTLE_ASSETS` and the variables beside it.
struct S3Settings: Sendable {
    /// As s3://bucket/prefix.
    let name: String
    /// Empty, or ending in a slash.
    let prefix: String
    let server: ServerURL
    /// The encoded path before every key: the endpoint's own, then the bucket unless it is in the host's name.
    let root: String
    let signer: S3Signer
    /// Whether a versioned bucket is left to keep what is deleted.
    let keepsVersions: Bool

    /// The credentials come from these variables, and nowhere else.
    init(_ url: String, variables: [String: String]) throws {
        let variables: [String: String] = variables.compactMapValues(\.trimmed.nonEmpty)
        let parts: [Substring] = url.dropFirst(5).split(separator: "/")
        guard url.hasPrefix("s3://"), let bucket: String = parts.first.map(String.init),
            bucket.percentEncoded == bucket,
            !parts.contains(where: { $0 == "." || $0 == ".." })
        else {
            throw Problem(
                .invalidInput, "WHISTLE_ASSETS is not a bucket's address.", hint: "Write it as s3://BUCKET/PREFIX.")
        }
        guard let key: String = variables["AWS_ACCESS_KEY_ID"], let secret: String = variables["AWS_SECRET_ACCESS_KEY"]
        else {
            throw Problem(
                .invalidInput, "\(url) needs credentials.", hint: "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
        }
        let region: String = (variables["AWS_REGION"] ?? variables["AWS_DEFAULT_REGION"] ?? "us-east-1").percentEncoded
        name = "s3://" + parts.joined(separator: "/")
        prefix = parts.dropFirst().map { $0 + "/" }.joined()
        signer = S3Signer(key: key, secret: secret, sessionToken: variables["AWS_SESSION_TOKEN"], region: region)
        keepsVersions = try S3Settings.choice("WHISTLE_S3_VERSIONS", of: ["remove", "keep"], in: variables) == "keep"
        (server, root) = try S3Settings.place(of: bucket, region: region, variables: variables)
    }

    private static func place(of bucket: String, region: String, variables: [String: String]) throws -> (
        server: ServerURL, root: String
    ) {
        let named: String? = variables["AWS_ENDPOINT_URL_S3"] ?? variables["AWS_ENDPOINT_URL"]
        let (endpoint, rest): (ServerURL, String) = try ServerURL.split(named ?? "https://s3.\(region).amazonaws.com")
        guard !rest.contains("?") else {
            throw Problem(
                .invalidInput, "The object store's address has a query.",
                hint: "Write AWS_ENDPOINT_URL as https://HOST or https://HOST/PATH.")
        }
        let path: String = rest.split(separator: "/").map { "/" + $0.percentDecoded.percentEncoded }.joined()
        // Amazon's certificate does not cover a bucket with a dot in its name.
        let usual: String = named == nil && !bucket.contains(".") ? "virtual" : "path"
        let addressing: String = try choice("WHISTLE_S3_ADDRESSING", of: ["path", "virtual"], in: variables) ?? usual
        if addressing == "path" { return (endpoint, "\(path)/\(bucket)") }
        guard IPAddress(endpoint.host) == nil else {
            throw Problem(
                .invalidInput, "A bucket's name cannot go before the address \(endpoint.host).",
                hint: "Give AWS_ENDPOINT_URL a host's name, or unset WHISTLE_S3_ADDRESSING.")
        }
        return (try ServerURL("\(endpoint.isSecure ? "https" : "http")://\(bucket).\(endpoint.authority)"), path)
    }

    private static func choice(_ name: String, of choices: [String], in variables: [String: String]) throws -> String? {
        guard let value: String = variables[name]?.lowercased() else { return nil }
        guard choices.contains(value) else {
            throw Problem(
                .invalidInput, "\(name) cannot be '\(value)'.",
                hint: "Set it to \(choices.joined(separator: " or ")), or unset it.")
        }
        return value
    }
}
