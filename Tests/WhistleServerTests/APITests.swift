import FoundationEssentials
import TestSupport
import Testing
import WhistleClient

@testable import WhistleServer

@Suite(.bounded)
struct APITests {
    @Test func theDocumentGroupsItsOperationsAndDescribesTheMainRecords() async throws {
        let document = try await Hosted().call("GET", "openapi.json").json
        let operations = (document["paths"]?.members ?? [:]).values.flatMap { ($0.members ?? [:]).values }
        #expect(Set(operations.map { $0["tags"] }) == Set(Route.Topic.allCases.map { [.text($0.rawValue)] }))
        for (record, descriptions) in OpenAPI.fieldDescriptions {
            let fields = document["components"]?["schemas"]?[record]?["properties"]?.members
            #expect(fields?.mapValues { $0["description"] } == descriptions.mapValues(JSONValue.text), "\(record)")
        }
    }

    @Test func aSuggestedCommandComesApartFromItsHintAndIsNotShownOnAPage() async throws {
        let hosted = try await Hosted()
        let error = try await hosted.call("GET", "channels/none").json["error"]
        #expect(error?["command"] == "whistle channels" && error?["hint"] == "`whistle channels` lists them.")
        let page = try await hosted.call("GET", "/c/none").text
        #expect(page.includes("There is no channel") && !page.includes("whistle channels"))
    }

    @Test func aListedWhistleIsEncodedAsEachReaderMaySeeItNow() async throws {
        let hosted = try await Hosted()
        let (ada, bo) = (hosted.library, hosted.library.acting(as: "bo"))
        let id = try await ada.upload(Upload(hosted.clip(0))).whistle.id
        _ = try await bo.upload(Upload(hosted.clip(1)))
        for title in ["First", "Second \"/\" 口笛"] {
            try await ada.perform(EditWhistle(id, changes: WhistleChanges(title: title)))
            for (name, reader, limit) in [("ada", ada, 2), ("ada", ada, 1), ("bo", bo, 2), ("bo", bo, 2)] {
                let expected = try await JSON.text(reader.perform(ListWhistles(limit: limit)))
                #expect(try await hosted.call("GET", "whistles?limit=\(limit)", as: name).text == expected + "\n")
            }
        }
    }

    @Test func plainCurlIsEnough() async throws {
        let hosted = try await Hosted()
        func curl(_ path: String, _ more: String...) async throws -> JSONValue {
            let words = [
                "-s", "--noproxy", "*", "-H", "Authorization: Bearer \(hosted.tokens["bo"] ?? "")",
                "\(hosted.url)/api/v1/\(path)",
            ]
            try requireTool("curl")
            return try await offload { _ in
                try JSON.decode(from: String(decoding: runTool("curl", words + more), as: UTF8.self))
            }
        }
        let file = try hosted.scratch.write("Café.wav", Clip.tone().wav)
        let form = try await curl(
            "whistles", "-F", "file=@\(file)", "-F", "title=Été", "-F", #"fields={"mood":"calm"}"#, "-F", "comment=")
        #expect(form["whistle"]?["title"] == "Été" && form["whistle"]?["origin"]?["fileName"] == "Café.wav")
        #expect(form["whistle"]?["fields"] == ["mood": "calm"])
        let raw = try await curl("whistles?genre=r%26b&title=two+words", "--data-binary", "@\(file)")
        #expect(raw["whistle"]?["genre"] == "RnB" && raw["whistle"]?["title"] == "two words")

        let id = try #require(raw["whistle"]?["id"]).plainText()
        #expect(try await curl("whistles/\(id)/suggestions", "-d", #"{"title": "a&b=c"}"#)["title"] == "a&b=c")
        let edit = #"{"changes": {"title": "New"}, "ifRevision": 1}"#
        #expect(try await curl("whistles/\(id)", "-X", "PATCH", "-d", edit)["revision"] == .integer(2))
        let stale = try await hosted.call("PATCH", "whistles/\(id)", as: "bo", body: Array(edit.utf8))
        #expect(stale.status == 409)
        #expect(
            ["ancestor", "current", "attempted"].map { stale.json["error"]?[$0]?["title"] } == [
                "two words", "New", "New",
            ])
    }

