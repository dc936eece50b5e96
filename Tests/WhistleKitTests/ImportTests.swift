import FoundationEssentials
import Glibc
import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct ImportTests {
    let world: World
    var folder: LocalPath { world.scratch["memos"] }

    init() async throws { world = try await World() }

    func outcomes(_ request: Import, by person: (any WhistleService)? = nil) async throws -> [String: ImportedFile
        .Outcome]
    {
        let files = try await (person ?? world.ada).imported(request)
        #expect(files.allSatisfy { $0.id != nil || $0.reason != nil || request.isDryRun })
        return Dictionary(
            uniqueKeysWithValues: files.map { (String($0.path.dropFirst(folder.description.count + 1)), $0.outcome) })
    }

    @Test func everyFileOfAMessyFolderGetsAnOutcome() async throws {
        let first = try world.clip("memos/a/first.WAV")
        _ = try world.clip("memos/no extension")
        _ = try world.clip("memos/line\nbreak.wav")
        _ = try world.clip("memos/._sidecar.wav")
        try (folder / LocalPath(bytes: [0x63, 0xE9])).write(Clip.tone(300).wav)
        try world.scratch.write("memos/b/copy.wav", first.read())
        try world.scratch.write("memos/broken.mp3", text: "not audio")
        try world.scratch.write("memos/broken.dat", Array(first.read().prefix(20)))
        try world.scratch.write("memos/empty.wav", [])
        try world.scratch.write("memos/empty.txt", [])
        try world.scratch.write("memos/silent", Clip.tone(peak: 0).wav)
        try world.scratch.write("memos/notes.txt", [0xFF, 0xFE, 0x41, 0])
        try world.scratch.write("memos/cover.jpg", [0xFF, 0xD8, 0xFF, 0xE0, 0, 0])
        try world.scratch.write(
            "memos/mute.mp4", Clip.tone().encoded("-f lavfi -i color=size=16x16:duration=1 -an -c:v mpeg4 -f mp4"))
        mkfifo((folder / "pipe.wav").cString, 0o600)
        for (name, target) in [
            ("loop", "."), ("circle", "circle"), ("gone.wav", "nowhere"), ("linked.wav", "\(try world.clip())"),
        ] {
            symlink(target, (folder / name).cString)
        }
        let groups: [ImportedFile.Outcome: [String]] = [
            .imported: ["a/first.WAV", "no extension", "line\nbreak.wav", "cé", "linked.wav"],
            .duplicate: ["b/copy.wav"],
            .failed: ["broken.mp3", "broken.dat", "empty.wav", "silent"],
            .skipped: [
                "._sidecar.wav", "empty.txt", "notes.txt", "cover.jpg", "mute.mp4", "pipe.wav", "loop", "circle",
                "gone.wav",
            ],
        ]
        let expected = Dictionary(
            uniqueKeysWithValues: groups.flatMap { outcome, names in names.map { ($0, outcome) } })
        let snapshot = {
            try folder.files().map { try "\($0) \($0.status()?.modified.milliseconds ?? 0) \(Digest.of($0.read()))" }
        }
        let before = try snapshot()

        #expect(try await outcomes(Import([folder], isDryRun: true)) == expected)
        #expect(try world.storedFiles().isEmpty && world.count("whistle") == 0)
        #expect(try await outcomes(Import([folder])) == expected)
        #expect(
            try await world.ada.ids(ListWhistles(visibility: .private)).count == 5 && world.storedFiles().count == 5)
        #expect(try snapshot() == before)
    }

    @Test func genreAndDateComeFromTagsOrTheFile() async throws {
        let tagged = try Clip.tone().encoded(
            "-metadata date=1987-06-05 -f flac", ["-metadata", "genre=Indie Rock; Live"])
        try world.scratch.write("memos/trip/a.flac", tagged)
        try world.scratch.write(
            "memos/b.m4a",
            Clip.tone().encoded("-metadata creation_time=2020-02-03T04:05:06Z -metadata genre=Polka -f ipod"))
        try world.scratch.write(
            "memos/c.wav",
            Clip.tone().encoded(
                "-write_bext 1 -metadata origination_date=2011-12-13 -metadata origination_time=14:15:16 -f wav"))
        let time = timeval(tv_sec: 1_000_000_000, tv_usec: 0)
        utimes(try world.clip("memos/d.wav").cString, [time, time])
        _ = try await world.ada.imported(Import([folder]))

        let found = try await world.ada.all(ListWhistles(sort: .title))
        #expect(
            found.map(\.genre) == ["Rock", "Unknown", "Unknown", "Unknown"] && found.allSatisfy { $0.title == nil })
        let dates = ["1987-06-05", "2020-02-03T04:05:06Z", "2011-12-13 14:15:16", "2001-09-09T01:46:40Z"]
        #expect(found.map(\.recordedAt) == dates.map { Date(yearFirst: $0) })
        #expect(found[0].origin?.path == "trip/a.flac" && found[0].origin?.tags["genre"] == "Indie Rock; Live")
    }

    @Test func aSecondImportDecodesOnlyWhatIsNew() async throws {
        let names = Locked([String]())
        _ = try world.clip("memos/old.wav")
        _ = try await world.ada.imported(Import([folder]))
        _ = try world.clip("memos/new.wav")
        var library = world.library
        library.decoder = Watched { file in names.withLock { $0.append(LocalPath(file.name).name) } }
        #expect(try await outcomes(Import([folder]), by: library) == ["old.wav": .duplicate, "new.wav": .imported])
        #expect(names.withLock { $0 } == ["new.wav"])
        #expect(try await outcomes(Import([folder]), by: world.bo) == ["old.wav": .imported, "new.wav": .imported])
    }

    @Test func anUnchangedFileIsNotReadAgain() throws {
        let path = try world.clip("memos/old.wav")
        let cache = world.library.options.cache
        var request = Import([folder])
        func isRead(later: Double = 10) throws -> Bool {
            let hashes = try RememberedHashes(for: request, in: cache, now: Date() + later)
            // Reading stops at once when it is cancelled.
            let cancelled = Cancellation()
            cancelled.cancel()
            let wasRead = (try? hashes.hash(of: File(path), cancelled)) == nil
            #expect(try hashes.hash(of: File(path), Cancellation()) == AssetID(of: File(path)))
            try hashes.save()
            return wasRead
        }
        #expect(try [isRead(later: -60), isRead(), isRead()] == [true, true, false])

        // Other bytes, with the same size and date.
        let copy = try world.scratch.write("copy.wav", path.read())
        try runTool("touch", ["-r", "\(path)", "\(copy)"])
        try File(path, flags: O_WRONLY).write([0])
        try runTool("touch", ["-r", "\(copy)", "\(path)"])
        #expect(try [isRead(), isRead()] == [true, false])

        let mistaken = try RememberedHashes(for: request, in: cache, now: Date() + 10)
        try mistaken.forget(mistaken.hash(of: File(path), Cancellation()))
        try mistaken.save()
        #expect(try [isRead(), isRead()] == [true, false])

        let memory = try #require(cache.folder.files().first { $0.name == "hashes" })
        var bytes = try memory.read()
        bytes[bytes.count - 2] = bytes[bytes.count - 2] == 48 ? 49 : 48
        try memory.write(bytes)
        #expect(try [isRead(), isRead()] == [true, false])
        request.rehashes = true
        #expect(try isRead())
    }

    @Test func whatWasDeletedStaysDeletedUntilAskedFor() async throws {
        _ = try world.clip("memos/imported.wav")
        try await world.post(file: world.clip("memos/uploaded.wav"))
        _ = try await world.ada.imported(Import([folder]))
        try await world.ada.perform(DeleteWhistles(world.ada.ids()))
        #expect(try await outcomes(Import([folder])) == ["imported.wav": .skipped, "uploaded.wav": .imported])
        #expect(
            try await outcomes(Import([folder], again: true)) == [
                "imported.wav": .imported, "uploaded.wav": .duplicate,
            ])
    }

    @Test func aPathMatchesWholeFoldersHoweverItIsWritten() async throws {
        for name in ["day 1/a.wav", "day 1/deep/b.wav", "day 10/c.wav", "Cafe\u{301}/d.wav"] {
            _ = try world.clip("memos/\(name)")
        }
        _ = try await world.ada.imported(Import([folder]))
        let counts = [
            "day 1": 2, "day 1/": 2, "memos/day 1": 2, "\(folder)/day 1": 2, "memos": 4, "day 1/a.wav": 1, "Café": 1,
            "day": 0, "day %": 0,
        ]
        for (path, count) in counts {
            #expect(try await world.ada.ids(ListWhistles(path: path)).count == count, "\(path)")
        }
    }

    @Test func aPathThatReadsTwoWaysTakesTheNarrower() async throws {
        for name in ["memos/a.wav", "diary/b.wav"] { _ = try world.clip("memos/\(name)") }
        _ = try await world.ada.imported(Import([folder]))
        #expect(try await world.ada.all(ListWhistles(path: "memos")).map(\.origin?.path) == ["memos/a.wav"])
    }

    @Test func theLibraryDoesNotImportItself() async throws {
        try await world.post(by: world.bo, file: world.clip("a.wav"))
        let files = try await world.library.imported(Import([world.scratch.root]))
        #expect(files.map(\.outcome) == [.imported, .skipped])
    }

    @Test func memosThatAreDecodedTogetherEachKeepTheirOwnOutcome() async throws {
        let memos = try (0..<4).map {
            try Clip.tone(seconds: 1 + Double($0)).encoded("-f ipod", ["-metadata", "title=\($0)"])
        }
        try await world.post(file: world.scratch.write("held.m4a", memos[1]))
        let contents = [memos[0], Array("words".utf8), memos[1], memos[2], Clip.tone().wav, memos[3]]
        for (index, content) in (contents + contents).enumerated() {
            try world.scratch.write("memos/\(10 + index).m4a", content)
        }
        let files = try await world.ada.imported(Import([folder]))
        #expect(files.prefix(6).map(\.outcome) == [.imported, .failed, .duplicate, .imported, .imported, .imported])
        for (index, number) in [0: 0, 3: 2, 5: 3] {
            let whistle = try await world.ada.perform(GetWhistle(#require(files[index].id)))
            #expect(
                whistle.origin?.tags["title"] == "\(number)"
                    && abs((whistle.audio?.seconds ?? 0) - Double(number + 1)) < 0.3)
        }
    }

    @Test func aMissingFolderImportsNothing() async throws {
        _ = try world.clip("memos/a.wav")
        #expect(
            await problem { try await world.ada.imported(Import([folder, world.scratch["typo"]])) }?.code == .notFound)
        #expect(try world.count("whistle") == 0)
    }

    @Test func aFileThatChangesWhileItIsReadIsNotStored() async throws {
        _ = try world.clip("memos/growing.wav")
        var library = world.library
        library.decoder = Watched { try File(LocalPath($0.name), flags: O_WRONLY | O_APPEND).write([0, 0]) }
        #expect(try await outcomes(Import([folder]), by: library) == ["growing.wav": .failed])
        #expect(try world.storedFiles().isEmpty)
    }
}

/// Decodes for real, and then tells the test.
private struct Watched: RecordingDecoder {
    let afterwards: @Sendable (File) throws -> Void

    func inspect(_ file: File, limits: Limits, cancellation: Cancellation) throws -> Analysis {
        let analysis = try InProcessDecoder().inspect(file, limits: limits, cancellation: cancellation)
        try afterwards(file)
        return analysis
    }

    func inspect(record: File, limits: Limits, cancellation: Cancellation) throws -> Analysis {
        try InProcessDecoder().inspect(record: record, limits: limits, cancellation: cancellation)
    }

    func convert(
        _ file: File, seconds: Double, to conversion: Conversion, into target: File, cancellation: Cancellation
    ) {
        Issue.record("An import converts nothing.")
    }
}
