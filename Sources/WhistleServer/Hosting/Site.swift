import WhistleHTTP
import WhistleKit

/// What all of a server's requests share.
final class Site: Sendable {
    /// As a passer-by sees it.
    let library: Library
    let options: ServerOptions
    let isLoopbackOnly: Bool
    let log: AccessLog
    let router: Router
    let workers: Workers = Workers()
    let allowances: Allowances
    let events: EventHub
    let audio: AudioShelf = AudioShelf()
    let unfinishedBodies: BodyBudget
    /// As it was last read, for a page that must be made without the database.
    let lastPolicy: Locked<SitePolicy>

    init(library: Library, options: ServerOptions, isLoopbackOnly: Bool, log: AccessLog) throws {
        (self.library, self.options, self.isLoopbackOnly, self.log) = (library, options, isLoopbackOnly, log)
        router = Router(try API.endpoints() + [.health, .readiness, .connection] + Endpoint.web)
        lastPolicy = Locked(try library.identifyCaller().policy)
        allowances = Allowances(options)
        unfinishedBodies = BodyBudget(options)
        events = EventHub(library, options: options, log: log)
    }
}
