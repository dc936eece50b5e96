import Glibc
import TestSupport
import Testing
import WhistleKit

/// What a host does to a library from outside.
@Suite(.bounded)
struct HostTests {
    @Test(.enabled(if: geteuid() == 0, "It needs root."))
    func whatRootAddsToAServicesLibraryIsTheServices() async throws {
        let sandbox = try Sandbox()
        let whistle = try await sandbox.post(0)
        try sandbox.fillMemos(1..<3)
        let output = try await sandbox.shell(
            """
            set -e; rm -rf .cache; mkdir .cache; chown -R 4242:4242 .local .cache; rm -f "$1"/*-reserve "$1"/*-wal "$1"/*-shm
            { whistle import memos; whistle download "$2" -o out --format flac; whistle gc; } >&2
            { whistle identify "$3"; whistle backup safe; } >&2
            find .local .cache ! -uid 4242
            """, ["\(sandbox.library)", whistle, "\(projectRoot)/Media/Samples/ode-to-joy.wav"])
        #expect(output.status == 0 && output.text == "", "\(output.text) \(output.errors)")
    }

    @Test func aLinkHasTheRunningServersAddressAndAnUnsetPolicyIsForgotten() async throws {
        let sandbox = try Sandbox()
        try await sandbox.run("config", "set", "server.access", "members")
        let served = try await Served(sandbox)
        #expect(try await sandbox.run("users", "invite").text.hasPrefix("\(served.url)/signup?"))
        _ = try await served.stop()
        #expect(try await sandbox.run("users", "invite").text.hasPrefix("http://127.0.0.1:8737/"))
        try await sandbox.run("config", "unset", "server.access")
        #expect(try await sandbox.records(SitePolicy.self, ["site"])[0].access == .everyone)
    }

    @Test func aCommandThatEndsLeavesNothingInTheLogEvenBesideAServer() async throws {
        try requireTool("sqlite3")
        let sandbox = try Sandbox()
        let served = try await Served(sandbox)
        for number in 0..<3 {
            try await sandbox.post(number)
            try await sandbox.shell("cp $1/whistle.sqlite copy", ["\(sandbox.library)"])
            #expect(try await sandbox.shell("sqlite3 copy 'SELECT count(*) FROM whistle'").text == "\(number + 1)\n")
        }
        #expect(try await served.stop())
    }

    @Test func aDecoderThatGotNoProcessorIsNotTheFilesFault() async throws {
        var host = try Sandbox()
        try requireTool("curl")
        try host.scratch.write("bin/ffmpeg", text: "#!/bin/sh\nkill -STOP $$\n")
        try host.scratch.write("memo.m4a", Clip.tone().encoded("-f ipod"))
        host.variables["PATH"] = "\(host.scratch["bin"]):/usr/bin:/bin"
        try await host.run("config", "set", "server.decode-time", "3s")
        let served = try await Served(host)
        let script = "curl -s --noproxy '*' -o /dev/null -w '%{http_code}' --data-binary @memo.m4a $1"
        #expect(try await host.shell(script, [served.url + "/api/v1/identify/recording"]).text == "503")
    }
}
