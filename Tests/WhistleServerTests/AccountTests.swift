import TestSupport
import Testing
import WhistleClient

@Suite(.bounded)
struct AccountTests {
    @Test func aNicknameIsEnoughAndAPasswordCanFollow() async throws {
        let hosted = try await Hosted()
        let visitor = try hosted.client(token: nil)
        let first = try await visitor.perform(SignUp("  Zoë   K "))
        #expect(first.name == "Zoë K" && first.role == .member)
        #expect(await problem { try await visitor.perform(LogIn("zoe k", password: "")) }?.code == .unauthenticated)

        let zoe = try hosted.client(token: first.token)
        #expect(await problem { try await zoe.perform(SetPassword("short")) }?.code == .invalidInput)
        try await zoe.perform(SetPassword("caf\u{E9} au lait"))
        let second = try hosted.client(
            token: await visitor.perform(LogIn("zoe k", password: "cafe\u{301} au lait")).token)
        #expect(
            await problem { try await visitor.perform(LogIn("zoe k", password: "cafe au lait")) }?.code
                == .unauthenticated)

        var reset = IssueLoginLink(for: "zoe k")
        reset.reset = true
        for request: any Request in [
            SetPassword("something else"), SetPassword("something else", replacing: "a guess"), reset,
        ] {
            #expect(await problem { _ = try await second.perform(request) }?.code == .forbidden)
        }
        try await second.perform(SetPassword("something else", replacing: "caf\u{E9} au lait"))
        #expect(await problem { try await zoe.perform(ListWhistles()) }?.code == .unauthenticated)
        try await second.perform(LogOut())
        #expect(await problem { try await second.perform(WhoAmI()) }?.code == .unauthenticated)
    }

    @Test func noSecretIsStoredOrLogged() async throws {
        let hosted = try await Hosted()
        let body = Array(#"{"name": "di", "password": "purple monkey dishwasher"}"#.utf8)
        let token = try await hosted.call("POST", "signup", headers: ["Idempotency-Key": "k"], body: body).json["token"]
        let link = try await hosted.call("POST", "users/bo/links", as: "bo", headers: ["Idempotency-Key": "k"]).json[
            "code"]
        let unlisted = try await hosted.post(0, .init(visibility: .unlisted)).id.rawValue
        for target in ["whistles/\(unlisted)", "whistles?search=embarrassing", "/\(unlisted)"] {
            _ = try await hosted.call("GET", target, as: "bo")
        }
        hosted.server.stop()

        let secrets =
            try ["purple monkey", #require(token).plainText(), #require(link).plainText()] + hosted.tokens.values
        let stored = try runSQL(".dump", on: hosted.scratch["library/whistle.sqlite"])
        #expect(stored.includes("$argon2id$") && !secrets.contains(where: stored.includes))
        #expect(!(secrets + [unlisted, "embarrassing"]).contains(where: hosted.log.includes))
        #expect(hosted.log.includes(#"127.0.0.1 "bo" GET /api/v1/whistles/{id} 200"#) && hosted.log.lines.count == 6)
    }

    @Test func aNameThatTheLibraryHasEverKnownIsNobodyElses() async throws {
        let hosted = try await Hosted()
        let memo = try await hosted.post(0, .init(visibility: .private), by: "Grandpa")
        let visitor = try hosted.client(token: nil)
        let bo = try hosted.client("bo")
        try await hosted.client("ada").perform(Rename(to: "Countess"))
        for name in ["grandpa", "GRÄNDPA", "ada", "Countess", "the Matcher!", "ａｄａ", "a\u{200D}da"] {
            #expect(await problem { try await visitor.perform(SignUp(name)) }?.code == .alreadyExists, "\(name)")
            #expect(await problem { try await bo.perform(Rename(to: name)) }?.code == .alreadyExists, "\(name)")
            #expect(await problem { try await hosted.library.perform(AddUser(name)) }?.code == .alreadyExists)
        }
        for name in ["", "..", "\u{430}da", "a\u{1B}[2J", "\u{202E}ada", String(repeating: "x", count: 41)] {
            #expect(await problem { try await visitor.perform(SignUp(name)) }?.code == .invalidInput, "\(name)")
        }
        // On the folder, the old name still means her.
        #expect(try await hosted.library.perform(WhoAmI()).name == "Countess")

        let code = try await hosted.library.perform(IssueLoginLink(for: "grandpa")).code
        let grandpa = try hosted.client(token: await visitor.perform(UseLoginLink(code: code)).token)
        #expect(try await grandpa.perform(GetWhistle(memo.id)) == memo)
        #expect(await problem { try await visitor.perform(UseLoginLink(code: code)) }?.code == .unauthenticated)
    }

    @Test func aLinkExpiresAndIsNoToken() async throws {
        let hosted = try await Hosted()
        let code = try await hosted.library.perform(IssueLoginLink(for: "bo")).code
        #expect(await problem { try await hosted.client(token: code).perform(WhoAmI()) }?.code == .unauthenticated)
        try runSQL(
            "UPDATE credential SET expires_at = 1 WHERE kind = 'link'", on: hosted.scratch["library/whistle.sqlite"])
        #expect(
            await problem { try await hosted.client(token: nil).perform(UseLoginLink(code: code)) }?.code
                == .unauthenticated)
    }

    @Test(arguments: [SignUpPolicy.invite, .closed])
    func signUpFollowsThePolicy(policy: SignUpPolicy) async throws {
        let hosted = try await Hosted.withPolicy { $0.signUp = policy }
        let visitor = try hosted.client(token: nil)
        let code = try await hosted.client("ada").perform(Invite()).code
        var outcomes: [Problem.Code?] = []
        for request in [
            SignUp("di"), SignUp("bo", invitation: code), SignUp("di", invitation: code),
            SignUp("ed", invitation: code),
        ] {
            outcomes.append(await problem { try await visitor.perform(request) }?.code)
        }
        #expect(
            outcomes
                == (policy == .invite
                    ? [.forbidden, .alreadyExists, nil, .unauthenticated] : Array(repeating: .forbidden, count: 4)))
    }

    @Test func aRemovedAccountKeepsItsWhistlesAndLosesItsStream() async throws {
        let hosted = try await Hosted { $0.heartbeatSeconds = 0.1 }
        let whistle = try await hosted.post(0, by: "bo")
        let wire = try Wire(port: hosted.port)
        wire.send("GET /api/v1/events HTTP/1.0\r\nAuthorization: Bearer \(hosted.tokens["bo"] ?? "")\r\n\r\n".utf8)
        #expect(try await wire.read(until: "id: ").includes("200 OK"))
        try await hosted.client("ada").perform(RemoveUser("bo"))
        let secret = try await hosted.post(1, .init(visibility: .private), by: "bo")
        #expect(try await !wire.read().includes(secret.id.rawValue))
        #expect(try await hosted.call("GET", "me", as: "bo").status == 401)
        #expect(try await hosted.client("cy").perform(GetWhistle(whistle.id)).owner == "bo")
    }

    @Test func aProfileCountsOnlyWhatTheCallerCouldList() async throws {
        let hosted = try await Hosted()
        try await hosted.client("bo").perform(Rename(to: "AC/DC 100%"))
        for (number, visibility) in Visibility.all.enumerated() {
            try await hosted.post(number, .init(visibility: visibility), by: "bo")
            let asked = try await hosted.post(number)
            let guess = try await hosted.client("bo").perform(AddSuggestion(to: asked.id, title: "Song"))
            try await hosted.library.perform(
                Batch([AcceptSuggestion(guess.id), EditWhistle(asked.id, changes: .init(visibility: visibility))]))
        }
        let profile = try await hosted.client("cy").perform(GetProfile(of: "ac/dc 100%"))
        #expect(profile.whistles == 1 && profile.answers == 1)
        #expect(try await hosted.client("bo").perform(GetProfile(of: "bo")).whistles == 3)
    }
}
