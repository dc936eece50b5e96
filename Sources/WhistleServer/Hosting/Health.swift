import WhistleHTTP
import WhistleKit

extension Endpoint {
    /// Well while the database and the cache are.
    static let health: Endpoint = Endpoint("GET", "/healthz") { context in
        .reply(try verdict(of: context.server.library.checkHealth))
    }

    /// That, and the store of recordings too.
    static let readiness: Endpoint = Endpoint("GET", "/readyz") { context in
        context.answer(on: context.server.workers.probing) {
            try verdict {
                try context.server.library.checkHealth()
                try context.server.library.checkAssetStore()
            }
        }
    }

    /// What the server makes of whoever is asking, which shows whether a proxy passes on what it should.
    static let connection: Endpoint = .fixed("/healthz/connection") { context in
        try HTTPResponse(
            json: Connection(
                host: context.request.headers["host"], scheme: context.request.headers["x-forwarded-proto"],
                isForwarded: context.request.headers["x-forwarded-for"] != nil,
                isFromTrustedProxy: context.server.options.isProxy(context.request.peer)))
    }

    private static func verdict(of check: () throws -> Void) throws -> HTTPResponse {
        do { try check() } catch {
            let cause = Problem(error)
            throw Problem(.busy, cause.message, advice: cause.advice)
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
