import WhistleHTTP
import WhistleKit

/// How a browser stays logged in, and how other sites are kept from acting in its name.
extension RequestContext {
    /// A false claim of HTTPS would only make the cookie stricter, so it is believed from anyone.
    var isSecure: Bool {
        request.headers["x-forwarded-proto"]?.hasPrefix("https") == true
            || server.options.hosting.url?.origin == "https://" + (request.headers["host"]?.lowercased() ?? "")
    }

    /// Where this site is, for links that leave it.
    var siteAddress: String {
        server.options.hosting.url?.description
            ?? (try? ServerURL("\(isSecure ? "https" : "http")://\(request.headers["host"] ?? "")"))?.description ?? ""
    }

    /// Browsers share cookies between a host's ports, so two servers on one machine need two names.
    var cookieName: String {
        let port: Int? = request.headers["host"].flatMap { ServerURL.hostAndPort($0)?.port }
        // The stricter prefix is only for a cookie of the whole host.
        let prefix: String = server.options.basePath.isEmpty ? "__Host-" : "__Secure-"
        return (isSecure ? prefix : "") + "whistle" + (port.map { "-\($0)" } ?? "")
    }

    /// A cookie that holds no login, and only shows that a form was sent from here.
    var markerName: String { cookieName + "-visitor" }

    /// For as long as browsers allow, since it may be someone's only way in. Each page renews it, and nil removes it.
    func cookie(_ name: String, holding value: String?) -> String {
        let seconds: Int = value == nil ? 0 : 400 * 86400
        let path: String = server.options.basePath.nonEmpty ?? "/"
        return
            "\(name)=\(value ?? ""); Path=\(path); Max-Age=\(seconds); HttpOnly; SameSite=Lax\(isSecure ? "; Secure" : "")"
    }

    /// Refuses a change that a page of another site asked for. Programs send neither header, and pass.
    func checkSameOrigin() throws {
        guard !["GET", "HEAD"].contains(request.method), authorization == nil, allowedOrigin == nil, isFromAnotherSite
        else { return }
        throw Problem(.forbidden, "That request came from another site.", hint: "Open this site, and do it there.")
    }

    var isFromAnotherSite: Bool {
        if let relation: String = request.headers["sec-fetch-site"] {
            return !["same-origin", "none"].contains(relation)
        }
        // Over plain HTTP, browsers send only Origin.
        guard let stated: String = request.headers["origin"] else { return false }
        // A page that sends no referrer hides its origin too. Ours set a cookie, which no other site's post carries.
        if stated == "null" { return request.cookie(cookieName) == nil && request.cookie(markerName) == nil }
        let own: [String] =
            ["http://", "https://"].map { $0 + (request.headers["host"] ?? "") }
            + [server.options.hosting.url?.origin].compactMap { $0 }
        return !own.contains { $0.lowercased() == stated.lowercased() }
    }
}
