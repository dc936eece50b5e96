import TestSupport
import Testing
import WhistleHTTP

@testable import WhistleKit

/// Deleted means gone, and saved means saved.
@Suite(.bounded)
struct ErasingTests {
    @Test func afterADeleteItsWordsLeaveEveryFileByThemselves() async throws {
        let hosted = try await Hosted()
        let bo = try hosted.client("bo")
        try await hosted.post(1, .init(title: "Stays"))
        let file = try hosted.scratch.write("zqfilename.wav", Clip.tone().wav)
        let whistle = try await bo.upload(Upload(file, details: .init(title: "Zqformer", fields: ["a": "zqfield"])))
            .whistle
        let edit = Array(#"{"changes": {"title": "Zqlatter"}}"#.utf8)
        _ = try await hosted.call(
            "PATCH", "whistles/\(whistle.id)", as: "bo", headers: ["Idempotency-Key": "edit"], body: edit)
        try await hosted.client("cy").suggest("Zqguess", on: whistle, note: "zqremark")
        try await hosted.client("cy").perform(AddComment(on: whistle.id, text: "zqcomment"))
        func traces() throws -> Set<String> {
            let files = try (hosted.scratch["library"].files() + hosted.scratch["backup"].files()).map { try $0.read() }
            let words = ["qfilename", "qformer", "qfield", "qlatter", "qguess", "qremark", "qcomment"]
            return Set(words.filter { word in files.contains { $0.offset(of: word) != nil } })
        }
        try hosted.scratch["backup"].createFolder()
        #expect(try traces().count == 7)

        func delete() async throws -> HTTPReply {
            try await hosted.call("DELETE", "whistles/\(whistle.id)", as: "bo", headers: ["Idempotency-Key": "delete"])
        }
        let first = try await delete()
        #expect(try await eventually { try traces() == [] })
        #expect(try await delete().text == first.text && first.text.includes("Zqlatter"))
        _ = try await hosted.library.backUp(Backup(to: hosted.scratch["backup"]))
        #expect(try traces() == [])
        #expect(try await bo.ids(ListWhistles(search: "stays")).count == 1)
    }

    @Test func aServerWhoseDatabaseIsOverwrittenAcknowledgesNothing() async throws {
        let hosted = try await Hosted()
        try await hosted.library.backUp(Backup(to: hosted.scratch["backup"]))
        try await hosted.post()
        try #require(try hosted.library.database.settle(within: hangSeconds))
        try runTool(
            "sh",
            ["-c", "cd \"$0\" && cp backup/snapshots/*.sqlite library/whistle.sqlite", hosted.scratch.root.description])
        let reply = try await hosted.call("POST", "whistles", as: "bo", body: Clip.tone().wav)
        #expect(try await eventually { hosted.log.includes("overwritten") } && reply.status == 503)
        #expect(try await hosted.call("GET", "/healthz").status == 503)
    }

    @Test(arguments: ["mv library old", "rm -r library", "mv library old && cp -r old library"])
    func aServerWhoseFolderHasGoneAcknowledgesNothing(command: String) async throws {
        let hosted = try await Hosted()
        let whistle = try await hosted.post()
        try runTool("sh", ["-c", "cd \"$0\" && \(command)", hosted.scratch.root.description])
        let before = try hosted.scratch.root.files().filter { !$0.name.hasPrefix("whistle.sqlite") }
        let statuses = try await [
            hosted.call("POST", "whistles", as: "bo", body: Clip.tone().wav),
            hosted.call("DELETE", "whistles/\(whistle.id)", as: "ada"), hosted.call("GET", "/healthz"),
        ].map(\.status)
        #expect(statuses == [503, 503, 503])
        #expect(try hosted.scratch.root.files().filter { !$0.name.hasPrefix("whistle.sqlite") } == before)
    }

    @Test func theLastSnapshotMadeIsRestoredWhateverTheClockSaid() async throws {
        let world = try await World()
        let request = Backup(to: world.scratch["backup"])
        let first = try await world.library.backUp(request).snapshot.id
        let future = "2999" + first.dropFirst(4)
        let script = "cd \"$0\"/snapshots && sed -i s/$1/$2/ $1.json && for f in $1*; do mv $f $2${f#$1}; done"
        try runTool("sh", ["-c", script, request.folder.root.description, first, future])
        let whistle = try await world.post()
        _ = try await world.library.backUp(request)
        try await request.folder.restore(Restore(into: world.scratch["restored"]))
        let restored = try await Library.open(world.scratch["restored"], as: "ada", options: world.library.options)
        #expect(try await restored.ids() == [whistle.id])
    }
}
