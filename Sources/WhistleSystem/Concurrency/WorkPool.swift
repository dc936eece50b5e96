import Dispatch

/// Runs blocking work on a fixed number of threads, so that a flood of one kind cannot take them from another.
/// Nor can one owner take them all, or the whole queue.
package final class WorkPool: Sendable {
    package typealias Work = @Sendable () -> Void
    private typealias Item = (owner: Int?, work: Work)

    private struct State {
        var waiting: [Item] = []
        var running: [Int: Int] = [:]
        var threads: Int = 0
        /// Threads that are asleep, and that nobody has yet woken.
        var idle: Int = 0
    }

    private static let idleSeconds: Double = 5
    private let width: Int
    private let backlog: Int
    private let state: Locked<State> = Locked(State())
    private let wakeUp: DispatchSemaphore = DispatchSemaphore(value: 0)

    package init(width: Int, backlog: Int) {
        self.width = width
        self.backlog = backlog
    }

    package var isIdle: Bool { state.withLock { $0.waiting.isEmpty && $0.idle == $0.threads } }

    /// Returns false, and drops the work, when too much is already waiting. `owner` is any number that stands for one.
    package func submit(for owner: Int? = nil, _ work: @escaping Work) -> Bool {
        state.withLock { state in
            let own: Int = owner == nil ? 0 : state.waiting.count { $0.owner == owner }
            guard state.waiting.count + own < backlog else { return false }
            state.waiting.append((owner, work))
            if state.idle > 0 {
                state.idle -= 1
                wakeUp.signal()
            } else if state.threads < width {
                state.threads += 1
                startThread { [self] in while let item: Item = next() { run(item) } }
            }
            return true
        }
    }

    private func run(_ item: Item) {
        item.work()
        guard let owner: Int = item.owner else { return }
        state.withLock { $0.running[owner] = $0.running[owner].flatMap { $0 > 1 ? $0 - 1 : nil } }
    }

    /// The oldest work of whoever has the least running. An owner always leaves one thread to the others.
    private func take(from state: inout State) -> Item? {
        func load(_ index: Int) -> Int { state.waiting[index].owner.flatMap { state.running[$0] } ?? 0 }
        let places: Range<Int> = state.waiting.indices
        guard let index: Int = places.first(where: { load($0) == 0 }) ?? places.min(by: { load($0) < load($1) }),
            load(index) < max(1, width - 1)
        else { return nil }
        if let owner: Int = state.waiting[index].owner { state.running[owner, default: 0] += 1 }
        return state.waiting.remove(at: index)
    }

    /// Nil when this thread has been idle long enough to end.
    private func next() -> Item? {
        while true {
            let item: Item? = state.withLock { state in
                let item: Item? = take(from: &state)
                if item == nil { state.idle += 1 }
                return item
            }
            if let item { return item }
            guard wakeUp.wait(timeout: .now() + WorkPool.idleSeconds) == .timedOut else { continue }
            let ends: Bool = state.withLock { state in
                // Work may have come between the timeout and the lock.
                guard wakeUp.wait(timeout: .now()) == .timedOut else { return false }
                state.idle = state.idle - 1
                state.threads = state.threads - 1
                return true
            }
            if ends { return nil }
        }
    }
}
