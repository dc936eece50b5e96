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
    /// By their query.
    let feedPages: PassersByMemo<String, HTTPResponse> = PassersByMemo(capacity: 200)

    init(library: Library, options: ServerOptions, isLoopbackOnly: Bool, log: AccessLog) throws {
        (self.library, self.options, self.isLoopbackOnly, self.log) = (library, options, isLoopbackOnly, log)
        router = Router(try API.endpoints() + [.health] + Endpoint.web)
        allowances = Allowances(options)
        events = EventHub(library, options: options, log: log)
    }
}

/// Each kind of work has threads of its own, so that a queue of slow uploads never stands before a reader.
struct Workers {
    let reading: WorkPool = WorkPool(width: max(4, 2 * processorCount), backlog: 2000)
    let writing: WorkPool = WorkPool(width: 4, backlog: 1000)
    let matching: WorkPool = WorkPool(width: processorCount, backlog: 100)
    let uploading: WorkPool = WorkPool(width: max(4, processorCount), backlog: 100)
    let converting: WorkPool = WorkPool(width: max(4, processorCount), backlog: 200)
    /// A password takes 64 MB to hash.
    let loggingIn: WorkPool = WorkPool(width: 2, backlog: 100)

    subscript(cost: Route.Cost) -> WorkPool {
        switch cost {
        case .read: reading
        case .write: writing
        case .matching: matching
        case .login: loggingIn
        }
    }
}

extension WorkPool {
    /// Answers with what the work returns, or with "busy" if too much is waiting.
    func answer(_ work: @escaping @Sendable () throws -> HTTPResponse) -> Reaction {
        .later { [self] reply in
            if !submit({ reply(Result(catching: work)) }) { reply(.failure(Problem.overloaded)) }
        }
    }
}
