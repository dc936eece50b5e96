import WhistleHTTP
import WhistleKit

extension Endpoint {
    /// Well when the database answers.
    static let health: Endpoint = Endpoint("GET", "/healthz") { visit in
        visit.site.workers.reading.answer {
            _ = try visit.site.library.latestChange()
            return try HTTPResponse(json: ["status": "ok"])
        }
    }

}
