import WhistleHTTP
import WhistleKit

/// Each kind of work has threads of its own, so that a queue of slow uploads never stands before a reader.
struct Workers {
    let reading: WorkPool = WorkPool(width: max(4, 2 * processorCount), backlog: 2000)
    let writing: WorkPool = WorkPool(width: 4, backlog: 1000)
    let matching: WorkPool = WorkPool(width: max(2, processorCount), backlog: 100)
    let uploading: WorkPool = WorkPool(width: max(4, processorCount), backlog: 200)
    /// The renditions that people are waiting to hear.
    let playing: WorkPool = WorkPool(width: max(4, processorCount), backlog: 400)
    /// Other conversions, and originals.
    let downloading: WorkPool = WorkPool(width: max(3, processorCount), backlog: 200)
    /// A password takes 64 MB to hash.
    let loggingIn: WorkPool = WorkPool(width: 2, backlog: 100)
    let probing: WorkPool = WorkPool(width: 1, backlog: 20)

    subscript(cost: Route.Cost) -> WorkPool {
        switch cost {
        case .read: reading
        case .write: writing
        case .matching: matching
        case .login: loggingIn
        }
    }
}

extension RequestContext {
    /// Answers with what the work returns, or with "busy" if too much is waiting.
    func answer(_ cost: Route.Cost, _ work: @escaping @Sendable () throws -> HTTPResponse) throws -> Reaction {
        // Having begun on a reader's thread, a plain read stays there.
        if cost == .read, request.method != "POST" { return .reply(try work()) }
        return answer(on: server.workers[cost], evenIfAbandoned: cost == .write, work)
    }

    /// What saves something is `evenIfAbandoned`, since people close a tab as soon as they have sent it.
    func answer(on pool: WorkPool, evenIfAbandoned: Bool = false, _ work: @escaping @Sendable () throws -> HTTPResponse)
        -> Reaction
    {
        pool.later(for: sender) { [request] in
            if !evenIfAbandoned { try request.cancellation.check() }
            return .reply(try work())
        }
    }
}

extension WorkPool {
    func later(for owner: Int? = nil, _ work: @escaping @Sendable () throws -> Reaction) -> Reaction {
        .later { [self] reply in
            if !submit(for: owner, { reply(Result(catching: work)) }) { reply(.failure(Problem.overloaded)) }
        }
    }
}
