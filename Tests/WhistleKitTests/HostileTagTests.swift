import TestSupport
import Testing

@testable import WhistleKit

@Suite(.bounded)
struct HostileTagTests {
    func bigEndian(_ number: Int) -> [UInt8] { [24, 16, 8, 0].map { UInt8(number >> $0 & 255) } }

    /// Chapters within chapters, which TagLib follows until its stack ends.
    var nestedChapters: [UInt8] {
        let rest: [UInt8] = [0, 0, 99] + [UInt8](repeating: 0, count: 17)
        return (1...20_000).reversed().flatMap { (depth: Int) -> [UInt8] in
            Array("CHAP".utf8) + bigEndian(28 * depth - 10) + rest
        }
    }

    func synchsafe(_ number: Int) -> [UInt8] { [21, 14, 7, 0].map { UInt8(number >> $0 & 127) } }

    /// It is small enough to be read without a child process, were it not compressed.
    func packedTitle(version: UInt8) throws -> [UInt8] {
        let script = "import sys, zlib; sys.stdout.buffer.write(zlib.compress(b'\\0' + b'a' * 80_000_000))"
        let size = version == 3 ? bigEndian : synchsafe
        let body = try size(80_000_001) + runTool("python3", ["-c", script])
        return Array("TIT2".utf8) + size(body.count) + [0, version == 3 ? 0x80 : 0x09] + body
    }

    @Test(arguments: [(true, 3), (false, 3), (false, 4)])
    func aTagThatWouldCrashOrFillTheMemoryCostsOnlyTheTags(isNested: Bool, version: Int) async throws {
        let world = try await World()
        try await RecordingFile(world.clip()).convert(to: world.scratch["plain.mp3"])
        let frames = try isNested ? nestedChapters : packedTitle(version: UInt8(version))
        let header = Array("ID3".utf8) + [UInt8(version), 0, 0] + synchsafe(frames.count)
        try world.scratch.write("memos/a.mp3", header + frames + world.scratch["plain.mp3"].read())
        _ = try world.clip("memos/b.wav")
        let files = try await world.ada.imported(Import([world.scratch["memos"]]))
        #expect(files.map(\.outcome) == [.imported, .imported])
        #expect(files[0].warnings.contains { $0.includes("tags are damaged or too large") })
    }

    @Test func aFolderThatIsTooDeepFailsByItself() async throws {
        let world = try await World()
        _ = try [world.clip("memos/a.wav"), world.clip("memos/\(String(repeating: "b/", count: 150))c.wav")]
        let files = try await world.ada.imported(Import([world.scratch["memos"]]))
        #expect(files.map(\.outcome) == [.imported, .failed] && files[1].reason?.includes("100 folders deep") == true)
    }
}
