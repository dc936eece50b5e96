import Dispatch
import Testing
import WhistleStorage
import WhistleSystem

/// Gives each test of a suite a turn on the machine, and a time limit that starts with its turn.
/// Left alone, every test starts at once, and hundreds of servers share the cores.
package struct Bounded: SuiteTrait, TestTrait {
    /// It only turns a hang into a failure.
    private static let limitSeconds = 600.0
    private static let turns: Turns = {
        // As a server does. No test has opened a database before the first turn.
        SQLiteDatabase.prepareForManyThreads()
        return Turns()
    }()

    package var isRecursive: Bool { true }

    package func provideScope(
        for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void
    ) async throws {
        await Bounded.turns.take()
        // A thread that is blocked cannot be cancelled, so the whole run ends.
        let alarm = DispatchWorkItem { fatalError("\(test.id) ran for more than \(Bounded.limitSeconds) seconds.") }
        DispatchQueue.global().asyncAfter(deadline: .now() + Bounded.limitSeconds, execute: alarm)
        defer {
            alarm.cancel()
            Task { await Bounded.turns.giveBack() }
        }
        try await function()
    }
}

#if compiler(>=6.1)
    extension Bounded: TestScoping {}
#endif

extension Trait where Self == Bounded {
    package static var bounded: Bounded { Bounded() }
}

private actor Turns {
    private var free = 4 * processorCount
    private var waiting: [CheckedContinuation<Void, Never>] = []

    func take() async {
        if free > 0 { free -= 1 } else { await withCheckedContinuation { waiting.append($0) } }
    }

    func giveBack() {
        if waiting.isEmpty { free += 1 } else { waiting.removeFirst().resume() }
    }
}
