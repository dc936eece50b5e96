import TestSupport
import Testing
import WhistleKit

/// Everyday slips on the command line, under default settings.
@Suite(.bounded)
struct SlipTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test func undoingAgainGoesFurtherBack() async throws {
        let id = try await sandbox.post(0, "--title", "Wren", "--recorded", "2019-04-12")
        let before = try await sandbox.whistles()[0]
        #expect(
            try await sandbox.run("edit", id, "--recorded", "", "--as", "ada").errors.includes("whistle edit --undo"))
        #expect(try await sandbox.whistles()[0].recordedAt == nil)
        try await sandbox.shell("whistle list --as ada | whistle edit - --title Oops --as ada")
        #expect(
            try await sandbox.records(PastEdit.self, ["edit", "--history", "--as", "ada"]).map(\.details) == [
                ["title"], ["date"],
            ])
        for _ in 0..<2 {
            #expect(try await sandbox.run("edit", "--undo", "--as", "ada").text.hasPrefix("Restored 1 whistle"))
        }
        #expect(try await sandbox.whistles()[0].detailTexts == before.detailTexts)
        #expect(try await sandbox.run("edit", "--undo", "--as", "ada").errors.includes("no edit to undo"))
    }

    @Test(arguments: [
        ["moderate", "ban", "bo", "--hide-all"], ["users", "remove", "bo"], ["users", "drop-history", "bo"],
        ["edit", "--undo"],
    ])
    func whatDestroysOrExposesMuchAsksFirstOnATerminal(command: [String]) async throws {
        try await sandbox.run("edit", sandbox.post(), "--visibility", "private", "--as", "ada")
        try await sandbox.run("users", "add", "bo", "--as", "ada")
        let terminal = try Terminal(sandbox, command + ["--as", "ada"])
        try await terminal.on("[y/N]", type: "\n")
        let (succeeded, text) = try await terminal.finish()
        #expect(!succeeded && text.includes("Nothing was changed"))
        #expect(try await sandbox.shell("whistle \"$@\" --as ada", command).status == 0)
    }

    @Test(arguments: [true, false])
    func theFirstServingToTheNetworkKeepsEarlierUploadsPrivate(isFirst: Bool) async throws {
        try await sandbox.run("config", "set", "server.url", "https://whistle.example.org")
        if !isFirst { try await Served(sandbox).stop() }
        try await sandbox.post()
        let served = try await Served(sandbox)
        try await served.stop()
        #expect(try await sandbox.whistles()[0].visibility == (isFirst ? .private : .public))
        #expect(try served.logged.includes("edit --undo") == isFirst)
        try await sandbox.run("edit", "--undo", "--as", "ada")
        #expect(try await sandbox.whistles()[0].visibility == .public)
    }

    @Test func aSettingsFileIsCarriedOverOnceAndNeverOpensASite() async throws {
        try await sandbox.run("site", "--access", "members")
        try sandbox.scratch.write(
            ".config/whistle/config",
            text: "server.access = everyone\nserver.signup = closed\nserver.name = Choir\nserver.quota = 0\n")
        #expect(try await sandbox.run("site").errors.includes("server.access in"))
        let carried = try await sandbox.records(SitePolicy.self, ["site"])[0]
        #expect(
            (carried.name, carried.access, carried.signUp, carried.quota) == (
                "Choir", .members, .closed, SitePolicy().quota
            ))
        try await sandbox.run("site", "--signup", "invite")
        try await Served(sandbox).stop()
        #expect(try await sandbox.run("config", "get", "server.signup").text == "invite\n")
        try await sandbox.run("config", "set", "server.access", "everyone")
        #expect(try await sandbox.records(SitePolicy.self, ["site"])[0].access == .everyone)
    }

    @Test func anImportIntoAServerSaysWhoWillKeepIt() async throws {
        try await sandbox.run("site", "--name", "Tuesday Choir", "--contact", "Ada", "--as", "ada")
        let served = try await Served(sandbox)
        let bo = try await served.member("bo")
        try bo.fillMemos(0..<1)
        #expect(
            try await bo.run("import", "memos").errors.hasPrefix(
                "These recordings will be kept by Tuesday Choir at \(served.url), where its host (Ada)"))
        try await served.stop()
    }

    @Test func aDeletedWhistleComesBackThroughAPipe() async throws {
        let id = try await sandbox.post(0, "--title", "Zqwarbler")
        try await sandbox.shell("whistle backup backup && whistle delete \(id) --yes --as ada")
        #expect(try !sandbox.library.files().contains { try $0.read().offset(of: "qwarbler") != nil })
        #expect(
            try await sandbox.shell("whistle backups backup --deleted | whistle restore backup -").text.includes(
                "Zqwarbler is back"))
        #expect(try await sandbox.whistles().map(\.id.rawValue) == [id])
    }

    @Test func aMemoThatIsPublishedGetsTheMatchersGuess() async throws {
        try await sandbox.run("import", "\(projectRoot)/Media/Samples/ode-to-joy.wav", "--as", "ada")
        let memo = try await sandbox.whistles()[0]
        try await sandbox.run("edit", memo.id.rawValue, "--visibility", "public", "--as", "ada")
        #expect(try await [memo, sandbox.whistles()[0]].map(\.suggestionCount) == [0, 1])
    }
}
