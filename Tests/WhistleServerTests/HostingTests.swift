import TestSupport
import Testing
import WhistleClient
import WhistleServer

@Suite(.bounded)
struct HostingTests {
    func head(_ hosted: Hosted, _ target: String, _ header: String) -> String {
        "POST /api/v1/\(target) HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer \(hosted.tokens["bo"] ?? "")\r\n\(header)\r\n\r\n"
    }

    @Test func aRenditionIsMadeOnceAndStuckDecodersDelayNobodyElse() async throws {
        let decoder = GatedDecoder()
        let hosted = try await Hosted(decoder: decoder)
        let wanted = try await hosted.post(0).id
        let cached = try await hosted.post(1).id
        _ = try await hosted.library.download(.rendition(of: cached))
        let listeners = (0..<12).map { _ in Task { try await hosted.call("GET", "whistles/\(wanted)/audio").body } }
        #expect(try await eventually { decoder.arrivals.withLock { $0 == 1 } })
        let uploads = (0..<8).map { clip in
            Task { try await hosted.call("POST", "whistles", as: "bo", body: Clip.numbered(clip).wav).status }
        }
        #expect(try await eventually { decoder.arrivals.withLock { $0 >= 4 } })

        for target in ["whistles", "whistles/\(cached)/audio", "/healthz"] {
            #expect(try await hosted.call("GET", target).status == 200)
        }
        try await hosted.client("cy").perform(AddSuggestion(to: cached, title: "Song"))
        decoder.open()
        var bodies: Set<[UInt8]> = []
        for listener in listeners { bodies.insert(try await listener.value) }
        for upload in uploads { #expect(try await upload.value == 201) }
        #expect(bodies.count == 1 && decoder.arrivals.withLock { $0 } == 1 + uploads.count)
    }

    @Test func stoppingFinishesWhatHasBegunAndEndsStreams() async throws {
        let decoder = GatedDecoder()
        let hosted = try await Hosted(decoder: decoder)
        let stream = try Wire(port: hosted.port)
        stream.send("GET /api/v1/events HTTP/1.0\r\n\r\n".utf8)
        _ = try await stream.read(until: "id: ")
        let upload = Task { try await hosted.call("POST", "whistles", as: "bo", body: Clip.tone().wav).status }
        #expect(try await eventually { decoder.arrivals.withLock { $0 == 1 } })
        let stopping = Task { try await offload { _ in hosted.server.stop(within: hangSeconds) } }
        _ = try await stream.read()
        #expect(await problem { try await hosted.call("GET", "/healthz") }?.code == .unreachable)
        decoder.open()
        #expect(try await (upload.value, stopping.value) == (201, 0))
    }

    @Test(arguments: [("whistles", "server.file-size"), ("follows", "server.json-size")])
    func anOversizedBodyIsRefusedBeforeItIsSentOrAsSoonAsItShows(target: String, setting: String) async throws {
        let hosted = try await Hosted {
            $0.maximumBytes = 1000
            $0.maximumJSONBytes = 1000
        }
        for header in [
            "Content-Length: 900000000", "Content-Length: 2000\r\nExpect: 100-continue", "Transfer-Encoding: chunked",
        ] {
            let wire = try Wire(port: hosted.port)
            wire.send(head(hosted, target, header).utf8)
            if header.hasSuffix("chunked") {
                wire.send("800\r\n\(String(repeating: " ", count: 0x800))\r\n0\r\n\r\n".utf8)
            }
            let reply = try await wire.read(until: "}}")
            #expect(reply.hasPrefix("HTTP/1.1 413") && reply.includes(setting), "\(header): \(reply)")
        }
        #expect(try await eventually { try hosted.scratch["library/staging"].entries().isEmpty })
    }

    @Test(arguments: [false, true])
    func aTrickleIsCutOffAndLeavesNothing(inBody: Bool) async throws {
        let hosted = try await Hosted { $0.patienceSeconds = 1 }
        let wire = try Wire(port: hosted.port)
        wire.send((inBody ? head(hosted, "whistles", "Content-Length: 90000") : "GET / HTTP/1.1\r\nX-Slow: ").utf8)
        #expect(try await eventually { !wire.send("a".utf8) })
        #expect(try await eventually { try hosted.scratch["library/staging"].entries().isEmpty })
    }

    @Test(arguments: [true, false])
    func aForwardedAddressCountsOnlyFromATrustedProxy(isTrusted: Bool) async throws {
        let hosted = try await Hosted {
            $0.requestsPerMinute = 1
            $0.proxies = [IPRange(isTrusted ? "127.0.0.0/8" : "192.0.2.1")].compactMap { $0 }
        }
        let chains = ["198.51.100.1", "198.51.100.2", "203.0.113.9, 198.51.100.1", "2001:db8::1", "2001:db8::2"]
        // On one thread, so that no other test comes between them and lets the minute run out.
        let replies = try await offload { _ in
            try chains.map { try hosted.callBlocking("GET", "genres", headers: ["X-Forwarded-For": $0]) }
        }
        #expect(replies.map(\.status) == (isTrusted ? [200, 200, 429, 200, 429] : [200, 429, 429, 429, 429]))
        #expect(replies[2].retryAfter ?? 0 > 0 && replies[2].text.includes("server.requests"))
    }

    @Test func writesAreLimitedByAccountAndABatchCountsInFull() async throws {
        let hosted = try await Hosted { $0.writesPerMinute = 3 }
        let bo = try hosted.client("bo") { $0.patienceSeconds = 0 }
        let cy = try hosted.client("cy")
        try await bo.perform(Batch(Array(repeating: Follow(genre: "jazz"), count: 30)))
        #expect(await problem { try await bo.perform(Follow(genre: "pop")) }?.retryAfter ?? 0 > 300)
        #expect(try await bo.all(ListFollows()).count == 1)
        try await cy.perform(Follow(genre: "pop"))
    }

    @Test func guessingOnePasswordFromManyAddressesIsLimited() async throws {
        let hosted = try await Hosted {
            $0.loginsPerHour = 2
            $0.proxies = [IPRange("127.0.0.1")].compactMap { $0 }
        }
        var statuses: [Int] = []
        for (host, name) in [(1, "bo"), (2, "BO"), (3, "bo"), (1, "cy"), (1, "ada")] {
            let body = Array(#"{"name": "\#(name)", "password": "guess"}"#.utf8)
            statuses.append(
                try await hosted.call("POST", "login", headers: ["X-Forwarded-For": "192.0.2.\(host)"], body: body)
                    .status)
        }
        #expect(statuses == [401, 401, 429, 401, 429])
    }

    @Test func aQuotaCountsEachRecordingOnceAndDeletingFreesIt() async throws {
        let hosted = try await Hosted.withPolicy { $0.quota = Clip.numbered(0).wav.count * 3 / 2 }
        let bo = try hosted.client("bo")
        let twins = try await [
            bo.upload(Upload(hosted.clip(0))).whistle.id, bo.upload(Upload(hosted.clip(0))).whistle.id,
        ]
        for id in twins {
            #expect(
                await problem { try await bo.upload(Upload(hosted.clip(1))) }?.hint.includes("server.quota") == true)
            try await bo.perform(DeleteWhistle(id))
        }
        _ = try await bo.upload(Upload(hosted.clip(1)))
        for clip in 2...3 { _ = try await hosted.client("ada").upload(Upload(hosted.clip(clip))) }
        #expect(try hosted.scratch["library/assets"].files().count == 3)
    }

    @Test func aLoopbackServerAnswersOnlyToItsOwnNames() async throws {
        let url = try ServerURL("https://whistle.example.org")
        let hosted = try await Hosted { $0.hosting.url = url }
        for (host, status) in [
            ("localhost:1", 200), ("[::1]", 200), ("Whistle.Example.org", 200), ("evil.example", 421),
        ] {
            #expect(try await hosted.call("GET", "genres", headers: ["Host": host]).status == status)
        }
    }

    @Test func aServersFailureNamesItsFilesOnlyInItsLog() async throws {
        let hosted = try await Hosted()
        try hosted.scratch["library/staging"].removeTree()
        try hosted.scratch.write("cache", text: "in the way")
        let id = try await hosted.post().id
        let reply = try await hosted.call("GET", "whistles/\(id)/audio")
        hosted.server.stop()
        #expect(
            reply.status == 500 && !reply.text.includes("\(hosted.scratch.root)")
                && hosted.log.includes("\(hosted.scratch.root)"))
    }
}
