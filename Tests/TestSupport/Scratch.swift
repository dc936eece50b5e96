import Glibc
import WhistleSystem

/// A folder of a test's own, removed when the test's suite value goes.
package final class Scratch: Sendable {
    package let root: LocalPath

    package init() throws {
        root = try (LocalPath(environmentVariable("TMPDIR") ?? "/tmp") / "whistle-test-\([UInt8].random(count: 6).hex)")
            .absolute()
        try root.createFolder()
    }

    deinit { try? root.removeTree() }

    package subscript(name: String) -> LocalPath { root / name }

    @discardableResult
    package func write(_ name: String, _ bytes: [UInt8]) throws -> LocalPath { try self[name].write(bytes) }

    @discardableResult
    package func write(_ name: String, text: String) throws -> LocalPath { try write(name, Array(text.utf8)) }
}

package let projectRoot = LocalPath(#filePath).parent.parent.parent

extension LocalPath {
    @discardableResult
    package func write(_ bytes: [UInt8]) throws -> LocalPath {
        try parent.createFolder()
        try remove()
        try File(self, flags: O_WRONLY | O_CREAT, mode: 0o700).write(bytes)
        return self
    }

    package func read() throws -> [UInt8] { try File(self).contents(limit: .max) }

    package func readText() throws -> String { String(decoding: try read(), as: UTF8.self) }

    /// Every regular file under this folder.
    package func files() throws -> [LocalPath] {
        try entries().flatMap { name in
            let kind = try (self / name).status(followingLinks: false)?.kind
            return kind == .folder ? try (self / name).files() : kind == .regular ? [self / name] : []
        }
    }

    package func flipLastBit() throws {
        var bytes = try read()
        bytes[bytes.count - 1] ^= 1
        try write(bytes)
    }
}

/// The problem that `work` throws, if any.
package func problem(_ work: () async throws -> some Any) async -> Problem? {
    do {
        _ = try await work()
        return nil
    } catch {
        return Problem(error)
    }
}

/// SplitMix64, so that a failing property test fails again.
package struct Seeded: RandomNumberGenerator {
    private var state: UInt64

    package init(_ seed: Int) { state = UInt64(seed) }

    package mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        var mixed = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
        mixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
        return mixed ^ mixed >> 31
    }
}
