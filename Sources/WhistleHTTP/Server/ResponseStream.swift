import CHTTPLibraries
import WhistleSystem

/// A body that is written over time. While it has nothing to send, its connection is parked and costs no thread.
package final class ResponseStream: @unchecked Sendable {
    private struct State {
        var unsent: ArraySlice<UInt8> = []
        var isFinished: Bool = false
        var wake: (() -> Void)?
    }

    private let state: Locked<State> = Locked(State())

    package init() {}

    /// True once it has been finished, or the client has gone. A parked connection finds that out only by writing.
    package var isFinished: Bool { state.withLock { $0.isFinished } }

    /// Whether the client has taken all that was written.
    package var isDrained: Bool { state.withLock { $0.unsent.isEmpty } }

    package func write(_ bytes: [UInt8]) {
        update { state in
            if !state.isFinished { state.unsent = state.unsent.isEmpty ? bytes[...] : state.unsent + bytes }
        }
    }

    /// Ends the body after what has been written.
    package func finish() { update { $0.isFinished = true } }

    /// Returns the number of bytes given, or -1 at the end. With none to give, it calls `park`, which returns how
    /// to wake the connection.
    func read(into buffer: UnsafeMutableRawBufferPointer, park: () -> () -> Void) -> Int {
        state.withLock { state in
            let count: Int = min(buffer.count, state.unsent.count)
            buffer.copyBytes(from: state.unsent.prefix(count))
            state.unsent = count == state.unsent.count ? [] : state.unsent.dropFirst(count)
            if count > 0 { return count }
            if state.isFinished { return -1 }
            state.wake = park()
            return 0
        }
    }

    private func update(_ change: (inout State) -> Void) {
        state.withLock { state in
            change(&state)
            state.wake?()
            state.wake = nil
        }
    }
}
