import Glibc
import TestSupport
import Testing
import WhistleKit

@Suite(.bounded)
struct RemoteCommandTests {
    let host: Sandbox
    let served: Served

    init() async throws {
        host = try Sandbox()
        served = try await Served(host)
    }

    @Test func aNewcomerSignsUpPostsAndComesBackWithAPassword() async throws {
        let bo = try Sandbox()
        try bo.scratch.write("tune.wav", Clip.tone().wav)
        #expect(try await bo.run("signup", served.url, "bo").text.includes("Commands now use \(served.url)"))
        #expect(try await bo.shell("stat -c %a .config/whistle/logins.json").text == "600\n")
        #expect(try await bo.run("upload", "tune.wav").text.includes("Share it: \(served.url)/w/"))
        #expect(try await bo.run("list", "--as", "ada").status == 2)

        #expect(try await bo.run("logout").errors.includes("no password"))
        let terminal = try Terminal(bo, "password")
        for question in ["New password:", "Again:"] { try await terminal.on(question, type: " two words \n") }
        #expect(try await !terminal.finish().text.includes("two words"))
        #expect(try await bo.run("logout").text.includes("Commands now use \(bo.library)"))
        #expect(try await bo.run("login", served.url, "bo", input: Array("two words\n".utf8)).status == 1)
        #expect(try await bo.run("login", served.url, "bo", input: Array(" two words \r\n".utf8)).status == 0)
        #expect(try await bo.run("profile").text.includes("1 whistle"))
    }

    @Test func theHostGetsInByLinkAndStillLooksAfterTheFolder() async throws {
        let memo = try await host.post(0, "--visibility", "private")
        try await host.run("config", "set", "server.url", served.url)
        #expect(try await host.shell("whistle login $(whistle users link ada)").text.includes("as ada"))
        #expect(try await host.run("info", memo).text.includes("\(served.url)/w/\(memo)"))
        #expect(try await host.run("whoami", "--json").object()["library"] as? String == served.url)
        #expect(try await host.shell("whistle check && whistle users add bo").status == 0)
        #expect(try await host.run("check", "--library", served.url).errors.includes("needs a library's folder"))
    }

    @Test func aTokenGoesOnlyToItsOwnServer() async throws {
        let other = try await Hosted()
        let relay = try Relay(to: other.port)
        let id = try await other.post().id
        let byVariable = try await served.member("bo")
        let byLogin = try Sandbox()
        try await byLogin.run("signup", served.url, "cy")
        for person in [byVariable, byLogin] {
            #expect(try await person.run("list", "--library", "\(relay.url)").text.includes(id.rawValue))
            #expect(try await person.run("info", "\(relay.url)/w/\(id)").status == 0)
        }
        #expect(relay.sent.offset(of: "GET") != nil && relay.sent.offset(of: "Authorization") == nil)
    }

