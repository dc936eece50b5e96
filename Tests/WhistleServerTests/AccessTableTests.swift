import TestSupport
import Testing
import WhistleClient
import WhistleHTTP

@testable import WhistleServer

/// Every route, as each `Person`, on each kind of `Stage`.
@Suite(.bounded)
struct AccessTableTests {
    @Test(arguments: Stage.Kind.allCases)
    func everyRouteAnswersEachPersonAsTheTableSays(kind: Stage.Kind) async throws {
        let stage = try await Stage(kind)
        let description = try await Description(stage.hosted)

        let groups = try await [
            AccessTable.whistleTrials(stage), AccessTable.channelTrials(stage),
            AccessTable.libraryTrials(stage),
        ]
        #expect(Set(groups.joined().map(\.name)) == description.operationNames)
        #expect(Set(try API.endpoints().compactMap(\.description?.name)) == description.operationNames)

        var trials = groups[0]
        if [.inPublicChannel, .inPrivateChannel].contains(kind) { trials += groups[1] }
        if kind == .public { trials += groups[2] }
        for trial in trials {
            for person in Person.allCases {
                guard let expected = trial.rule(person) else { continue }
                let headers = stage.tokens[person].map { ["Authorization": "Bearer \($0)"] } ?? [:]
                let reply = try await stage.hosted.call(
                    trial.call.method, trial.call.target, headers: headers, body: trial.body)
                let label: Comment = "\(trial.name) \(trial.call.target) as \(person): \(reply.text.prefix(200))"
                #expect(reply.status == expected, label)
                #expect(trial.call.method == "HEAD" || description.flaws(in: reply, to: trial.name) == [], label)
                #expect(secrets(from: person, in: trial, stage).filter(reply.text.includes) == [], label)
            }
        }
    }

    @Test(arguments: [Stage.Kind.public, .inPublicChannel])
    func aSiteForMembersGivesAPasserByOnlyItsNameAndTheWayIn(kind: Stage.Kind) async throws {
        let stage = try await Stage(kind)
        let hosted = stage.hosted
        let id = stage.whistle.id
        // So that the server remembers the audio as anyone's.
        for _ in 0..<2 { #expect(try await hosted.call("GET", "whistles/\(id)/audio").status == 200) }
        var closing = ChangeSitePolicy()
        closing.access = .members
        closing.name = "Choir"
        closing.description = "Needle"
        closing.contact = "Ring the bell"
        try await hosted.library.perform(closing)

        let trials =
            try await AccessTable.whistleTrials(stage) + AccessTable.channelTrials(stage)
            + AccessTable.libraryTrials(stage)
        #expect(try await Set(trials.map(\.name)) == Description(hosted).operationNames)
        let pages = Endpoint.web.filter { $0.answerAtOnce == nil }.map { endpoint in
            let path = endpoint.path.replacing("{id}", with: id.rawValue).replacing("/c/{name}", with: "/c/room")
            return (
                name: endpoint.path, method: endpoint.method, target: path.replacing("{name}", with: "owner"),
                body: [UInt8]?.none
            )
        }
        let waysIn = [
            "DescribeLibrary": 200, "SignUp": 403, "/login": 200, "/signup": 200, "/trust": 200,
            "/manifest.webmanifest": 200,
            "/feed/{secret}": 404, "/g/{code}": 404, "GetGuestView": 404, "GetGuestAudio": 404, "GuessAsGuest": 404,
        ]
        let withoutALink = trials.filter { !$0.call.target.includes(stage.guestCode) }
        for (name, method, target, body) in pages
            + withoutALink.map({ ($0.name, $0.call.method, $0.call.target, $0.body) })
        {
            let reply = try await hosted.call(method, target, body: body ?? (method == "POST" ? [] : nil))
            let isPage = name.hasPrefix("/") && method == "GET"
            let isForm = name.hasPrefix("/") && !isPage
            let refusal = isPage ? 303 : 401
            let expected = isForm ? ["/signup": 403, "/g/{code}": 404][name] : waysIn[name]
            #expect(reply.status == expected ?? refusal, "\(method) \(target)")
            #expect(
                !["Needle", "Haystack", "Thimble", "Whisper", "owner"].contains(where: reply.text.includes), "\(target)"
            )
        }
        let login = try await hosted.call("GET", "/login").text
        #expect(login.includes("<title>Log in · Choir</title>") && login.includes("Ring the bell"))
        #expect(try await hosted.call("GET", "whistles/\(id)/audio", as: "bo").status == 200)
    }

