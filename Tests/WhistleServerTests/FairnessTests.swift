import TestSupport
import Testing
import WhistleClient
import WhistleServer

/// One person can neither stall the server nor fill it.
@Suite(.bounded)
struct FairnessTests {
    @Test(arguments: ["HEAD", "GET", "POST"])
    func workStopsWhenItsClientLeaves(method: String) async throws {
        let decoder = GatedDecoder()
        let hosted = try await Hosted(decoder: decoder)
        let body = method == "POST" ? Clip.tone().wav : []
        let target =
            try await method == "POST" ? "identify/recording" : "whistles/\(hosted.post().id)/audio?format=flac"
        var wire: Wire? = try Wire(port: hosted.port)
        wire?.send(
            "\(method) /api/v1/\(target) HTTP/1.1\r\nHost: localhost\r\nContent-Length: \(body.count)\r\n\r\n".utf8)
        wire?.send(body)
        #expect(try await eventually { decoder.arrivals.withLock { $0 == 1 } })
        wire = nil
        #expect(try await eventually { decoder.departures.withLock { $0 == 1 } })
    }

    @Test func aSearchDecodesOnlyWhatItUses() async throws {
        let hosted = try await Hosted { $0.maximumSeconds = 70 }
        let long = Clip.tone(seconds: 90).wav
        #expect(try await hosted.call("POST", "whistles", as: "bo", body: long).status == 422)
        #expect(try await hosted.call("POST", "identify/recording", body: long).status != 422)
    }

    @Test func onePersonsUploadsLeaveAThreadForAnothers() async throws {
        let decoder = GatedDecoder()
        let hosted = try await Hosted(decoder: decoder)
        let share = max(4, processorCount) - 1
        func upload(as name: String) -> Task<Int, any Error> {
            Task { try await hosted.call("POST", "whistles", as: name, body: Clip.tone().wav).status }
        }
        var uploads = (0..<share + 3).map { _ in upload(as: "bo") }
        #expect(try await eventually { try hosted.scratch["library/staging"].files().count >= share + 3 })
        #expect(try await eventually { decoder.arrivals.withLock { $0 == share } })
        uploads.append(upload(as: "cy"))
        #expect(try await eventually { decoder.arrivals.withLock { $0 == share + 1 } })
        decoder.open()
        for upload in uploads { #expect(try await upload.value == 201) }
    }

    @Test func unfinishedBodiesHaveABudgetThatComesBack() async throws {
        let hosted = try await Hosted {
            $0.maximumBytes = 100_000
            $0.maximumJSONBytes = 1000
        }
        func identify(as name: String) async throws -> Int {
            try await hosted.call("POST", "identify/recording", as: name, body: Clip.tone().wav).status
        }
        var wire: Wire? = try Wire(port: hosted.port)
        wire?.send("POST /api/v1/identify/recording HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n\r\n".utf8)
        wire?.send(Clip.tone(seconds: 20).wav.prefix(99_000))
        // Asking before it has arrived could take the room, and have the unfinished body refused.
        let staging = hosted.scratch["library/staging"]
        #expect(try await eventually { try staging.files().contains { try $0.status()?.size == 99_000 } })
        #expect(try await eventually { (try? await identify(as: "")) == 503 })
        #expect(try await identify(as: "bo") == 200)
        wire = nil
        #expect(try await eventually { (try? await identify(as: "")) == 200 })
    }

    @Test func aConversionOfWhatIsDeletedMeanwhileLeavesNothingInTheCache() async throws {
        let decoder = GatedDecoder()
        let hosted = try await Hosted(decoder: decoder)
        let id = try await hosted.post().id
        let playing = Task { try await hosted.call("GET", "whistles/\(id)/audio") }
        #expect(try await eventually { decoder.arrivals.withLock { $0 == 1 } })
        try await hosted.library.perform(DeleteWhistle(id))
        decoder.open()
        _ = try await playing.value
        #expect(try hosted.library.options.cache.status().entries == 0)
    }

    @Test func theQuotaCountsTextAndHistoryGivesWayFirst() async throws {
        let hosted = try await Hosted.withPolicy { $0.quota = 100_000 + Clip.numbered(0).wav.count }
        let ada = try hosted.client("ada")
        let bo = try hosted.client("bo")
        let long = String(repeating: "a", count: 9000)
        let id = try await hosted.post(0, .init(comment: long), by: "bo").id
        for number in 0..<21 {
            try await bo.perform(EditWhistle(id, changes: .init(title: "Take \(number)")))
            #expect(try await bo.perform(WhoAmI()).usedBytes < 120_000 + Clip.numbered(0).wav.count)
        }
        try await hosted.library.acting(as: "bo").perform(EditWhistle(id, changes: .init(title: "Last")))
        let largest = try #require(await ada.perform(GetStatistics()).largestAccounts?.first)
        #expect(largest.name == "bo" && largest.historyBytes ?? 0 > 9000)
        #expect(try await ada.perform(DropHistory(of: "bo")).historyBytes == 0)

        let comment = AddComment(on: id, text: long)
        #expect(
            await problem { try await bo.perform(Batch(Array(repeating: comment, count: 11))) }?.code == .quotaExceeded)
        try await bo.perform(Batch(Array(repeating: comment, count: 9)))
        try await bo.perform(DeleteWhistle(id))
        #expect(try await bo.perform(WhoAmI()).textBytes == 0)
    }

