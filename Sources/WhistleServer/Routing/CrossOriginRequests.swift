import WhistleHTTP
import WhistleKit

/// Lets the scripts of sites that the host has named call the API. They must bring a token, since cookies are ignored.
extension RequestContext {
    var allowedOrigin: String? {
        guard !server.options.origins.isEmpty, request.path.first == "api",
            let origin: String = request.headers["origin"],
            server.options.origins.contains(where: { $0 == "*" || $0 == origin.lowercased() }), isFromAnotherSite
        else { return nil }
        return origin
    }
}

extension HTTPResponse {
    static var preflight: HTTPResponse {
        HTTPResponse(
            204,
            headers: [
                ("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"), ("Access-Control-Max-Age", "7200"),
                (
                    "Access-Control-Allow-Headers",
                    "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, Range, If-Range, If-None-Match"
                ),
            ])
    }

    mutating func allow(_ origin: String) {
        headers += [
            ("Access-Control-Allow-Origin", origin), ("Vary", "Origin"),
            ("Access-Control-Expose-Headers", "Content-Disposition, Content-Range, ETag, Location, Retry-After"),
        ]
    }
}
