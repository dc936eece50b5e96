import TestSupport
import Testing
import WhistleClient
import WhistleHTTP

@testable import WhistleKit

/// What is pushed, and to whom. `Tests/Browser/test_push.py` has the deliveries.
@Suite(Contract(), .bounded)
struct PushTests {
    @Test(arguments: [
        "http://fcm.googleapis.com/a", "https://fcm.googleapis.com:8443/a", "https://fcm.googleapis.com.example.org/a",
        "https://fcm.googleapis.com@example.org/a", "https://example.org\\@fcm.googleapis.com/a",
        "https://example.org#.push.apple.com/a", "https://example.org?.push.apple.com/a",
        "https://example.org/.push.apple.com/a", "https://notpush.apple.com/a", "https://127.0.0.1/a",
        "https://fcm.googleapis.com/a\r\nHost: example.org", "",
    ])
    func anAddressOffTheListIsRefusedWithoutConnecting(endpoint: String) async throws {
        #expect(await problem { try Hosting().pushAddress(endpoint) }?.code == .invalidInput)
        #expect(try Hosting().pushAddress("https://web.push.apple.com/a?b=c").target == "/a?b=c")
    }

    @Test func aDeviceIsItsOwnersAndEndsWithItsLogin() async throws {
        let hosted = try await Hosted()
        let bo = try hosted.client("bo")
        let cy = try hosted.client("cy")
        let phone = try await hosted.client(token: bo.perform(IssueToken(for: "bo")).token)
        #expect(
            await problem { try await bo.perform(AddDevice.invented(at: "https://127.0.0.1:2/a")) }?.code
                == .invalidInput)
        let keyless = AddDevice(endpoint: "https://\(AddDevice.deadService)/a", p256dh: "AAAA", auth: "AAAA")
        #expect(await problem { try await bo.perform(keyless) }?.message.includes("keys") == true)

        let desk = try await bo.perform(AddDevice.invented())
        try await phone.perform(AddDevice.invented())
        #expect(try await bo.perform(ListDevices()).map(\.current) == [false, true])
        #expect(await problem { try await cy.perform(RemoveDevice(desk.id)) }?.code == .notFound)
        try await phone.perform(LogOut())
        #expect(try await bo.perform(ListDevices()).map(\.id) == [desk.id])
    }

    @Test func aBrowserRenewsItsDeviceUnlessItsOwnerTurnedItOff() async throws {
        let hosted = try await Hosted()
        let bo = try hosted.client("bo")
        var first = try AddDevice.invented()
        first.name = "My phone"
        var renewal = try AddDevice.invented()
        renewal.renewal = true
        #expect(await problem { try await bo.perform(renewal) }?.code == .notFound)

        try await bo.perform(first)
        let renewed = try await bo.perform(renewal)
        #expect(try await bo.perform(ListDevices()).map(\.name) == ["My phone"])
        try await bo.perform(RemoveDevice(renewed.id))
        #expect(await problem { try await bo.perform(renewal) }?.code == .notFound)
    }

    @Test(arguments: [
        ("Write to Ada <ada@example.org>.", "https://pi.local", "mailto:ada@example.org"),
        ("ada@pi.local", "https://example.org/whistle", "https://example.org"),
        ("Ring Ada", "https://192.168.1.5", nil), ("ada@localhost", "http://example.org", nil),
    ])
    func pushesAreSentOnlyInAPublicName(contact: String, address: String, subject: String?) throws {
        var hosting = Hosting()
        hosting.url = try ServerURL(address)
        #expect(hosting.pushSubject(contact: contact) == subject)
    }

    @Test func pushesCollapseAndSayOnlyWhatTheirReaderCanStillSee() async throws {
        let hosted = try await Hosted()
        let ada = try hosted.client("ada")
        let bo = try hosted.client("bo")
        let id = try await hosted.post().id
        try await bo.perform(AddDevice.invented())
        try await bo.perform(Follow(whistle: id))
        for title in ["One", "Two"] { try await hosted.client("cy").perform(AddSuggestion(to: id, title: title)) }
        let subjects: [String] = try hosted.library.database.read {
            try $0.rows("SELECT subject FROM job WHERE kind = 'push'").map { try $0["subject"] }
        }
        let topic = try #require(subjects.count == 1 ? PushTopic(subject: subjects[0]) : nil)
        func message() throws -> String? { try hosted.library.acting(as: "bo").read(topic.notice)?.message }
        #expect(try message() == "cy guessed Two for ada's whistle")
        try await ada.perform(EditWhistle(id, changes: .init(visibility: .private)))
        #expect(try message() == nil)
    }

    @Test func theFeedHoldsTheInboxUntilItIsRevoked() async throws {
        let hosted = try await Hosted()
        let ada = try hosted.client("ada")
        let id = try await hosted.post().id
        try await hosted.client("bo").perform(AddSuggestion(to: id, title: "<b>&\u{1}"))
        let replaced = try await ada.perform(IssueFeed()).path
        let path = try await ada.perform(IssueFeed()).path
        let file = try await hosted.scratch.write("feed.xml", text: hosted.call("GET", path).text)
        let read =
            "import sys, xml.etree.ElementTree as x; assert '<b>&' in x.parse(sys.argv[1]).findtext('{*}entry/{*}title')"
        try runTool("python3", ["-c", read, "\(file)"])
        let secret = String(path.trimmingPrefix("/feed/"))
        #expect(await problem { try await hosted.client(token: secret).perform(WhoAmI()) }?.code == .unauthenticated)
        #expect(!hosted.log.includes(secret))
        #expect(try await ada.perform(RevokeFeed()).revoked == 1)
        for path in [replaced, path] { #expect(try await hosted.call("GET", path).status == 404) }
    }

    @Test func anyClientCanHearTheMatchersGuess() async throws {
        let hosted = try await Hosted()
        let ada = try hosted.client("ada")
        let ode = projectRoot / "Media/Samples/ode-to-joy.wav"
        let id = try await ada.upload(Upload(ode)).whistle.id
        let guess = try await #require(ada.all(ListSuggestions(for: id)).first)
        #expect(guess.source?.book == "starter")
        let reply = try await hosted.call("GET", "suggestions/\(guess.id)/audio")
        let heard = try await hosted.call("POST", "identify/recording", body: reply.body)
        #expect(reply.status == 200 && heard.text.includes("Ode to Joy"))
    }
}