    @Test func theQuotaBoundsWhatAMemberAddsToTheFeed() async throws {
        let hosted = try await Hosted.withPolicy { $0.quota = 40_000 }
        let bo = try hosted.client("bo")
        let id = try await hosted.post(by: "bo").id
        try await bo.perform(Batch(Array(repeating: AddComment(on: id, text: "Hi"), count: 60)))
        func show(to visibility: Visibility) async -> Problem.Code? {
            await problem { try await bo.perform(EditWhistle(id, changes: .init(visibility: visibility))) }?.code
        }
        #expect(
            await [show(to: .private), show(to: .public), show(to: .private), show(to: .public)] == [
                nil, nil, nil, .quotaExceeded,
            ])
        try await bo.perform(DropHistory(of: "bo"))
        #expect(await show(to: .public) == .quotaExceeded)
        try await hosted.client("ada").perform(DropHistory(of: "bo"))
        #expect(await show(to: .public) == nil)
    }

    @Test func slowReadersHoldTwoZipsAtMost() async throws {
        let hosted = try await Hosted()
        try await hosted.post(by: "bo", seconds: 500)
        let request =
            "GET /mine/download?all=1 HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer \(hosted.tokens["bo"] ?? "")\r\n\r\n"
        var readers: [Wire] = []
        for _ in 0..<2 {
            readers.append(try Wire(port: hosted.port))
            readers.last?.send(request.utf8)
            #expect(try await readers.last?.read(until: "\r\n").hasPrefix("HTTP/1.1 200") == true)
        }
        #expect(try await hosted.call("GET", "/mine/download?all=1", as: "bo").text.includes("two zips already"))
        readers.removeLast()
        #expect(try await eventually { try await hosted.call("GET", "/mine/download?all=1", as: "bo").status == 200 })
    }

    @Test func aZipHoldsEachRecordingUnderItsOwnName() async throws {
        let hosted = try await Hosted()
        for number in 0..<6 { try await hosted.post(number, by: "bo") }
        let zip = try await hosted.scratch.write("all.zip", hosted.call("GET", "/mine/download?all=1", as: "bo").body)
        try runTool("python3", ["-m", "zipfile", "-e", "\(zip)", "\(hosted.scratch["unpacked"])"])
        let files = try hosted.scratch["unpacked"].files().sorted { $0.name < $1.name }
        #expect(files.map(\.name) == (0..<6).map { "clip\($0).wav" })
        #expect(try files.map { try $0.read() } == (0..<6).map { try hosted.clip($0).read() })
    }

    @Test func aZipThatMeetsADamagedRecordingIsBrokenOff() async throws {
        let hosted = try await Hosted()
        try await hosted.post(by: "bo")
        #expect(try await hosted.call("GET", "/mine/download?all=1", as: "bo").text.includes("PK\u{5}\u{6}"))
        for file in try (hosted.library.folder / "assets").files() { try file.remove() }
        #expect(await problem { try await hosted.call("GET", "/mine/download?all=1", as: "bo") }?.code == .unreachable)
    }

    @Test func aReplyThatIsTooLongOrTooSlowIsGivenUp() async throws {
        let hosted = try await Hosted { $0.heartbeatSeconds = 0.05 }
        var long = HTTPCall("GET", "/api/v1/openapi.json")
        long.mostReplyBytes = 10_000
        var endless = HTTPCall("GET", "/api/v1/events")
        endless.mostSeconds = 0.5
        #expect(await problem { try HTTPClient(hosted.url).send(long) }?.code == .limitExceeded)
        #expect(await problem { try HTTPClient(hosted.url).send(endless) }?.code == .unreachable)
    }

    @Test func aWhistlesPageIsSmallAndLeadsToEveryComment() async throws {
        let hosted = try await Hosted()
        let id = try await hosted.post().id
        let texts = (0..<520).map { "Remark \($0). " + String(repeating: "\"", count: $0 < 60 ? 9000 : 0) }
        for part in [texts[..<260], texts[260...]] {
            try await hosted.library.perform(Batch(part.map { AddComment(on: id, text: $0) }))
        }
        var waiting = ["/w/\(id)"]
        var seen: Set<Substring> = []
        while let target = waiting.popLast() {
            let page = try await hosted.call("GET", target).text
            #expect(page.utf8.count < 1_000_000)
            let before = seen.count
            seen.formUnion(page.split(separator: "Remark ").dropFirst().map { $0.prefix { $0.isNumber } })
            try #require(seen.count > before)
            waiting += page.split(separator: "href=\"").map { String($0.prefix { $0 != "\"" && $0 != "#" }) }
                .filter { $0.includes("comments=") }
        }
        #expect(seen.count == texts.count)
    }

    @Test func healthFailsWhenTheCacheCannotBeWritten() async throws {
        let hosted = try await Hosted()
        for route in ["/healthz", "/readyz"] { #expect(try await hosted.call("GET", route).status == 200) }
        try hosted.scratch["cache"].removeTree()
        try hosted.scratch.write("cache", text: "in the way")
        for route in ["/healthz", "/readyz"] {
            let reply = try await hosted.call("GET", route)
            #expect(reply.status == 503 && !reply.text.includes("\(hosted.scratch.root)"))
        }
    }

    @Test func recoveringAnAccountCanEndItsOtherLoginsAndItsPassword() async throws {
        let hosted = try await Hosted()
        let thief = try hosted.client("bo")
        let nobody = try hosted.client(token: nil)
        try await thief.perform(SetPassword("the thief's own"))
        var request = IssueLoginLink(for: "bo")
        let earlier = try await thief.perform(request)
        request.reset = true
        let link = try await hosted.library.perform(request)
        let attempts: [any Request] = [LogIn("bo", password: "the thief's own"), UseLoginLink(code: earlier.code)]
        for attempt in attempts {
            #expect(await problem { _ = try await nobody.perform(attempt) }?.code == .unauthenticated)
        }
        #expect(await problem { try await thief.perform(WhoAmI()) }?.code == .unauthenticated)
        #expect(try await nobody.perform(UseLoginLink(code: link.code)).name == "bo")
    }
}