    @Test func aMistakeIsRefusedByName() async throws {
        let hosted = try await Hosted()
        let id = try await hosted.post().id
        let cases: [(String, String, [UInt8]?, Int, String)] = [
            ("POST", "whistles?visiblity=private", Clip.tone().wav, 400, "Did you mean 'visibility'?"),
            ("POST", "whistles", Array("no audio".utf8), 422, "not audio"), ("POST", "whistles", [], 422, "empty"),
            ("PATCH", "whistles/\(id)", Array(#"{"changes": {"titel": "x"}}"#.utf8), 400, "'changes.titel'"),
            ("PATCH", "whistles/\(id)", Array(#"{"changes": {"recordedAt": "May"}}"#.utf8), 400, "not a date"),
            ("POST", "batch", Array(#"[{"request": "GetWhistle", "body": {}}]"#.utf8), 400, "'[0].body.id' is missing"),
            (
                "POST", "batch", Array(#"[{"request": "LogIn", "body": {"name": "a", "password": "b"}}]"#.utf8), 400,
                "part of a batch"
            ),
            (
                "PATCH", "whistles/\(id)", Array(#"{"changes": {"title": "Café "#.utf8) + [0xFF] + #""}}"#.utf8, 400,
                "UTF-8"
            ),
            (
                "PATCH", "whistles/\(id)", [0xEF, 0xBB, 0xBF] + #"{"changes": {"titel": "x"}}"#.utf8, 400,
                "'changes.titel'"
            ),
            ("POST", "follows", Array("{".utf8), 400, "not JSON"),
            ("POST", "follows", Array(String(repeating: "[", count: 100_000).utf8), 400, "not JSON"),
            ("POST", "follows", Array(#"{"\ud800": 1e999}"#.utf8), 400, "not JSON"),
            ("GET", "whistles?limit=many", nil, 400, "whole number"),
            ("GET", "whistles?limit=1&limit=2", nil, 400, "twice"),
            ("GET", "whistles?limit=501", nil, 400, "limits.page"), ("GET", "whistles/nope", nil, 404, "not an ID"),
            ("GET", "whistles/\(id)/audio?format=exe", nil, 400, "Choose wav"),
            ("PUT", "whistles", nil, 405, "GET, POST"),
            ("GET", "nowhere", nil, 404, "openapi.json"),
        ]
        for (method, target, body, status, words) in cases {
            let reply = try await hosted.call(method, target, as: "ada", body: body)
            #expect(reply.status == status && reply.text.includes(words), "\(target): \(reply.text)")
        }
        #expect(try await hosted.library.all(ListWhistles()).map(\.revision) == [1])
    }

    @Test func theDescriptionListsEveryVisibilityThatTheFilterTakes() async throws {
        let hosted = try await Hosted()
        let choices = try await Description(hosted).choices(for: "visibility", of: "ListWhistles")
        #expect(choices == ["public", "unlisted", "private", "channel"])
        for choice in choices { #expect(try await hosted.call("GET", "whistles?visibility=\(choice)").status == 200) }
    }

    @Test func anOverlongAddressOrHeaderIsDescribedAndIsNotTakenForALostConnection() async throws {
        let hosted = try await Hosted()
        let long = String(repeating: "a", count: 33_000)
        let replies = [
            try await hosted.call("GET", "whistles?search=\(long)"),
            try await hosted.call("GET", "whistles", headers: ["Cookie": long]),
        ]
        let description = try await Description(hosted)
        #expect(replies.map(\.status) == [414, 431])
        #expect(replies.flatMap { description.flaws(in: $0, to: "ListWhistles") } == [])
        #expect(try await hosted.call("GET", "whistles", headers: ["Other": String(long.prefix(30_000))]).status == 200)

        let refusals = [
            await problem { try await hosted.client("bo").perform(ListWhistles(search: long)) },
            await problem { try await hosted.client(token: long).perform(ListWhistles()) },
        ]
        #expect(refusals.map { $0?.code } == [.limitExceeded, .limitExceeded])
    }

    @Test func aKeyMakesAWriteSafeToRepeatForItsOwnSenderOnly() async throws {
        let hosted = try await Hosted()
        @Sendable func upload(as name: String, _ clip: Int = 0) async throws -> HTTPReply {
            try await hosted.call(
                "POST", "whistles", as: name, headers: ["Idempotency-Key": "one"], body: Clip.numbered(clip).wav)
        }
        let ids = try await withThrowingTaskGroup { group in
            for _ in 0..<4 { group.addTask { try await upload(as: "bo").json["whistle"]?["id"] } }
            return try await group.reduce(into: Set<JSONValue?>()) { $0.insert($1) }
        }
        #expect(ids.count == 1 && !ids.contains(nil))
        #expect(try await upload(as: "bo", 1).json["error"]?["code"] == "key_reused")
        #expect(try await !ids.contains(upload(as: "cy").json["whistle"]?["id"]))

        try runSQL("UPDATE receipt SET created_at = 0", on: hosted.scratch["library/whistle.sqlite"])
        try await hosted.library.collectGarbage()
        #expect(try await upload(as: "bo").json["error"]?["code"] == "already_done")
        #expect(try await hosted.library.all(ListWhistles()).count == 2)
    }

    @Test func aDeleteLeavesNoCopyInTheReceipts() async throws {
        let hosted = try await Hosted()
        let bo = try hosted.client("bo")
        let id = try await bo.upload(Upload(hosted.scratch.write("Elm Street.wav", Clip.tone().wav))).whistle.id
        try await bo.perform(DeleteWhistle(id))
        let database = hosted.scratch["library/whistle.sqlite"]
        let replies = try runSQL("SELECT response FROM receipt", on: database).split(separator: "\n").compactMap {
            Data(base64Encoded: String($0)).map { String(decoding: $0, as: UTF8.self) }
        }
        #expect(replies.count == 2)
        // The whole name, since random base64 now and then spells a short word.
        #expect(try !(replies + [runSQL(".dump receipt", on: database)]).contains { $0.includes("Elm Street") })
    }

    @Test func hugeRecordsMakeShortPagesAndCannotSwellABatch() async throws {
        let hosted = try await Hosted()
        let fields = Dictionary(
            uniqueKeysWithValues: (0..<100).map { ("f\($0)", String(repeating: "-", count: 10_000)) })
        var ids: [Whistle.ID] = []
        for _ in 0..<6 { ids.append(try await hosted.post(0, .init(fields: fields)).id) }
        let visitor = try hosted.client(token: nil)
        #expect(try await visitor.perform(ListWhistles()).items.count < 6)
        #expect(try await visitor.perform(ListChanges()).more)
        #expect(try await visitor.all(ListWhistles()).map(\.id) == ids.reversed())
        #expect(
            await problem { try await visitor.perform(Batch(Array(repeating: GetWhistle(ids[0]), count: 50))) }?.code
                == .limitExceeded)
    }

    @Test func audioHasRangesAndAnETagThatIsItsHash() async throws {
        let hosted = try await Hosted()
        let target = "whistles/\(try await hosted.post().id)/audio"
        let whole = try await hosted.call("GET", target)
        let bytes = whole.body
        let etag = "\"\(try Digest.of(whole.body))\""
        #expect(whole.headers["etag"] == etag && whole.headers["content-type"] == "audio/mpeg")
        let cases: [([String: String], Int, [UInt8])] = [
            (["Range": "bytes=2-5"], 206, Array(bytes[2...5])), (["Range": "bytes=-3"], 206, bytes.suffix(3)),
            (["Range": "bytes=\(bytes.count)-"], 416, []), (["If-None-Match": "\"x\", W/" + etag], 304, []),
            (["Range": "bytes=2-5", "If-Range": "\"old\""], 200, bytes),
        ]
        for (headers, status, body) in cases {
            let reply = try await hosted.call("GET", target, headers: headers)
            #expect(reply.status == status && reply.body == body, "\(headers)")
        }
        #expect(try await hosted.call("HEAD", target).headers["content-length"] == String(bytes.count))

        // What the server remembers having verified must not outlive the file.
        for file in try hosted.scratch["cache/audio"].files() { try file.flipLastBit() }
        #expect(try await hosted.call("GET", target).body == bytes)
    }

    @Test func audioAndTheFeedFollowAnotherProcessesWriteAtOnce() async throws {
        let hosted = try await Hosted()
        let target = "whistles/\(try await hosted.post().id)/audio"
        for (round, visibility) in ["public", "private", "unlisted", "private", "public", "private"].enumerated() {
            // A checkpoint starts the log again, which must not make an old version come back.
            let script =
                "UPDATE whistle SET visibility = '\(visibility)'; "
                + (round > 1 ? "PRAGMA wal_checkpoint(TRUNCATE)" : "")
            try runSQL(script, on: hosted.scratch["library/whistle.sqlite"])
            for _ in 0..<2 {
                for (person, sees) in [("ada", true), ("passer-by", visibility == "public")] {
                    #expect(try await hosted.call("GET", "whistles", as: person).text.includes("owner") == sees)
                }

                #expect(try await hosted.call("GET", target).status == (visibility == "private" ? 404 : 200))
            }
        }
    }

    @Test func renditionsAreEquallyLoudAndHaveNoTags() async throws {
        let hosted = try await Hosted()
        var peaks: [Float] = []
        for peak in [0.005, 0.9] {
            let file = try hosted.scratch.write(
                "x.flac", Clip.tone(seconds: 2, rate: 16000, peak: peak).encoded("-metadata title=Greenwich -f flac"))
            let reply = try await hosted.call("GET", "whistles/\(hosted.library.upload(Upload(file)).whistle.id)/audio")
            #expect(reply.body.offset(of: "Greenwich") == nil && !reply.body.has("ID3", at: 0))
            peaks.append(
                try Clip.decoded(hosted.scratch.write("x.mp3", reply.body), rate: 16000).channels[0][8000..<24000].max()
                    ?? 0)
        }
        // A 1 kHz tone on two speakers is at -18 LUFS when it peaks at -18 dBFS.
        #expect(peaks.allSatisfy { abs($0 - 0.126) < 0.012 }, "\(peaks)")
    }

    @Test func eventsResumeFromTheLastOneSeen() async throws {
        let hosted = try await Hosted()
        let first = try await hosted.post(0)
        let second = try await hosted.post(1)
        let token = try await hosted.library.perform(ListChanges()).items[0].token
        let wire = try Wire(port: hosted.port)
        wire.send("GET /api/v1/events?after=0 HTTP/1.0\r\nLast-Event-ID: \(token)\r\n\r\n".utf8)
        let replayed = try await wire.read(until: second.id.rawValue)
        #expect(
            replayed.includes("text/event-stream") && replayed.includes(second.id.rawValue)
                && !replayed.includes(first.id.rawValue))
        try await hosted.library.perform(EditWhistle(first.id, changes: .init(title: "Line\nid: forged line")))
        #expect(try await wire.read(until: "forged line").includes(#"Line\nid: forged line"#))
    }
}
