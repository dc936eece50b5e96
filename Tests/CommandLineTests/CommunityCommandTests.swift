import TestSupport
import Testing
import WhistleKit

@Suite(.bounded)
struct CommunityCommandTests {
    @Test func aGuestLinkIsMadeShownAgainAndEndedAndAHostCanForbidThem() async throws {
        let sandbox = try Sandbox()
        let id = try await sandbox.post(0, "--question", "no")
        #expect(try await sandbox.run("list", "--as", "ada").text.includes("to hear"))
        let link = try await sandbox.run("share", id, "--guests", "--expires", "2d", "--as", "ada").text.trimmed
        #expect(try await sandbox.run("share", id, "--as", "ada").text.includes("Guests can use \(link) until"))
        #expect(try await sandbox.run("unshare", id, "--guests", "--as", "ada").text == "Its guest link has ended.\n")
        try await sandbox.run("site", "--guest-links", "no", "--access", "members", "--as", "ada")
        #expect(try await sandbox.run("share", id, "--guests", "--as", "ada").errors.includes("allows no guest links"))
        #expect(try await sandbox.run("follow", "--as", "ada").errors.includes("every new question"))
        try await sandbox.run("unfollow", "--everything", "--as", "ada")
        #expect(try await sandbox.run("follow", "--as", "ada").errors.includes("only your own"))
    }

    @Test func twoPeopleTalkShareAndAreModeratedThroughAServer() async throws {
        let host = try Sandbox()
        let server = try await Served(host)
        let bo = try await server.member("bo")
        var cy = try await server.member("cy")
        try bo.fillMemos(0..<2)
        try cy.allowOnly()

        try await bo.run("channels", "create", "choir", "--private")
        #expect(try await bo.run("channels", "invite", "choir", "cy").errors.includes("findable on"))
        try await cy.run("findable", "on")
        #expect(try await bo.run("channels", "invite", "choir", "cy").text == "cy is invited to choir.\n")
        try await cy.run("channels", "join", "choir")

        try await bo.run("say", "choir", "Earlier")
        let following = try Terminal(cy, "messages", "choir", "--follow")
        try await following.on("Earlier", type: "")
        let posted = try await bo.records(
            Whistle.self, ["upload", "memos/0.wav", "--channel", "choir", "--title", "Alto \u{1B}[31m"])[0].id.rawValue
        try await following.on("Alto \u{FFFD}[31m", type: "")
        #expect(try await cy.records(Whistle.self, ["list", "--channel", "choir"]).map(\.id.rawValue) == [posted])
        let clip =
            try await bo.records(Message.self, ["comment", posted, "Like this", "--clip", "memos/1.wav"])[0].clip?
            .whistle.rawValue ?? ""
        #expect(try await cy.run("comments", String(posted.prefix(6))).text.includes("whistle play \(clip)"))
        #expect(try await cy.run("play", clip).text.includes("The audio is at"))

        #expect(try await cy.run("report", posted, "Too high").errors.includes("--quote"))
        #expect(try await host.run("moderate", "--as", "ada").text.includes("(It is private.)"))
        #expect(
            try await host.run("moderate", "hide", String(posted.prefix(6)), "--as", "ada").text
                == "ada hid whistle \(posted), by bo.\n")
        try await bo.run("channels", "remove", "choir", "cy")
        #expect(try await following.finish().text.includes("no channel 'choir'"))

        #expect(try await bo.run("share", clip, "cy").text.includes("shared with cy"))
        #expect(try await cy.records(Whistle.self, ["list", "--shared"]).count == 1)
        #expect(try await bo.run("channels", "delete", "choir").errors.includes("1 message and 1 membership"))
        #expect(try await host.run("stats").text.includes("1 private, 1 in private channels"))
        #expect(try await bo.run("delete-account", "--yes").text.includes("2 whistles"))
        #expect(try (host.library / "assets").files() == [])
    }

    @Test func aSuggestedCommandKeepsTheLibraryAndThePerson() async throws {
        let sandbox = try Sandbox()
        try sandbox.fillMemos(0..<2)
        let there = ["--library", "a library whose name is too long to share one line  with the rest of a command"]
        let id = try await sandbox.records(
            Whistle.self, ["upload", "memos/0.wav", "--visibility", "public", "--as", "ada"] + there)[0].id.rawValue
        let setUp = try await sandbox.shell(
            #"whistle comment $3 --clip memos/1.wav --as bo "$1" "$2" && whistle report $3 Loud --as bo "$1" "$2""#,
            there + [id])
        #expect(setUp.status == 0, "\(setUp.errors)")

        for (command, answer) in [
            ("comments $3", "The audio is at"), ("moderate", "The audio is at"), ("suggestions $3", "TITLE"),
        ] {
            let suggested = #"whistle \#(command) "$1" "$2" --as ada 2>&1 | grep -oE 'whistle (play|suggest) [^`]*'"#
            let output = try await sandbox.shell(#"eval "$(\#(suggested))""#, there + [id])
            #expect(output.status == 0 && output.text.includes(answer), "\(command): \(output.text) \(output.errors)")
        }
    }
}
