import WhistleHTTP
import WhistleKit

/// What all of a server's requests share.
final class ServerState: Sendable {
    /// As a passer-by sees it.
    let library: Library
    let options: ServerOptions
    let isLoopbackOnly: Bool
    let log: AccessLog
    let router: Router
    let workers: Workers = Workers()
    let rateLimits: RateLimits
    let events: EventHub
    let audio: OpenAudioCache = OpenAudioCache()
    let listed: EncodedWhistles = EncodedWhistles()
    let unfinishedBodies: BodyBudget
    let zips: ZipDownloads = ZipDownloads()
    /// As it was last read, for a page that must be made without the database.
    let lastPolicy: Locked<SitePolicy>

    init(library: Library, options: ServerOptions, isLoopbackOnly: Bool, log: AccessLog) throws {
        self.library = library
        self.options = options
        self.isLoopbackOnly = isLoopbackOnly
        self.log = log
        router = Router(try API.endpoints(under: options.basePath) + [.health, .readiness, .connection] + Endpoint.web)
        lastPolicy = Locked(try library.identifyCaller().policy)
        rateLimits = RateLimits(options)
        unfinishedBodies = BodyBudget(options)
        events = EventHub(library, options: options, log: log)
    }
}
