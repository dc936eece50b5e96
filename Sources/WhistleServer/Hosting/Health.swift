import WhistleHTTP
import WhistleKit

extension Endpoint {
    /// Well while the database and the cache are.
    static let health: Endpoint = Endpoint("GET", "/healthz") { visit in
        .reply(try verdict(of: visit.site.library.checkHealth))
    }

    /// That, and the store of recordings too.
    static let readiness: Endpoint = Endpoint("GET", "/readyz") { visit in
        visit.answer(on: visit.site.workers.probing) {
            try verdict {
                try visit.site.library.checkHealth()
                try visit.site.library.checkAssetStore()
            }
        }
    }

    /// What the server makes of whoever is asking, which shows whether a proxy passes on what it should.
    static let connection: Endpoint = .fixed("/healthz/connection") { visit in
        try HTTPResponse(
            json: Connection(
                host: visit.request.headers["host"], scheme: visit.request.headers["x-forwarded-proto"],
                isForwarded: visit.request.headers["x-forwarded-for"] != nil,
                isFromTrustedProxy: visit.site.options.isProxy(visit.request.peer)))
    }

    private static func verdict(of check: () throws -> Void) throws -> HTTPResponse {
        do { try check() } catch {
            let cause: Problem = Problem(error)
            throw Problem(.busy, cause.message, hint: cause.hint)
        }
        return try HTTPResponse(json: ["status": "ok"])
    }
}

package struct Connection: Codable, Sendable {
    package let host: String?
    package let scheme: String?
    package let isForwarded: Bool
    package let isFromTrustedProxy: Bool
}
