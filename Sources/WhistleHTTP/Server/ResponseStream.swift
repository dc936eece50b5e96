import CHTTPLibraries
import Dispatch
import WhistleSystem

/// A body that is written over time. While it has nothing to send, its connection is parked and costs no thread.
package final class ResponseStream: @unchecked Sendable {
    private struct State {
        var unsent: ArraySlice<UInt8> = []
        var isFinished: Bool = false
        var isBroken: Bool = false
        var wake: (() -> Void)?
    }

    private let state: Locked<State> = Locked(State())

    /// Signalled when the client has taken something, or has gone.
    private let progress: DispatchSemaphore = DispatchSemaphore(value: 0)
    /// The size of the connection's buffer.
    let blockBytes: Int

    package init(blockBytes: Int = 256) { self.blockBytes = blockBytes }

    /// True once it has been finished, or the client has gone. A parked connection finds that out only by writing.
    package var isFinished: Bool { state.withLock { $0.isFinished } }

    /// Whether the client has taken all that was written.
    package var isDrained: Bool { state.withLock { $0.unsent.isEmpty } }

    package func write(_ bytes: [UInt8]) {
        update { state in
            if state.isFinished { return }
            if state.unsent.isEmpty { state.unsent = bytes[...] } else { state.unsent += bytes }
        }
    }

    /// Blocks while the client is behind, and throws if it has gone.
    package func writeWhenReady(_ bytes: [UInt8]) throws {
        while state.withLock({ $0.unsent.count >= blockBytes && !$0.isFinished }) { progress.wait() }
        if isFinished { throw Problem.cancelled }
        write(bytes)
    }

    /// Ends the body after what has been written.
    package func finish() {
        update { $0.isFinished = true }
        progress.signal()
    }

    /// Closes the connection instead, which tells the client that the body is not whole.
    package func breakOff() {
        state.withLock { $0.isBroken = true }
        finish()
    }

    /// Returns the number of bytes given, -1 at the end, or -2 if it was broken off. With none to give, it calls `park`, which returns how
    /// to wake the connection.
    func read(into buffer: UnsafeMutableRawBufferPointer, park: () -> () -> Void) -> Int {
        state.withLock { state in
            let count: Int = min(buffer.count, state.unsent.count)
            state.unsent.prefix(count).withUnsafeBytes(buffer.copyMemory)
            if state.unsent.count >= blockBytes { progress.signal() }
            state.unsent = count == state.unsent.count ? [] : state.unsent.dropFirst(count)
            if count > 0 { return count }
            if state.isFinished { return state.isBroken ? -2 : -1 }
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
