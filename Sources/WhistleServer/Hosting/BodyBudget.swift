import WhistleKit

/// Bounds the bytes of requests that have come in and have not been answered, in memory and in staging.
final class BodyBudget: Sendable {
    fileprivate enum Holder: Hashable {
        case sender(Int)
        case passersBy
        case everyone
    }

    /// One request's part. It is given back when this goes.
    final class Share {
        private let budget: BodyBudget
        /// Each with how many of the largest bodies it may have.
        private let holders: [Holder: Int]
        private var bytes: Int = 0

        fileprivate init(of budget: BodyBudget, holders: [Holder: Int]) {
            self.budget = budget
            self.holders = holders
        }

        deinit { budget.held.withLock { held in add(-bytes, to: &held) } }

        func take(_ count: Int) throws {
            try budget.held.withLock { held in
                try budget.requireRoom(for: count, in: held, holders)
                add(count, to: &held)
            }
            bytes += count
        }

        private func add(_ count: Int, to held: inout [Holder: Int]) {
            for holder in holders.keys {
                let total: Int = held[holder, default: 0] + count
                held[holder] = total > 0 ? total : nil
            }
        }
    }

    private let largestBody: Int
    private let held: Locked<[Holder: Int]> = Locked([:])

    init(_ options: ServerOptions) {
        largestBody = min(options.maximumBytes, 1 << 50) + min(options.maximumJSONBytes, 1 << 50)
    }

    /// Refuses at once a body whose stated length does not fit. Only what arrives is charged, so a claim holds nothing.
    func share(for context: RequestContext) throws -> Share {
        let holders: [Holder: Int] =
            context.account == nil
            ? [.sender(context.sender): 1, .passersBy: 2, .everyone: 16] : [.sender(context.sender): 3, .everyone: 16]
        try held.withLock {
            try requireRoom(for: min(largestBody, context.request.contentLength ?? 0), in: $0, holders)
        }
        return Share(of: self, holders: holders)
    }

    private func requireRoom(for count: Int, in held: [Holder: Int], _ holders: [Holder: Int]) throws {
        guard holders.contains(where: { held[$0, default: 0] + count > $1 * largestBody }) else { return }
        var problem = Problem(
            .busy, "Too much is being sent to the server at once.",
            hint:
                "Try again when your other uploads have finished. The room for them follows the setting server.file-size."
        )
        problem.retryAfter = 5
        throw problem
    }
}
