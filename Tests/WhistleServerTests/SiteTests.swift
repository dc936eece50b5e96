import TestSupport
import Testing
import WhistleClient
import WhistleHTTP

@testable import WhistleKit
@testable import WhistleServer

@Suite(.bounded)
struct SiteTests {
    func closed() async throws -> Hosted { try await Hosted.withPolicy { $0.access = .members } }

    func invitation(_ hosted: Hosted, uses: Int? = nil, channel: String? = nil) async throws -> String {
        var request = Invite()
        request.uses = uses
        request.channel = channel
        return try await hosted.client("ada").perform(request).code
    }

    @Test func anOldLinkDoesNotUndoARemovalFromAPrivateChannel() async throws {
        let hosted = try await closed()
        let (ada, bo) = try (hosted.client("ada"), hosted.client("bo"))
        try await ada.perform(CreateChannel("choir", isPrivate: true))
        let code = try await invitation(hosted, uses: 40, channel: "choir")
        try await bo.perform(AcceptInvitation(code: code))
        try await bo.perform(ListMessages(in: "choir"))
        try await ada.perform(RemoveFromChannel("bo", from: "choir"))
        try await bo.perform(AcceptInvitation(code: code))
        #expect(await problem { try await bo.perform(ListMessages(in: "choir")) }?.code == .notFound)
    }

    @Test func anInvitationEndsWhenItsMakerIsDemoted() async throws {
        let hosted = try await closed()
        try await hosted.library.perform(SetRole(of: "bo", to: .admin))
        let codes = try await [hosted.client("bo").perform(Invite()).code, invitation(hosted)]
        try await hosted.library.perform(SetRole(of: "bo", to: .moderator))
        #expect(await problem { try await hosted.library.perform(GetInvitation(code: codes[0])) } != nil)
        #expect(try await hosted.library.perform(GetInvitation(code: codes[1])).madeBy == "ada")
    }

    @Test func theFeedIsXMLWhateverTheSiteIsCalled() async throws {
        let hosted = try await Hosted.withPolicy { $0.name = "Tuesday\u{B}Choir" }
        let feed = try await hosted.call("GET", hosted.client("bo").perform(IssueFeed()).path)
        #expect(try XMLReader.root(of: feed.body) { _, _ in false }["title"]?.text.hasSuffix("Choir") == true)
    }

    @Test func aDeepFoldersPageStaysSmall() async throws {
        let hosted = try await Hosted()
        let path = String(repeating: "b/", count: 2000)
        let clip = Clip.numbered(0).wav
        func upload(under path: Substring) async throws -> HTTPReply {
            try await hosted.call("POST", "whistles?importFolder=/a&importPath=\(path)x.wav", as: "bo", body: clip)
        }
        #expect(try await upload(under: path[...]).text.includes("more than 100 folders deep"))
        #expect(try await upload(under: path.prefix(200)).status == 201)
        let page = try await hosted.call("GET", "/mine?path=/a/\(path)", as: "bo")
        #expect(page.status == 200 && page.body.count < 500_000)
    }

    @Test func thePolicyGoesWithTheLibrary() async throws {
        let hosted = try await closed()
        var changes = ChangeSitePolicy()
        changes.name = "Choir"
        changes.quota = 10
        try await hosted.client("ada").perform(changes)
        #expect(await problem { try await hosted.client("bo").upload(Upload(hosted.clip())) }?.code == .quotaExceeded)
        try await hosted.library.backUp(Backup(to: hosted.scratch["backup"]))
        _ = try await BackupFolder(hosted.scratch["backup"]).restore(Restore(into: hosted.scratch["restored"]))
        let restored = try await Library.open(hosted.scratch["restored"]).perform(GetSitePolicy())
        #expect(
            (restored.name, restored.access, restored.signUp, restored.overridden) == ("Choir", .members, .invite, []))