    @Test func aGuestLinkOpensOneWhistleAndNoOtherDoor() async throws {
        let stage = try await Stage(.inPrivateChannel)
        let hosted = stage.hosted
        var closing = ChangeSitePolicy()
        closing.access = .members
        try await hosted.library.perform(closing)
        let page = try await hosted.call("GET", "/g/\(stage.guestCode)")
        #expect(page.text.includes("Needle") && page.headers["referrer-policy"] == "no-referrer")
        #expect(
            ["Haystack", "Thimble", "room", "clip0", "/whistles", stage.whistle.id.rawValue].filter(page.text.includes)
                == [])
        for _ in 0..<2 { #expect(try await hosted.call("GET", "guests/\(stage.guestCode)/audio").status == 200) }
        #expect(try await hosted.call("GET", "whistles/\(stage.whistle.id)/audio").status == 401)
        #expect(
            try await hosted.call("GET", "me", headers: ["Authorization": "Bearer \(stage.guestCode)"]).status == 401)
        let passerBy = try hosted.client(token: nil)
        for request: any Request in [UseLoginLink(code: stage.guestCode), SignUp("di", invitation: stage.guestCode)] {
            #expect(await problem { _ = try await passerBy.perform(request) }?.code == .unauthenticated)
        }
        #expect(!hosted.log.includes(stage.guestCode))
    }

    func secrets(from person: Person, in trial: Trial, _ stage: Stage) -> [String] {
        if person == .owner { return [] }
        let asked = trial.call.target + String(decoding: trial.body ?? [], as: UTF8.self)
        if asked.includes(stage.guestCode) {
            return ["clip0", "Haystack", "Thimble", "Whisper", stage.whistle.id.rawValue]
        }
        let hasID = [stage.whistle.id.rawValue, stage.guess.rawValue, stage.comment.id.rawValue].contains(
            where: asked.includes)
        // These hold only what the caller has already opened or been given to review.
        let isReminder = ["ListFollows", "ListGuesses", "ListNotices", "ListReports", "ListModeration"].contains(
            trial.name)
        let maySee =
            stage.listers.contains(person) || (stage.listeners.contains(person) && (hasID || isReminder))
            || (stage.kind == .hidden && trial.name == "ListReports")
        // The feed keeps the IDs of what someone could once see, and a moderator is told which item was reported.
        let mayKnowID =
            maySee || hasID || (isReminder && person == .moderator)
            || (trial.name == "ListChanges" && ([.former, .banned].contains(person) || stage.kind == .hidden))
        return [stage.whistle.audio?.sha256 ?? "", "clip0", "Cliptitle", stage.guestCode]
            + (maySee ? [] : ["Needle", "Haystack", "Thimble"])
            + (mayKnowID ? [] : [stage.whistle.id.rawValue]) + (stage.readers.contains(person) ? [] : ["Whisper"])
    }

    @Test(arguments: [Stage.Kind.shared, .inPrivateChannel])
    func anAdministratorCannotOpenWhatIsPrivateOrBecomeItsOwner(kind: Stage.Kind) async throws {
        let stage = try await Stage(kind)
        let id = stage.whistle.id
        let ada = try stage.hosted.client("ada")
        try await stage.hosted.library.acting(as: "owner").perform(ReportItem(id.rawValue, reason: "Rude"))
        try await ada.perform(Hide(id.rawValue))
        let refused: [any Request] = [
            GetWhistle(id), GetWaveform(of: id), ListMessages(in: "room"), JoinChannel("room"), DeleteChannel("room"),
            Hide(stage.said.rawValue),
        ]
        for request in refused { #expect(await problem { _ = try await ada.perform(request) }?.code == .notFound) }
        #expect(await problem { try await ada.download(.rendition(of: id)) }?.code == .notFound)
        #expect(
            try await ada.all(ListReports(state: .upheld)).map { [$0.quotation, $0.audio?.rawValue] } == [[nil, nil]])
        #expect(await problem { try await ada.perform(IssueToken(for: "owner")) }?.code == .forbidden)
        #expect(await problem { try await ada.perform(IssueLoginLink(for: "owner")) }?.code == .forbidden)
    }

    @Test func deletingDoesNotRevealThatSomeoneElseHasTheSameFile() async throws {
        let hosted = try await Hosted()
        try await hosted.post(0, .init(visibility: .private))
        let own = try await hosted.post(0, by: "bo")
        #expect(try await hosted.client("bo").perform(DeleteWhistle(own.id)).bytesFreed == own.audio?.bytes)
    }
}
