import TestSupport
import Testing
import WhistleKit

@Suite(.bounded)
struct WhistleCommandTests {
    var sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test func uploadSaysWhereItWentAndWhoCanHearIt() async throws {
        let output = try await sandbox.run(
            "upload", "-", "--visibility", "private", "--library", "mine", input: Clip.tone().wav)
        #expect(output.status == 0 && output.errors.isEmpty)
        #expect(
            output.text.includes("library \(sandbox.scratch["mine"]). It is private: only you")
                && output.text.includes("███"))
    }

    @Test func aMemoCanComeThroughAPipe() async throws {
        let output = try await sandbox.shell(
            "cat | whistle upload - --json", input: Clip.tone(seconds: 8).encoded("-c:a alac -f ipod"))
        #expect(try output.records(Whistle.self).map(\.audio?.seconds) == [8])
    }

    @Test func jsonHasEveryKeyAndErrorsHaveTheirShape() async throws {
        try sandbox.scratch.write("quiet.wav", Clip.tone(peak: 0.003).wav)
        let output = try await sandbox.run("upload", "missing.wav", "quiet.wav", "--json")
        let keys = [
            "id", "owner", "title", "comment", "genre", "visibility", "status", "suggestionCount", "fields", "revision",
            "createdAt", "audio", "warnings",
        ]
        #expect(try output.status == 1 && Set(keys).isSubset(of: output.object().keys))
        let error = try JSON.decode([String: [String: String]].self, from: output.errors)["error"]
        #expect(error?["code"] == "not_found" && error?.keys.sorted() == ["code", "hint", "message"])
    }

    @Test func aMissingLibraryIsEmptyByDefaultAndAnErrorByName() async throws {
        #expect(try await sandbox.whistles().isEmpty)
        for line in ["list", "upload missing.wav", "import missing"] {
            #expect(try await sandbox.shell("whistle \(line) --library typo").status == 1)
        }
        #expect(try sandbox.scratch.root.entries().isEmpty)
    }

    @Test func theOptionBeatsTheVariableWhichBeatsTheSetting() async throws {
        try sandbox.scratch.write("a.wav", Clip.tone().wav)
        let script = """
            whistle config set library set && whistle upload a.wav && export WHISTLE_LIBRARY=variable &&
            whistle upload a.wav && whistle upload a.wav --library option
            """
        #expect(try await sandbox.shell(script).status == 0)
        for name in ["set", "variable", "option"] {
            #expect(try await sandbox.records(Whistle.self, ["list", "--library", name]).count == 1)
        }
    }

    @Test func downloadConvertsOnlyWhenItShould() async throws {
        let id = try await sandbox.post(0, "--title", "../.evil/\u{1B}name")
        let cases = [
            (["--as", "ada", "--force"], "0.wav", "RIFF"), (["--as", "ada", "-o", "x.aif"], "x.aif", "FORM"),
            (["--as", "ada", "--format", "ogg"], "0.ogg", "OggS"), (["--as", "bo"], "_.evil__name.flac", "fLaC"),
        ]
        for (options, name, mark) in cases {
            #expect(try await sandbox.shell("whistle download \"$@\"", [id] + options).text == name + "\n")
            #expect(try sandbox.scratch[name].read().has(mark, at: 0))
        }
        #expect(try await sandbox.run("download", id, "--as", "ada", "-o", "-").bytes == Clip.numbered(0).wav)
        #expect(
            try await sandbox.run("download", id, "--format", "mp3", "-o", "y.wav").errors.includes("would hold MP3"))
        try sandbox.scratch.write("mine.mp3", text: "precious")
        #expect(try await sandbox.run("download", id, "-o", "mine.mp3").status == 1)
        #expect(try await sandbox.run("convert", "0.wav", "mine.mp3").status == 1)
        #expect(try sandbox.scratch["mine.mp3"].readText() == "precious")
    }

    @Test(arguments: AudioFormat.all)
    func aConversionThatRunsOutOfRoomLeavesNoFile(format: AudioFormat) async throws {
        try sandbox.scratch.write("in.wav", Clip.tone(1234, seconds: 5, rate: 16000).wav)
        let output = try await sandbox.shell("ulimit -f 4; whistle convert in.wav out.\(format)")
        #expect(output.status == 1 && output.errors.includes("Free some space"))
        #expect(try sandbox.scratch.root.entries() == ["in.wav"])
    }

    @Test func aStaleEditShowsAllThreeSides() async throws {
        let id = try await sandbox.post(0, "--title", "One")
        try await sandbox.run("edit", id, "--title", "Two", "--as", "ada")
        let stale = "whistle edit \(id) --title Three --if-revision 1 --as ada"
        #expect(try await sandbox.shell(stale).errors.includes("title was 'One', is now 'Two', and yours is 'Three'"))
        let conflict = try await JSON.decode([String: Conflict].self, from: sandbox.shell(stale + " --json").errors)[
            "error"]
        #expect(
            [conflict?.ancestor, conflict?.current, conflict?.attempted].map { $0?.title } == ["One", "Two", "Three"])
    }

    @Test(arguments: ["", "--ids", "--json"])
    func onePipelinePublishesASubfolder(style: String) async throws {
        try sandbox.fillMemos(0..<3, in: "memos/day 1")
        try sandbox.fillMemos(3..<5, in: "memos/day 10")
        let script = """
            whistle config set limits.page 2 && whistle import memos &&
            whistle list --path './memos/day 1' --all \(style) | whistle edit - --visibility public
            """
        #expect(try await sandbox.shell(script).status == 0)
        #expect(try await sandbox.whistles().count == 3)
    }

    @Test func aPipeGetsTheWholeList() async throws {
        try sandbox.fillMemos(0..<55)
        #expect(try await sandbox.shell("whistle import memos > /dev/null && whistle list | wc -l").text == "55\n")
        #expect(try await sandbox.shell("whistle list --json | wc -l").text == "55\n")
    }

    @Test(arguments: [
        ["list", "--search", ""], ["list", "--field", " "], ["list", "--user", ""], ["tunes", "list", "-s", ""],
    ])
    func anEmptyFilterSelectsNothingAndSaysSo(words: [String]) async throws {
        try await sandbox.post()
        let output = try await sandbox.shell("whistle \"$@\"", words)
        #expect(output.status == 2 && output.text.isEmpty && output.errors.includes("is empty"))
    }

    @Test(arguments: [("n\n", 2), ("y\n", 1)])
    func removingABookAsksOnATerminal(reply: String, booksLeft: Int) async throws {
        try sandbox.scratch.write("air.abc", text: "X:1\nT:Air\nK:C\nCDEF\n")
        try await sandbox.run("tunes", "add", "air.abc")
        let terminal = try Terminal(sandbox, "tunes", "remove", "--book", "Mine")
        try await terminal.on("its 1 tune?", type: reply)
        _ = try await terminal.finish()
        #expect(try await sandbox.records(Tunebook.self, ["tunes"]).count == booksLeft)
    }

    @Test func listCarriesOnFromItsCursor() async throws {
        for number in 0..<3 { try await sandbox.post(number) }
        let first = try await sandbox.run("list", "-n", "1", "--json")
        let rest = try await sandbox.records(
            Whistle.self, ["list", "--after", #require(first.object()["next"] as? String)])
        #expect(try await (first.records(Whistle.self) + rest).map(\.id) == sandbox.whistles().map(\.id))
    }

    @Test func deleteAsksOnATerminalAndRefusesWithoutOne() async throws {
        let id = try await sandbox.post()
        try await sandbox.run("suggest", id, "Song")
        #expect(try await sandbox.run("delete", id, "--as", "ada").errors.includes("Add --yes"))
        for (reply, left) in [("\n", 1), ("y\n", 0)] {
            let terminal = try Terminal(sandbox, "delete", id, "--as", "ada")
            try await terminal.on("1 whistle, 1 suggestion, 1 vote and 9.6 KB of audio?", type: reply)
            #expect(try await terminal.finish().succeeded == (left == 0))
            #expect(try await sandbox.whistles().count == left)
        }
    }

    @Test mutating func withoutFFmpegOnlyItsFormatsAreRefused() async throws {
        try sandbox.scratch.write("memo.m4a", Clip.tone().encoded("-f ipod"))
        let flac = try Clip.tone(seconds: 3).encoded("-sample_fmt s16 -f flac")
        try sandbox.scratch.write("cut.flac", Array(flac.dropLast(1500)))
        try sandbox.allowOnly()
        let output = try await sandbox.run("upload", "memo.m4a", "cut.flac", "--json")
        #expect(
            try output.errors.includes("apt install ffmpeg")
                && output.records(Whistle.self).map(\.audio?.format) == ["flac"])
    }

    @Test func ffmpegIsToldToStartNoBLASThreads() async throws {
        try sandbox.scratch.write("memo.m4a", Clip.tone().encoded("-f ipod"))
        let real = try requireTool("ffmpeg")
        try sandbox.scratch.write(
            "ffmpeg", text: "#!/bin/sh\n[ \"$OPENBLAS_NUM_THREADS\" = 1 ] && exec \(real) \"$@\"\n")
        let script = "chmod +x ffmpeg && OPENBLAS_NUM_THREADS=8 PATH=$PWD:$PATH whistle upload memo.m4a"
        #expect(try await sandbox.shell(script).status == 0)
    }

    @Test func theMP3DecoderKeepsItsComplaintsToItself() async throws {
        let mp3 = try Clip.tone(seconds: 3, rate: 44100).encoded("-f mp3")
        try sandbox.scratch.write("cut.mp3", Array(mp3.prefix(mp3.count / 2)))
        let output = try await sandbox.run("upload", "cut.mp3", "--json")
        #expect(output.status == 0 && output.errors.isEmpty)
    }

    @Test func aNameThatIsNotUTF8CanBeUploaded() async throws {
        try (sandbox.scratch.root / LocalPath(bytes: [0x2D, 0xE9])).write(Clip.tone().wav)
        #expect(
            try await sandbox.shell("whistle upload --json -- $'-\\xe9'").records(Whistle.self)[0].origin?.fileName
                == "-é")
    }

    @Test func memoryDoesNotGrowWithARecordingsLength() async throws {
        try requireTool("ffmpeg")
        try requireTool("time")
        var peaks: [Int] = []
        for seconds in [1, 150] {
            let script = """
                ffmpeg -v error -y -f lavfi -i sine=r=48000:d=\(seconds) -c:a pcm_f64le long.wav &&
                /usr/bin/time -f %M bash -c '"$0" upload long.wav && "$0" convert long.wav out.flac --rate 8000 -f' "$0"
                """
            let output = try await sandbox.shell(script)
            peaks.append(try #require(Int(output.errors.trimmed), "\(output.errors)"))
        }
        // In kilobytes. The longer file is 58 MB, and 29 MB as floats.
        #expect(peaks[1] - peaks[0] < 10_000)
    }
}