    @Test func aWatchersCommandGetsTextAsDataFromTheFolderAndTheNetwork() async throws {
        let bo = try await served.member("bo")
        let id = try await host.post()
        let asker = try await host.whistles()[0].owner
        try await bo.run("follow", id)
        let command = #"printf '%s|%s\n' "$WHISTLE_ID" "$WHISTLE_MESSAGE" >>seen; cat >>json"#
        let watcher = try bo.start(
            ["\(Sandbox.program)", "watch", "--inbox", "--after", "0", "--exec", command], files: [:])
        defer { watcher.stop() }
        let title = "$(touch owned) `touch owned` '; touch owned\u{1B}[2J"
        try await host.run("suggest", id, title, "--as", "di")
        try await served.member("cy").run("suggest", id, "Take Five")
        #expect(try await eventually { (try? bo.scratch["json"].readText().includes("Take Five")) == true })
        #expect(
            try bo.scratch["seen"].readText().lines.prefix(2) == [
                "\(id)|di guessed \(title.replacing("\u{1B}", with: "\u{FFFD}")) for \(asker)'s whistle",
                "\(id)|cy guessed Take Five for \(asker)'s whistle",
            ])
        #expect(try !bo.scratch["owned"].exists())
        #expect(try await bo.run("inbox", "read", String(id.prefix(5))).text.includes("2 notices"))
    }

    @Test func withTheServerAwayACachedClipPlaysAndTheRestWaitsForSync() async throws {
        let bo = try await served.member("bo")
        let id = try await host.post()
        try await bo.run("config", "set", "player", "/bin/true")
        try await bo.run("download", id, "--format", "mp3")
        try await served.stop()

        let played = try await bo.run("play", String(id.prefix(4)), "--json")
        #expect(try played.object()["played"] as? Bool == true)
        #expect(try await bo.run("upload", "-", input: Clip.tone().wav).text.includes("kept in the outbox"))
        #expect(
            try await bo.run("suggest", String(id.prefix(8)), "Song", "--json").object()["outcome"] as? String
                == "queued")
        try await bo.run("suggest", "zzzzzzzz", "Lost")
        #expect(try await bo.run("sync").status == 1)

        let again = try await Served(host, port: served.heldPort)
        let synced = try await bo.run("sync")
        #expect(
            synced.status == 1 && synced.text.lines.count { $0.hasPrefix("sent") } == 2
                && synced.text.includes("no whistle 'zzzzzzzz'"))
        try await bo.shell("whistle outbox remove $(whistle outbox | awk '/^refused/ { print $2 }')")
        #expect(try await bo.run("sync").status == 0)
        #expect(try await host.whistles().map(\.suggestionCount) == [0, 1])
        try await again.stop()
    }

    @Test func aSignUpWhoseReplyWasLostCanBeRunAgain() async throws {
        let bo = try Sandbox()
        let relay = try Relay(to: Int(served.port) ?? 0)
        relay.set(.losingReplies)
        #expect(try await bo.run("signup", "\(relay.url)", "bo").status == 1)
        #expect(try await Sandbox().run("signup", served.url, "bo").errors.includes("taken"))
        relay.set(nil)
        #expect(try await bo.run("signup", "\(relay.url)", "bo").text.includes("as bo"))
    }

    @Test func anUploadThatIsInterruptedWhileItWaitsIsFinishedOnce() async throws {
        var bo = try await served.member("bo")
        let relay = try Relay(to: Int(served.port) ?? 0)
        bo.variables["WHISTLE_LIBRARY"] = "\(relay.url)"
        try bo.scratch.write("tune.wav", Clip.tone().wav)
        served.process.send(SIGSTOP)
        let upload = try bo.start(["\(Sandbox.program)", "upload", "tune.wav"], files: [:])
        #expect(try await eventually { relay.sent.count > Clip.tone().wav.count })
        upload.send(SIGINT)
        #expect(try await eventually { !upload.isRunning })
        served.process.send(SIGCONT)
        #expect(try await bo.run("sync").text.hasPrefix("sent"))
        #expect(try await host.whistles().count == 1)
    }

    @Test func copyingKeepsDetailsAndTheAnswerAndMakesNoTwins() async throws {
        let bo = try Sandbox()
        let id = try await bo.post(
            0, "--title", "Mine", "--genre", "folk", "--visibility", "unlisted", "--field", "mood=calm", "--recorded",
            "2019-04-12")
        try await bo.shell(
            "whistle accept --as ada $(whistle suggest --as ada $1 Greensleeves | cut -d ' ' -f 1)", [id])
        let before = try await bo.whistles()[0]
        try await bo.run("signup", served.url, "bo")
        for _ in 0..<2 { try await bo.records(Whistle.self, ["copy", id, "--as", "ada", "--to", served.url]) }
        let after = try await bo.records(Whistle.self, ["list"])
        let facts: (Whistle) -> [AnyHashable] = {
            [$0.title, $0.genre, $0.visibility, $0.fields, $0.recordedAt, $0.audio, $0.origin, $0.answer?.title]
        }
        #expect(after.map(facts) == [facts(before)] && after[0].answer != nil)
    }
}
