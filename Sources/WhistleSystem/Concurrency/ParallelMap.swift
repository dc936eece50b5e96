import Dispatch

/// Transforms items on all cores and hands the results back in the items' order, or as they are finished.
package final class ParallelMap<Output: Sendable>: Sendable {
    private struct Progress {
        var started: Int = 0
        var taken: Int = 0
        var finished: [Int: Output] = [:]
        var isStopped: Bool = false
    }

    private let count: Int
    private let width: Int
    private let keepsOrder: Bool
    private let progress: Locked<Progress> = Locked(Progress())
    private let arrivals: DispatchSemaphore = DispatchSemaphore(value: 0)
    private let vacancies: DispatchSemaphore = DispatchSemaphore(value: 0)
    private let workers: DispatchGroup = DispatchGroup()

    /// Starts at once. No more than `lookahead` results wait to be taken. Call `stop` when done.
    package init<Input: Sendable>(
        _ items: [Input], width: Int = processorCount, lookahead: Int, keepsOrder: Bool = true,
        transform: @escaping @Sendable (Input) -> Output
    ) {
        count = items.count
        self.width = width
        self.keepsOrder = keepsOrder
        for _ in 0..<lookahead { vacancies.signal() }
        for _ in 0..<width {
            startThread(in: workers) { [self] in
                while let index: Int = claim() {
                    let output: Output = transform(items[index])
                    progress.withLock { $0.finished[index] = output }
                    arrivals.signal()
                }
            }
        }
    }

    package var isFinished: Bool { progress.withLock { $0.taken == count } }

    /// The next results: `most` of them, or as many as are ready when the time is up.
    package func take(most: Int, within seconds: Double) -> [Output] {
        let deadline: DispatchTime = .now() + seconds
        var outputs: [Output] = []
        while outputs.count < most, !isFinished {
            if let output: Output = takeOne() {
                outputs.append(output)
                vacancies.signal()
            } else if arrivals.wait(timeout: deadline) == .timedOut {
                break
            }
        }
        return outputs
    }

    /// The next result, however long it takes. There must be one to come.
    package func next() -> Output {
        while true {
            if let output: Output = take(most: 1, within: 60).first { return output }
        }
    }

    /// Starts no more items, and waits for those under way.
    package func stop() {
        progress.withLock { $0.isStopped = true }
        for _ in 0..<width { vacancies.signal() }
        workers.wait()
    }

    private func claim() -> Int? {
        vacancies.wait()
        return progress.withLock { progress in
            guard !progress.isStopped, progress.started < count else { return nil }
            progress.started += 1
            return progress.started - 1
        }
    }

    private func takeOne() -> Output? {
        progress.withLock { progress in
            let next: Int? = keepsOrder ? progress.taken : progress.finished.keys.min()
            let output: Output? = next.flatMap { progress.finished.removeValue(forKey: $0) }
            if output != nil { progress.taken += 1 }
            return output
        }
    }
}

extension Array where Element: Sendable {
    /// `map` on all cores.
    package func parallelMap<Output: Sendable>(
        width: Int = processorCount, _ transform: @escaping @Sendable (Element) -> Output
    ) -> [Output] {
        let map: ParallelMap<Output> = ParallelMap(self, width: width, lookahead: count, transform: transform)
        defer { map.stop() }
        return indices.map { _ in map.next() }
    }
}
