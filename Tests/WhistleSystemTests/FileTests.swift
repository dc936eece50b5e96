import Dispatch
import Glibc
import TestSupport
import Testing
import WhistleSystem

@Suite(.bounded)
struct FileTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test func hashMatchesThePublishedVector() throws {
        let hash = try Digest.of(File(scratch.write("abc", text: "abc")))
        #expect(hash == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
    }

    @Test func aFailedWriteLeavesTheOldFileAndNothingElse() async throws {
        let target = try scratch.write("out", text: "old")
        let failure = await problem {
            try OutputFile(target, overwriting: true).write { file in
                try file.write([1, 2, 3])
                throw Problem(.diskFull, "", hint: "")
            }
        }
        #expect(failure?.code == .diskFull)
        #expect(try scratch.root.entries() == ["out"] && target.readText() == "old")
    }

    @Test func aFileThatAppearsDuringTheWriteIsNotReplaced() async throws {
        let output = try OutputFile(scratch["out"], overwriting: false)
        let failure = await problem { try output.write { _ in try scratch.write("out", text: "theirs") } }
        #expect(failure?.code == .alreadyExists)
        #expect(try scratch.root.entries() == ["out"] && scratch["out"].readText() == "theirs")
    }

    @Test func overwritingFollowsALinkAndSparesAPipe() async throws {
        let real = try scratch.write("real", text: "old")
        symlink(real.cString, scratch["link"].cString)
        mkfifo(scratch["pipe"].cString, 0o600)
        try OutputFile(scratch["link"], overwriting: true).write { try $0.write(Array("new".utf8)) }
        #expect(try real.readText() == "new")
        #expect(await problem { try OutputFile(scratch["pipe"], overwriting: true) }?.code == .invalidInput)
    }

    @Test func pathsSplitIntoTheirParts() {
        let path: LocalPath = "a/b.c/Take 1.old.WAV"
        #expect((path.parent, path.stem, path.fileExtension) == ("a/b.c", "Take 1.old", "wav"))
        #expect(
            LocalPath(".hidden").fileExtension == "" && LocalPath("x").parent == "." && LocalPath("/x").parent == "/")
        #expect(LocalPath(bytes: Array("é/".utf8) + [0xE9]).description == "é/é")
    }

    @Test func parallelResultsKeepTheirOrder() {
        let hasPassedFirst = DispatchSemaphore(value: 0)
        let results = Array(0..<300).parallelMap(width: 2) { number in
            if number == 0 { hasPassedFirst.wait() }
            if number == 100 { hasPassedFirst.signal() }
            return number * 2
        }
        #expect(results == (0..<300).map { $0 * 2 })
    }

    @Test func parallelWorkRunsOnlySoFarAhead() {
        let started = Locked(0)
        let map = ParallelMap(Array(0..<1000), lookahead: 5) { _ in started.withLock { $0 += 1 } }
        #expect(map.take(most: 3, within: 60).count == 3)
        map.stop()
        #expect(started.withLock { $0 } <= 8)
    }
}
