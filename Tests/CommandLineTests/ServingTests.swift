import Glibc
import TestSupport
import Testing
import WhistleClient

@Suite(.bounded)
struct ServingTests {
    var host: Sandbox

    init() throws { host = try Sandbox() }

    @Test func itSaysWhoCanHearWhatAndStopsWellOnASignal() async throws {
        try requireTool("curl")
        try await host.post(0)
        try await host.post(1, "--visibility", "private")
        let served = try await Served(host)
        #expect(
            served.announcement.includes(
                "1 whistle is public (0 unlisted, 1 private), and can be heard by people on this machine only"))
        let second = try await host.run("serve", "--listen", served.port)
        #expect(second.status == 1 && second.errors.includes("address already in use"))
        #expect(try await host.shell("curl -s --noproxy '*' $1/healthz", [served.url]).text.includes("ok"))
        #expect(try await served.stop() && served.logged.includes("GET /healthz 200"))
        #expect(!served.announcement.includes("code="))

        let terminal = try Terminal(host, "serve", "--listen", "0", "--as", "ada")
        try await terminal.on("To open it as ada", type: "\u{3}")
        let (succeeded, shown) = try await terminal.finish()
        #expect(succeeded && shown.includes("/login?code=wl_"))
    }

    @Test(arguments: [
        // It stays a while, or a busy decoder could report its silence before the signal lands.
        ("kill -SEGV $PPID; exec /bin/sleep 10", "crashed"),
        ("echo $$ >\"${0%/*}/pid\"; exec /bin/sleep 500", "server.decode-time"),
    ])
    mutating func aDecoderThatCrashesOrHangsCostsOneUpload(misdeed: String, words: String) async throws {
        try host.scratch.write("bin/ffmpeg", text: "#!/bin/sh\n\(misdeed)\n")
        host.variables["PATH"] = "\(host.scratch["bin"]):/usr/bin:/bin"
        try await host.run("config", "set", "server.decode-time", "15s")
        let served = try await Served(host)
        let bo = try await served.member("bo")
        try bo.scratch.write("bad.m4a", Clip.tone().encoded("-f ipod"))
        try bo.scratch.write("good.wav", Clip.tone().wav)
        let output = try await bo.run("upload", "bad.m4a", "good.wav", "--json")
        #expect(
            try output.errors.includes(words) && output.records(Whistle.self).map(\.origin?.fileName) == ["good.wav"],
            "\(output.errors)")
        if let pid = try? host.scratch["bin/pid"].readText().trimmed {
            #expect(try await eventually { (try? LocalPath("/proc/\(pid)/cmdline").read().isEmpty) ?? true })
        }
    }

    @Test(arguments: [("500MB", true), ("1MB", false)])
    func aDecoderHasOnlyTheMemoryThatItIsGiven(limit: String, fits: Bool) async throws {
        try await host.run("config", "set", "server.decode-memory", limit)
        let served = try await Served(host)
        let bo = try await served.member("bo")
        try bo.scratch.write("memo.m4a", Clip.tone().encoded("-f ipod"))
        #expect(try await (bo.run("upload", "memo.m4a").status == 0) == fits)
        #expect(try await bo.records(Whistle.self, ["list"]).count == (fits ? 1 : 0))
    }

    @Test func aFullDiskIsAClearErrorAndNothingMore() async throws {
        let served = try await Served(host, prelude: "ulimit -f 5000")
        let bo = try await served.member("bo")
        try bo.scratch.write("big.wav", Clip.tone().wav + Array(repeating: 0, count: 6_000_000))
        try bo.scratch.write("small.wav", Clip.tone().wav)
        let output = try await bo.run("upload", "big.wav", "small.wav")
        #expect(output.errors.includes("The server's disk is full") && output.text.includes("small.wav"))
        #expect(try await host.records(CheckReport.self, ["check"]).map { [$0.assets, $0.spare.files] } == [[1, 0]])
    }

    @Test func aServerKilledDuringUploadsHasLostNothingThatItAcknowledged() async throws {
        try await host.run("config", "set", "server.writes", "0")
        let token = try await host.records(Login.self, ["users", "add", "bo", "--as", "ada"])[0].token
        let acknowledged = Locked([Whistle]())
        let next = Locked(0)
        for round in 1...4 {
            let served = try await Served(host)
            let bo = try RemoteLibrary(ServerURL(served.url), token: token)
            let uploaders = (0..<4).map { [scratch = host.scratch] _ in
                Task {
                    while true {
                        let number = next.withLock { count in
                            count += 1
                            return count
                        }
                        let whistle = try await bo.upload(
                            Upload(scratch.write("\(number).wav", Clip.numbered(number).wav))
                        ).whistle
                        acknowledged.withLock { $0.append(whistle) }
                    }
                }
            }
            #expect(try await eventually { acknowledged.withLock { $0.count >= 5 * round } })
            try await served.stop(SIGKILL)
            for uploader in uploaders { #expect(await problem { try await uploader.value }?.code == .unreachable) }
        }
        let kept = try await host.records(Whistle.self, ["list", "--all", "--as", "bo"])
        #expect(
            acknowledged.withLock {
                $0.allSatisfy { whistle in kept.contains { $0.id == whistle.id && $0.audio == whistle.audio } }
            })
        #expect(try await host.run("check").status == 0)
    }

    @Test func theManualsCaddyRecipeCarriesEventsAndLargeUploads() async throws {
        try requireTool("caddy")
        let held = try HeldPort()
        defer { withExtendedLifetime(held) {} }
        let port = held.number
        for (key, value) in [("server.url", "https://localhost:\(port)"), ("server.proxy", "127.0.0.1")] {
            try await host.run("config", "set", key, value)
        }
        let served = try await Served(host)
        let recipe = try (projectRoot / "docs/hosting/site.md").readText().split(separator: "```caddyfile\n")[1].prefix
        {
            $0 != "`"
        }
        let site = recipe.replacing("8737", with: served.port).replacing(
            "whistle.example.org", with: "localhost:\(port)")
        let onLoopback = "{\nadmin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n"
        try host.scratch.write("Caddyfile", text: onLoopback + site)
        let caddy = try host.start(["caddy", "run", "--config", "Caddyfile"], files: [:])
        defer { caddy.stop() }

        var bo = try await served.member("bo")
        bo.variables["WHISTLE_LIBRARY"] = "https://localhost:\(port)"
        #expect(try await eventually { try await bo.run("list").errors.includes("SSL_CERT_FILE") })
        bo.variables["SSL_CERT_FILE"] = "\(host.scratch[".local/share/caddy/pki/authorities/local/root.crt"])"
        let events = try File.inMemory(name: "events")
        let watcher = try bo.start(["\(Sandbox.program)", "watch", "--after", "0"], files: [1: events])
        defer { watcher.stop() }

        // A second of sound after a chunk of padding, so that it is large to send and quick to decode.
        let wav = Clip.tone().wav
        let padding = 92_200_000
        try bo.scratch.write(
            "start", "RIFF".utf8 + littleEndian(wav.count + padding, 4) + "WAVEJUNK".utf8 + littleEndian(padding, 4))
        try bo.scratch.write("end", Array(wav.dropFirst(12)))
        try await bo.shell("head -c $1 /dev/zero | cat start - end >big.wav; truncate -s 102M huge.wav", ["\(padding)"])
        let big = try await bo.run("upload", "big.wav", "--title", "Big one")
        #expect(
            big.text.includes("92.2 MB") && big.text.includes("Share it: https://localhost:\(port)/w/"), "\(big.errors)"
        )
        #expect(try await eventually { try events.text.includes("Big one") })
        // Several times, since a refusal that races with the sending is lost only now and then.
        let huge = try await bo.shell("whistle upload huge.wav huge.wav huge.wav huge.wav huge.wav")
        #expect(huge.errors.lines.count { $0.includes("server.file-size") } == 5, "\(huge.text) \(huge.errors)")
        #expect(
            try await bo.shell("whistle download $(whistle list --ids) -o back.wav && cmp big.wav back.wav").status == 0
        )
    }
}
