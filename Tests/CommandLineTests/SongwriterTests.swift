import TestSupport
import Testing
import WhistleKit

@Suite(.bounded)
struct SongwriterTests {
    let ode = "\(projectRoot)/Media/Samples/ode-to-joy.wav"

    @Test func theNotesThatWereHeardNameTheirRecording() async throws {
        let sandbox = try Sandbox()
        let id = try await sandbox.records(Whistle.self, ["upload", ode])[0].id.rawValue
        try await sandbox.run("download", id, "--format", "midi")
        try await sandbox.run("convert", ode, "whole.abc")
        try await sandbox.run("convert", ode, "start.abc", "--to", "0:02.5")
        #expect(try sandbox.scratch["start.abc"].read().count < sandbox.scratch["whole.abc"].read().count)
        for (book, file) in ["midi": "ode-to-joy.mid", "abc": "whole.abc"] {
            try await sandbox.run("tunes", "add", file, "--book", book)
            let found = try await sandbox.records(Identify.Response.self, ["identify", ode, "--book", book])
            #expect(found[0].matches.first?.confident == true)
        }
    }

    @Test func aPartIsExactlyItsSamples() async throws {
        let sandbox = try Sandbox()
        let clip = Clip.numbered(0, seconds: 3)
        try sandbox.scratch.write("a.wav", clip.wav)
        let id = try await sandbox.records(Whistle.self, ["upload", "a.wav"])[0].id.rawValue
        try await sandbox.run("convert", "a.wav", "converted.wav", "--from", "1", "--to", "2.5")
        try await sandbox.run("download", id, "-o", "downloaded.wav", "--from", "1", "--to", "2.5")
        let perSecond = (clip.wav.count - 44) / 3
        for name in ["converted.wav", "downloaded.wav"] {
            #expect(
                try sandbox.scratch[name].read().dropFirst(44)
                    == clip.wav.dropFirst(44 + perSecond).prefix(perSecond * 3 / 2))
        }
        #expect(try await sandbox.run("convert", "a.wav", "late.wav", "--from", "3").errors.includes("ends at 3 s"))
        #expect(try await sandbox.run("convert", "a.wav", "late.wav", "--from", "2", "--to", "1").status == 1)
        #expect(try !sandbox.scratch["late.wav"].exists())
    }

    @Test func aSelectionIsDownloadedAndExportedThoughItsNamesClash() async throws {
        let sandbox = try Sandbox()
        for folder in ["a", "b", "c"] {
            try sandbox.scratch.write(
                "memos/\(folder)/take.flac",
                Clip.tone(folder == "c" ? 300 : 1000).encoded("-f flac -metadata title=\(folder)"))
        }
        try sandbox.scratch.write("memos/a/ode.wav", LocalPath(ode).read())
        try sandbox.scratch.write("memos/b/ode.mp3", runTool("ffmpeg", ["-v", "error", "-i", ode, "-f", "mp3", "-"]))
        let output = try await sandbox.shell(
            """
            set -e; whistle import memos >&2
            whistle list --search take | whistle download - -o out/ >&2; ls out | wc -l
            whistle takes | whistle export ideas - >&2; find ideas/recordings -type f | sort
            """)
        #expect(output.text == "3\nideas/recordings/a/ode.wav\nideas/recordings/b/ode.mp3\n", "\(output.errors)")
    }

    @Test func aTimeWithNoZoneIsOnTheSendersClockThatDay() async throws {
        let server = try await Served(Sandbox())
        var bo = try await server.member("bo")
        bo.variables["TZ"] = "CET-1CEST,M3.5.0,M10.5.0/3"
        try bo.scratch.write("memos/20230108_171108.wav", Clip.tone().wav)
        let summer = try Clip.tone().encoded(
            "-write_bext 1 -metadata origination_date=2023-07-08 -metadata origination_time=17:11:08 -f wav")
        try bo.scratch.write("summer.wav", summer)
        try await bo.shell("whistle import memos && whistle upload summer.wav")
        #expect(
            try await bo.records(Whistle.self, ["list"]).map(\.recordedAt?.isoText) == [
                "2023-07-08T15:11:08.000Z", "2023-01-08T16:11:08.000Z",
            ])
    }
}