        changes.access = .everyone
        #expect(try await hosted.client("ada").perform(changes).access == .everyone)
    }

    @Test func closingASiteEndsAPasserBysStream() async throws {
        let hosted = try await Hosted { $0.heartbeatSeconds = 0.05 }
        try await hosted.post()
        var closing = ChangeSitePolicy()
        var request = ListChanges()
        closing.access = .members
        request.after = "0"
        let ending = await problem { [closing] in
            try await hosted.client("passer-by").watch(request) { _ in _ = try hosted.library.run(closing) }
        }
        #expect(ending?.code == .unauthenticated)
    }

    @Test func oneInvitationLetsItsNumberOfPeopleIntoItsChannel() async throws {
        let hosted = try await closed()
        let ada = try hosted.client("ada")
        let bo = try hosted.client("bo")
        let stranger = try hosted.client("passer-by")
        try await ada.perform(CreateChannel("choir", isPrivate: true))
        let code = try await invitation(hosted, uses: 3, channel: "choir")
        #expect(
            try await hosted.call("GET", "/signup?invitation=\(code)").text.includes(
                "invites you to <bdi>Whistle</bdi>, and to its channel <bdi>choir</bdi>"))
        for _ in 0..<2 { try await bo.perform(AcceptInvitation(code: code)) }
        #expect(await problem { try await stranger.perform(SignUp("bo", invitation: code)) }?.code == .alreadyExists)
        #expect(try await stranger.perform(GetInvitation(code: code)).usesLeft == 2)

        let refusals = await withTaskGroup(of: Problem?.self) { group in
            for name in ["di", "ed", "flo", "gus"] {
                group.addTask { await problem { try await stranger.perform(SignUp(name, invitation: code)) } }
            }
            return await group.reduce(into: []) { $0.append($1?.code) }
        }
        #expect(refusals.compactMap { $0 } == [.unauthenticated, .unauthenticated])
        #expect(try await ada.all(ListMembers(of: "choir")).count == 4)
        #expect(try await hosted.call("GET", "/signup?invitation=\(code)").text.includes("This invitation is spent"))
    }

    @Test func anInvitationOpensNoPrivateChannelThatIsNotItsMakers() async throws {
        let hosted = try await closed()
        let ada = try hosted.client("ada")
        let bo = try hosted.client("bo")
        try await bo.perform(CreateChannel("secret", isPrivate: true))
        #expect(await problem { try await invitation(hosted, channel: "secret") }?.code == .notFound)
        try await ada.perform(CreateChannel("choir", isPrivate: true))
        let code = try await invitation(hosted, uses: 2, channel: "choir")
        try await bo.perform(AcceptInvitation(code: code))
        try await ada.perform(LeaveChannel("choir"))
        try await ada.perform(AcceptInvitation(code: code))
        #expect(try await bo.all(ListMembers(of: "choir")).map(\.name) == ["bo"])
    }

    @Test(arguments: [true, false]) func aRecoveryLinkEndsWithItsMakersRole(isRemoved: Bool) async throws {
        let hosted = try await closed()
        let bo = try hosted.client("bo")
        try await hosted.library.perform(SetRole(of: "bo", to: .admin))
        let code = try await bo.perform(IssueRecoveryLink(for: "ada")).code
        if isRemoved {
            try await hosted.library.perform(RemoveUser("bo"))
        } else {
            try await hosted.library.perform(SetRole(of: "bo", to: .member))
        }
        let use = await problem { try await hosted.client(token: nil).perform(UseLoginLink(code: code)) }
        #expect(use?.code == .unauthenticated)
    }

    @Test func closingASiteEndsOpenSignUp() async throws {
        let hosted = try await closed()
        var opening = ChangeSitePolicy()
        var closing = ChangeSitePolicy()
        opening.access = .everyone
        opening.signUp = .open
        closing.access = .members
        try await hosted.library.perform(opening)
        #expect(try await hosted.call("GET", "/signup?invitation=old").text.includes("This invitation is spent"))
        #expect(try await hosted.library.perform(closing).signUp == .invite)
    }

    @Test func aRecoveryCannotGoUnnoticed() async throws {
        let hosted = try await closed()
        let ada = try hosted.client("ada")
        let bo = try hosted.client("bo")
        let stranger = try hosted.client("passer-by")
        try await bo.perform(SetPassword("purple monkey"))
        let code = try await ada.perform(IssueRecoveryLink(for: "bo")).code
        #expect(try await bo.perform(WhoAmI()).recoveries == [])

        let token = try await stranger.perform(UseLoginLink(code: code)).token
        let recovered = try hosted.client(token: token)
        let account = try await recovered.perform(WhoAmI())
        #expect((account.logins, account.hasPassword, account.recoveries?.map(\.administrator)) == (1, false, ["ada"]))
        #expect(await problem { try await bo.perform(WhoAmI()) }?.code == .unauthenticated)
        #expect(await problem { try await recovered.perform(IssueLoginLink(for: "bo")) }?.code == .forbidden)
        #expect(try await ada.all(ListModeration()).map(\.summary) == ["ada recovered the account of bo"])
        #expect(
            try await hosted.call("GET", "/mine", headers: ["Authorization": "Bearer \(token)"]).text.includes(
                "A recovery link from"))
    }

    @Test func anAllowedOriginNeedsATokenAndNoOtherGetsAnAnswer() async throws {
        let hosted = try await Hosted { $0.origins = ["https://app.example"] }
        let cookie = "whistle-\(hosted.port)=\(hosted.tokens["bo"] ?? "")"
        func call(_ method: String, _ target: String, from origin: String, as name: String = "") async throws
            -> [String?]
        {
            let reply = try await hosted.call(method, target, as: name, headers: ["Origin": origin, "Cookie": cookie])
            return ["\(reply.status)", reply.headers["access-control-allow-origin"]]
        }
        #expect(try await call("OPTIONS", "me", from: "https://app.example") == ["204", "https://app.example"])
        #expect(try await call("GET", "me", from: "https://app.example", as: "bo") == ["200", "https://app.example"])
        #expect(try await call("GET", "me", from: "https://app.example") == ["401", "https://app.example"])
        #expect(try await call("POST", "/logout", from: "https://app.example") == ["403", nil])
        #expect(try await call("OPTIONS", "me", from: "https://other.example") == ["405", nil])
    }
}
