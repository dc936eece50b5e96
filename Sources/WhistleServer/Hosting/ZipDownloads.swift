import WhistleKit

/// Bounds the zips that lie on the disk while their readers fetch them, however slowly.
final class ZipBudget: Sendable {
    /// One zip's part. It is given back when this goes.
    final class Share {
        private let budget: ZipBudget
        private let sender: Int
        private var bytes: Int = 0

        fileprivate init(of budget: ZipBudget, for sender: Int) {
            self.budget = budget
            self.sender = sender
        }

        deinit {
            budget.held.withLock { held in
                held.bytes -= bytes
                held.counts[sender] = held.counts[sender].flatMap { $0 > 1 ? $0 - 1 : nil }
            }
        }

        func take(_ count: Int) {
            bytes += count
            budget.held.withLock { $0.bytes += count }
        }
    }

    private static let mostForOneSender: Int = 2
    private static let mostBytes: Int = 4_000_000_000

    private let held: Locked<(counts: [Int: Int], bytes: Int)> = Locked(([:], 0))

    func share(for sender: Int) throws -> Share {
        try held.withLock { held in
            let isOwnDoing: Bool = held.counts[sender, default: 0] >= ZipBudget.mostForOneSender
            guard !isOwnDoing, held.bytes < ZipBudget.mostBytes else {
                var problem = Problem(
                    .busy, isOwnDoing ? "You are downloading two zips already." : "Too many zips are being downloaded.",
                    hint: "Try again when one of them has finished.")
                problem.retryAfter = 30
                throw problem
            }
            held.counts[sender, default: 0] += 1
        }
        return Share(of: self, for: sender)
    }
}
