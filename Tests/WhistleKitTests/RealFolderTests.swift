import FoundationEssentials
import TestSupport
import Testing

@testable import WhistleKit

/// Folders, sheets and exports as other programs leave them.
@Suite(Contract(), .bounded)
struct RealFolderTests {
    let world: World
    var folder: LocalPath { world.scratch["memos"] }

    init() async throws { world = try await World() }

    @Test func leftoversAreSkippedUntilTheyAreAskedFor() async throws {
        let leftovers = [
            "#recycle/a.wav", "$RECYCLE.BIN/S-1/$R1.wav", ".Trash-1000/files/a.wav", "trip/@eaDir/a.wav",
            ".stversions/a~1.wav",
            ".trashed-1700000000-a.wav", ".pending-1700000000-a.wav", "a.wav.crdownload", ".syncthing.a.wav.tmp",
            ".a.wav.x7Ab3Q",
        ]
        for name in leftovers + ["Trash/kept.wav", "part.wav", "2.Part/a.wav", "~Ideas~/a.wav", ".hidden.wav"] {
            _ = try world.clip("memos/" + name)
        }
        var request = Import([folder])
        let skipped = try await world.ada.imported(request).filter { $0.outcome != .imported }
        #expect(skipped.count == leftovers.count && skipped.allSatisfy { $0.reason?.includes("--everything") == true })
        #expect(try await world.ada.importFiles(Import([folder / "#recycle"], isDryRun: true)) { _ in }.imported == 1)
        request.includesLeftovers = true
        #expect(try await world.ada.importFiles(request) { _ in }.imported == leftovers.count)
    }

