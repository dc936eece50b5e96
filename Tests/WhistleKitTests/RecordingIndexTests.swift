import Dispatch
import TestSupport
import Testing

@testable import WhistleKit

struct RecordingIndexTests {
    @Test func aSearchWithAnOlderViewLeavesTheNewerIndexAlone() async throws {
        let world = try await World()
        let library = world.library
        @Sendable func indexed(_ context: Context) throws -> Int {
            try context.indexes.open("recordings", source: context.melodies).count
        }
        _ = try await world.postQuietly(world.take(of: 1))
        let (hasBegun, go) = (Locked(false), DispatchSemaphore(value: 0))
        async let older = offload { _ in
            try library.read { context in
                hasBegun.withLock { $0 = true }
                go.wait()
                return try indexed(context)
            }
        }
        defer { go.signal() }
        #expect(try await eventually { hasBegun.withLock { $0 } })
        _ = try await world.postQuietly(world.take(of: 2))
        #expect(try library.read(indexed) == 2)
        go.signal()
        #expect(try await older == 2)
    }
}
