import Dispatch
import TestSupport
import Testing
import WhistleSystem

@Suite(.bounded)
struct ConcurrencyTests {
    @Test func outOfOrderASlowItemHoldsBackNoOthers() async throws {
        let gate = DispatchSemaphore(value: 0)
        let map = ParallelMap([0, 1, 2], width: 2, lookahead: 3, keepsOrder: false) { item in
            if item == 0 { gate.wait() }
            return item
        }
        defer { map.stop() }
        #expect(try await offload { _ in map.take(most: 2, within: 60) } == [1, 2])
        gate.signal()
        #expect(try await offload { _ in map.take(most: 2, within: 60) } == [0] && map.isFinished)
    }
}