    @Test func whatStandsForRecordingsIsCountedAndExplained() async throws {
        let files: [(name: String, text: String, advice: String)] = [
            (".Lullaby.m4a.icloud", "bplist00", "ownload"), ("a.wav.nextcloud", " ", "ownload"),
            ("online.mp3", "", "ownload"),
            ("lfs.flac", "version https://git-lfs.github.com/spec/v1", "ownload"),
            ("old.ZIP", "PK\u{3}\u{4}", "Unpack"),
            ("tapes.tar.gz", "x", "Unpack"), ("backup", "PK\u{3}\u{4}", "Unpack"), ("song.aup3", "SQLite", "Export"),
            (".cat.jpg.icloud", "bplist00", "not a recording"), ("lyrics.docx", "PK\u{3}\u{4}", "not a recording"),
        ]
        for file in files { try world.scratch.write("memos/" + file.name, text: file.text) }
        let outcomes = try await world.ada.imported(Import([folder]))
        for file in files {
            #expect(
                outcomes.first { $0.path.hasSuffix(file.name) }?.reason?.includes(file.advice) == true, "\(file.name)")
        }
        #expect(try await world.ada.importFiles(Import([folder])) { _ in }.outOfReach == 8)
    }

    @Test(arguments: [("04.03.2025", "2025-03-04"), ("04.23.2025", "2025-04-03"), ("4.3.25", "2025-03-04")])
    func aDottedDateIsDayFirstUnlessItsColumnShowsOtherwise(other: String, expected: String) async throws {
        _ = try (world.clip("memos/a.wav"), world.clip("memos/b.wav"))
        var request = Import([folder])
        request.notes = NotesSheet(
            try world.scratch.write("notes.csv", text: "file;date\na.wav;04.03.2025\nb.wav;\(other)\n"))
        let id = try #require(await world.ada.imported(request)[0].id)
        #expect(try await world.ada.perform(GetWhistle(id)).recordedAt?.localText.prefix(10) == expected[...])
    }

    @Test(arguments: [
        "json.dumps(dict(reversed(d.items())), indent=4).encode()", "json.dumps(d, sort_keys=True).encode('utf-16')",
        """
        json.dumps({'whistles': [{k: v for k, v in w.items() if v} for w in d['whistles']], 'version': 1.0, 'format': \
        d['format']}).encode('utf-8-sig')
        """,
    ])
    func anExportIsKnownHoweverItIsRewritten(rewriting: String) async throws {
        for _ in 0..<3 { try await world.post(.init(comment: "From an advert")) }
        try await world.ada.export(Export(to: folder))
        let records = folder / "whistles.json"
        try records.write(
            runTool(
                "python3",
                [
                    "-c", "import json, sys; d = json.load(open(sys.argv[1])); sys.stdout.buffer.write(\(rewriting))",
                    "\(records)",
                ]))
        _ = try await world.bo.imported(Import([folder]))
        #expect(
            try await world.bo.all(ListWhistles(user: "bo")).map(\.comment)
                == Array(repeating: "From an advert", count: 3))
    }

    @Test func recordsThatCannotBeUsedAreAnError() async throws {
        let (kept, _) = try await (world.post(), world.post())
        var export = Export(to: folder, format: .xml)
        export.selection = [kept.id]
        #expect(try await world.ada.export(export).whistles == 1)
        #expect(await problem { try await world.bo.export(export) }?.code == .notFound)
        export.selection = []
        #expect(await problem { try await world.ada.export(export) }?.code == .invalidInput)
        #expect(try await world.bo.imported(Import([folder], isDryRun: true)).map(\.outcome) == [.imported, .failed])
        for text in ["", "[]", "{\"whistles\": ["] {
            try world.scratch.write("memos/whistles.json", text: text)
            #expect(
                await problem { try await world.bo.imported(Import([folder])) }?.message.includes("damaged") == true)
        }
    }

    @Test func aListInAFieldIsFoundByAnyOfItsItems() async throws {
        let listed = try await world.post(.init(fields: ["tags": "Calm, slow; Café"]))
        try await world.post(.init(fields: ["tags": "slowish"]))
        for value in ["calm", "slow", "cafe", "calm, slow; café"] {
            var request = ListWhistles()
            request.fields = ["tags": value]
            #expect(try await world.ada.ids(request) == [listed.id])
        }
    }

    @Test func anOldTakeIsFoundInsideANewerMemoAndOutlivesTheOtherTakes() async throws {
        func memo(_ name: String, _ notes: [(pitch: Double, seconds: Double)]) async throws -> Whistle.ID {
            try await world.postQuietly(world.scratch.write(name, Performer.whistler.perform(notes).wav), .private).id
        }
        func groups() async throws -> [[Whistle.ID]] {
            let found = try await world.ada.perform(ListTakes())
            return try await found.waiting > 0 ? groups() : found.groups.map(\.takes)
        }
        let old = try await memo("old.wav", inventedSong(1))
        #expect(try await groups() == [])
        let long = try await memo("long.wav", inventedSong(2, notes: 36) + inventedSong(1))
        #expect(try await groups() == [[old, long]])
        var copies: [Whistle.ID] = []
        for _ in 0..<10 { copies.append(try await memo("old.wav", inventedSong(1))) }
        #expect(try await groups().joined().count >= 11)
        try await world.ada.perform(DeleteWhistles(copies))
        #expect(try await groups() == [[old, long]])
    }

    @Test func takesOfOneIdeaAreGroupedAsTheyComeAndGo() async throws {
        var takes: [Int: [Whistle.ID]] = [:]
        for (song, take) in [(1, 0), (2, 0), (1, 1), (3, 0), (2, 1)] {
            takes[song, default: []].append(try await world.postQuietly(world.take(of: song, take), .private).id)
        }
        _ = try await world.postQuietly(world.take(of: 3, 1), by: world.bo)
        func groups() async throws -> [[Whistle.ID]?] {
            let found = try await world.ada.perform(ListTakes())
            return try await found.waiting > 0 ? groups() : found.groups.map(\.takes)
        }
        #expect(try await groups() == [takes[2], takes[1]])
        takes[1]?.append(try await world.postQuietly(world.take(of: 1, 2), .private).id)
        try await world.ada.perform(DeleteWhistle(#require(takes[2]?[0])))
        #expect(try await groups() == [takes[1]])
        #expect(try await world.bo.perform(ListTakes()).groups == [])
    }
}
