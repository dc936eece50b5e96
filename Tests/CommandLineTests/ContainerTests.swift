import TestSupport
import Testing
import WhistleKit

/// What an image relies on. `scripts/checks/test-image` runs the image itself.
@Suite(.bounded)
struct ContainerTests {
    var sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test mutating func aVariableOverridesTheFileAndABadOneIsNamed() async throws {
        try await sandbox.run("config", "set", "server.url", "https://old.example.org")
        for (value, shown) in [("https://example.org/whistle/", "https://example.org/whistle"), ("", "//old.")] {
            sandbox.variables["WHISTLE_SERVER_URL"] = value
            #expect(try await sandbox.run("config", "get", "server.url").text.includes(shown))
        }
        sandbox.variables["WHISTLE_SERVER_URL"] = "example.org/a b"
        #expect(try await sandbox.run("serve").errors.includes("WHISTLE_SERVER_URL"))
    }

    @Test mutating func aHeaderIsNotBelievedFromNobodyInParticular() async throws {
        sandbox.variables["WHISTLE_SERVER_USER_HEADER"] = "Remote-User"
        #expect(try await sandbox.run("serve", "--listen", "127.0.0.1:0").errors.includes("server.proxy"))
    }

    @Test mutating func theMusicIsLearntEvenIfItIsNeverScannedAgain() async throws {
        try sandbox.scratch.write("music/reel.abc", text: "X:1\nT:Reel\nK:C\nCDEFGABc\n")
        sandbox.variables["WHISTLE_SERVER_MUSIC"] = "\(sandbox.scratch["music"])"
        sandbox.variables["WHISTLE_SERVER_SCAN_EVERY"] = "0"
        let served = try await Served(sandbox)
        let home = sandbox
        let isLearnt = try await eventually { try await home.run("tunes").text.includes("music: 1 tune") }
        #expect(isLearnt)
        try await served.stop()
    }

    @Test func theLogHasALinkOnlyUntilTheAdministratorHasUsedOne() async throws {
        let first = try await Served(sandbox, options: "--welcome")
        let link = try #require(first.announcement.split(whereSeparator: \.isWhitespace).last)
        let visitor = try Sandbox()
        #expect(try await visitor.run("list", "--library", first.url).status == 1)
        #expect(try await visitor.run("login", String(link), "--json").object()["role"] as? String == "admin")
        try await first.stop()

        let second = try await Served(sandbox, options: "--welcome")
        try await second.stop()
        #expect(!second.announcement.includes("To open it as"))
    }
}
