import Foundation
import TestSupport
import Testing
import WhistleKit

@Suite(.bounded)
struct ArchiveCommandTests {
    @Test func theSampleSheetIsImportedFilteredExportedBackedUpAndUndone() async throws {
        try requireTool("ffmpeg")
        let sandbox = try Sandbox()
        let samples = projectRoot / "Media/Samples"
        try await sandbox.records(ImportedFile.self, ["import", "\(samples)", "--notes", "\(samples)/notes.csv"])
        let filters = ["list", "--import", "last", "--field", "mood=calm", "--since", "2019-11", "--until", "2019"]
        #expect(try await sandbox.records(Whistle.self, filters).map(\.answer?.title) == ["Greensleeves"])
        let output = try await sandbox.shell(
            """
            set -e; whistle export out; whistle import out --library imported; whistle backup safe; whistle restore safe --library restored
            for copy in imported restored; do diff <(whistle list --json) <(whistle list --json --library $copy); done
            """)
        #expect(output.status == 0, "\(output.text) \(output.errors)")
        #expect(try await sandbox.run("imports", "undo", "last").errors.includes("--yes"))
        #expect(try await sandbox.run("imports", "undo", "last", "--yes").text == "Deleted 5 whistles.\n")
    }

    @Test func aSheetIsReadInTheEncodingThatIsNamed() async throws {
        let sandbox = try Sandbox()
        try sandbox.fillMemos(0..<1)
        try sandbox.scratch.write("notes.csv", Array("file;title\n0.wav;".utf8) + [0xCA, 0xE0, 0xF2, 0xFF])
        let command = ["import", "memos", "--notes", "notes.csv", "--encoding"]
        #expect(
            try await sandbox.run("import", "memos", "--notes", "notes.csv", "--encoding", "excel").errors.includes(
                "iconv"))
        try await sandbox.records(ImportedFile.self, command + ["cp1251"])
        #expect(try await sandbox.records(Whistle.self, ["list"]).map(\.title) == ["Катя"])
    }

    @Test func aPassphraseTypedInLatin1OpensWhatItSealed() async throws {
        let sandbox = try Sandbox()
        try sandbox.fillMemos(0..<1)
        let script = "WHISTLE_PASSPHRASE='café au lait' whistle upload memos/0.wav --seal --title Lullaby"
        #expect(try await sandbox.shell(script).status == 0)
        let terminal = try Terminal(sandbox, "list", "--sealed")
        try await terminal.on("Passphrase", send: Array("caf".utf8) + [0xE9] + " au lait\n".utf8)
        #expect(try await terminal.finish().text.includes("Lullaby"))
    }

    @Test func aFirstPassphraseIsTypedTwiceAndNeverShown() async throws {
        let sandbox = try Sandbox()
        try sandbox.fillMemos(0..<1)
        let first = try Terminal(sandbox, "upload", "memos/0.wav", "--seal", "--title", "Lullaby")
        try await first.on("Passphrase:", type: "open sesame\n")
        try await first.on("Again:", type: "open sesame\n")
        #expect(try await first.finish().succeeded)
        let later = try Terminal(sandbox, "list", "--sealed")
        try await later.on("Passphrase", type: "open sesame\n")
        let shown = try await later.finish().text
        #expect(shown.includes("Lullaby") && !shown.includes("sesame"))
    }

    @Test func aMistypedPassphraseIsCaughtWithNoConnection() async throws {
        let server = try await Served(Sandbox())
        var member = try await server.member("bo")
        try member.fillMemos(0..<1)
        member.variables["WHISTLE_PASSPHRASE"] = "correct horse"
        #expect(try await member.run("upload", "memos/0.wav", "--seal").status == 0)
        try await server.stop()
        member.variables["WHISTLE_PASSPHRASE"] = "correct hosre"
        #expect(try await member.run("upload", "memos/0.wav", "--seal").errors.includes("not the passphrase"))
    }

    @Test func nothingThatSealingLeavesBehindHoldsPlaintext() async throws {
        let host = try Sandbox()
        let server = try await Served(host)
        let outside = try Scratch()
        let relay = try Relay(to: #require(Int(server.port)))
        let clip = Performer.whistler.perform(inventedSong(1, notes: 6))
        let wav = clip.wav
        let m4a = try clip.encoded("-f ipod -metadata title=Xylophonetag")
        try outside.write("Xylophonename.wav", wav)
        try outside.write("Xylophonephone.m4a", m4a)
        try outside.write(
            "player", text: "#!/bin/sh\ncat \"$1\" > \(outside["played"]); env > \(outside["environment"])")
        var member = try await server.member("bo")
        member.variables["WHISTLE_LIBRARY"] = relay.url.description
        member.variables["WHISTLE_PASSPHRASE"] = "Xylophone passphrase"
        member.variables["TMPDIR"] = member.scratch.root.description
        try await member.run("config", "set", "player", "\(outside["player"])")
        let script = """
            set -e; cd "$1"
            id=$(whistle upload Xylophonename.wav --seal --title Xylophonetitle \
                --comment Xylophonecomment --field Xylophonekey=Xylophonevalue | cut -c1-12)
            cat Xylophonephone.m4a | whistle upload - --seal
            whistle edit $id --title Xylophoneedited; whistle info $id; whistle play $id; whistle list --sealed --search xylophonetag
            whistle download $id -o - | cmp - Xylophonename.wav; whistle download $id --format flac -o - | wc -c
            rm -rf ~/export; whistle export ~/export
            """
        for library in [relay.url.description, member.scratch["own"].description] {
            var user = member
            user.variables["WHISTLE_LIBRARY"] = library
            let output = try await user.shell(script, [outside.root.description])
            #expect(
                output.status == 0 && output.text.includes("Xylophonevalue") && output.text.includes("Notes heard"),
                "\(output.errors)")
        }
        #expect(try outside["played"].read().suffix(1000) == wav.suffix(1000))
        #expect(try !outside["environment"].readText().includes("Xylophone passphrase"))
        relay.set(.offline)
        #expect(
            try await member.run("upload", "\(outside["Xylophonename.wav"])", "--seal", "--title", "Xylophonelater")
                .text
                .includes("outbox"))
        #expect(try await host.run("backup", "backup").status == 0)

        let secrets = [
            Array("ylophone".utf8), Array(wav[9000..<9016]), Array(m4a[2000..<2016]), Array("fLaC".utf8) + [0],
            Array(try Digest.of(wav).utf8),
        ]
        let files = try host.scratch.root.files() + member.scratch.root.files()
        for part in ["backup/assets", "whistle-outbox", ".cache/whistle/audio", "own/assets", "export/recordings"] {
            #expect(files.contains { $0.description.includes(part) })
        }
        for (name, bytes) in try files.map({ ($0.description, try $0.read()) }) + [
            ("the wire", relay.sent), ("the log", Array(server.logged.utf8)),
        ] {
            #expect(!secrets.contains { (bytes + name.utf8).holds($0) }, "\(name)")
        }
        #expect(wav.holds(secrets[1]))

        relay.set(nil)
        #expect(try await member.run("sync").status == 0)
        #expect(
            try await member.records(Whistle.self, ["list"]).map(\.title) == ["Xylophonelater", nil, "Xylophoneedited"])
        member.variables["WHISTLE_PASSPHRASE"] = "not the passphrase"
        #expect(try await member.run("list").errors.includes("not the passphrase of whistle"))
        member.variables["WHISTLE_PASSPHRASE"] = nil
        let sealed = try await member.records(Whistle.self, ["list"])
        #expect(sealed.allSatisfy { $0.sealed && $0.audio == nil })
        #expect(try await member.run("download", sealed[0].id.rawValue).errors.includes("WHISTLE_PASSPHRASE"))
        #expect(try await member.run("info", sealed[0].id.rawValue).text.includes("sealed"))
    }
}

extension [UInt8] {
    fileprivate func holds(_ part: [UInt8]) -> Bool { Data(self).range(of: Data(part)) != nil }
}
