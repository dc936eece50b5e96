import WhistleSystem

/// Notices that another file has been copied over a database that is open.
///
/// In WAL mode only a checkpoint writes to the main file, and each leaves its mark in the WAL's index. So a file that has
/// changed with no checkpoint was changed by something else.
final class OverwriteWatch: Sendable {
    /// From SQLite's "WAL-mode File Format".
    private struct Checkpoints: Equatable {
        let salts: UInt64
        let framesDone: UInt32
        let framesBegun: UInt32

        init(in index: UnsafeRawPointer) {
            salts = index.loadUnaligned(fromByteOffset: 32, as: UInt64.self)
            framesDone = index.loadUnaligned(fromByteOffset: 96, as: UInt32.self)
            framesBegun = index.loadUnaligned(fromByteOffset: 128, as: UInt32.self)
        }
    }

    private struct State {
        var last: (checkpoints: Checkpoints, file: FileStatus)?
        var isOverwritten: Bool = false
    }

    private let state: Locked<State> = Locked(State())

    /// Once it has failed, it always does.
    func check(_ path: LocalPath, walIndex: UInt) throws {
        guard let index = UnsafeRawPointer(bitPattern: walIndex) else { return }
        let before = Checkpoints(in: index)
        let file: FileStatus? = try path.status()
        let isBetweenCheckpoints: Bool = before.framesDone == before.framesBegun && before == Checkpoints(in: index)
        let isOverwritten: Bool = state.withLock { state in
            guard let file, isBetweenCheckpoints else { return state.isOverwritten }
            if let last = state.last, last.checkpoints == before,
                (last.file.size, last.file.modified) != (file.size, file.modified)
            {
                state.isOverwritten = true
            }
            state.last = (before, file)
            return state.isOverwritten
        }
        guard isOverwritten else { return }
        throw Problem(
            .busy, "'\(path)' has been overwritten while it was in use.",
            hint:
                "Nothing more is saved there. Stop Whistle, remove the files beside it that end in -wal and -shm, and start it again."
        )
    }
}
