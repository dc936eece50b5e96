import TestSupport
import Testing
import WhistleClient

@Suite(.bounded)
struct PoorConnectionTests {
    let hosted: Hosted
    let relay: Relay
    let bo: RemoteLibrary
    let outbox: Outbox

    init() async throws {
        hosted = try await Hosted()
        relay = try Relay(to: hosted.port)
        bo = try hosted.client("bo", via: relay.url) { $0.readsOffline = true }
        outbox = Outbox(folder: hosted.scratch["outbox"])
    }

    @Test(arguments: [Relay.Fault.offline, .losingReplies])
    func whatCouldNotBeSentIsSentExactlyOnce(fault: Relay.Fault) async throws {
        let asked = try await hosted.post()
        let file = try hosted.clip(1)
        let bytes = try file.read()
        relay.set(fault)
        #expect(try await !outbox.upload(Upload(file, details: .init(visibility: .private)), to: bo).isSent)
        #expect(try await !outbox.suggest(.init(on: asked.id.rawValue, title: "Song"), to: bo).isSent)
        try file.remove()
        #expect(try await outbox.sync(to: bo).map(\.isSent) == [false, false])

        relay.set(nil)
        async let (one, two) = (outbox.sync(to: bo), outbox.sync(to: bo))
        #expect(try await (one + two).map(\.isSent) == [true, true])
        let own = try await bo.all(ListWhistles(user: "bo"))
        #expect(
            try own.map(\.audio?.sha256) == [Digest.of(bytes)] && own[0].visibility == .private
                && own[0].origin?.fileName == "clip1.wav")
        #expect(try await hosted.library.all(ListNotices()).count == 1)
        #expect(try outbox.folder.entries().isEmpty)
    }

    @Test func aGuessThatWasWithdrawnIsNotBroughtBackByALateSync() async throws {
        let asked = try await hosted.post()
        relay.set(.losingReplies)
        _ = try await outbox.suggest(.init(on: asked.id.rawValue, title: "Song"), to: bo)
        relay.set(nil)
        try await bo.perform(Withdraw(from: bo.all(ListSuggestions(for: asked.id))[0].id))
        #expect(try await outbox.sync(to: bo).map(\.isSent) == [true])
        #expect(try await bo.all(ListSuggestions(for: asked.id)).isEmpty)
    }

    @Test func aRefusedItemStaysWithItsReasonAndBlocksNoOther() async throws {
        relay.set(.offline)
        _ = try await outbox.upload(Upload(hosted.clip(0), details: .init(genre: "Polka")), to: bo)
        _ = try await outbox.upload(Upload(hosted.clip(1)), to: bo)
        let junk = try hosted.scratch.write("junk.wav", text: "not audio")
        #expect(await problem { try await outbox.upload(Upload(junk), to: bo) }?.code == .unreadableAudio)
        relay.set(nil)
        #expect(try await outbox.sync(to: bo).map(\.isSent) == [false, true])
        let kept = try #require(try outbox.items().first)
        #expect(kept.isRefused && kept.reason?.message.includes("Polka") == true)
        #expect(try outbox.recording(of: kept)?.read() == Clip.numbered(0).wav)
        try await hosted.library.perform(AddGenre("Polka"))
        #expect(try await outbox.sync(to: bo).map(\.upload?.whistle.genre) == ["Polka"])
    }

    @Test func anItemIsSentOnlyAsThePersonWhoMadeIt() async throws {
        relay.set(.offline)
        _ = try await outbox.upload(Upload(hosted.clip()), to: bo, account: "bo")
        relay.set(nil)
        #expect(
            try await outbox.sync(to: hosted.client("cy", via: relay.url)).map(\.item.reason?.code) == [
                .unauthenticated
            ])
        #expect(try await outbox.sync(to: hosted.client("bo")).isEmpty)
        try await hosted.client("bo").perform(Rename(to: "Bob"))
        let again = try RemoteLibrary(relay.url, token: await hosted.library.perform(IssueToken(for: "bo")).token)
        #expect(try await outbox.sync(to: again).map(\.upload?.whistle.owner) == ["Bob"])
    }

    @Test func aBrokenDownloadCarriesOnFromWhereItStopped() async throws {
        let whistle = try await hosted.post(0, by: "bo", seconds: 20)
        let seen = Locked([Int]())
        let dying = try hosted.client("bo", via: relay.url) { [relay] in
            $0.onProgress = { progress in
                seen.withLock { $0.append(progress.bytesDone) }
                relay.set(.offline)
            }
        }
        relay.set(.cutting(after: 50_000))
        #expect(await problem { try await dying.download(Download(whistle.id)) }?.code == .unreachable)
        relay.set(.cutting(after: 50_000))
        let audio = try await bo.download(Download(whistle.id))
        #expect(try Digest.of(audio.file) == whistle.audio?.sha256 && !seen.withLock { $0.isEmpty })
        #expect(relay.receivedBytes < (whistle.audio?.bytes ?? 0) + 5000)
    }

    @Test func alteredBytesAreNeverHandedOverOrKept() async throws {
        let download = Download(try await hosted.post().id, format: .wav)
        relay.set(.corrupting(at: 3000))
        // The second try is on the same connection, past the bad place.
        let audio = try await bo.download(download)
        #expect(
            try await audio.file.contents(limit: .max) == hosted.library.download(download).file.contents(limit: .max))
        #expect(relay.receivedBytes > 2 * Clip.numbered(0).wav.count)
    }

    @Test func aCachedClipPlaysOfflineUntilTheServerSaysItIsGone() async throws {
        let heard = try await hosted.post(0)
        let unheard = try await hosted.post(1)
        let before = try await bo.perform(GetWhistle(heard.id))
        _ = try await bo.download(Download(heard.id, format: .flac))
        relay.set(.offline)
        #expect(
            try await bo.perform(GetWhistle(bo.perform(ResolveWhistleID(String(heard.id.rawValue.prefix(4))))))
                == before)
        #expect(try await bo.download(Download(heard.id, format: .flac)).wasCached)
        #expect(try await RecordingFile(#require(bo.playable(heard.id).path)).inspect().audio.seconds == 0.6)
        #expect(await problem { try await bo.playable(unheard.id) }?.code == .unreachable)

        relay.set(nil)
        try await hosted.library.perform(EditWhistle(heard.id, changes: .init(visibility: .private)))
        #expect(await problem { try await bo.perform(GetWhistle(heard.id)) }?.code == .notFound)
        #expect(try hosted.scratch["bo-cache"].files().map(\.name) == ["tally"])
    }

    @Test func anImportSendsOnlyRecordingsThatTheOwnerLacks() async throws {
        try await hosted.post(0, by: "bo")
        try await hosted.post(1, by: "cy")
        for number in 0...2 { try hosted.scratch.write("memos/\(number).wav", Clip.numbered(min(number, 1)).wav) }
        try hosted.scratch.write("memos/diary.txt", text: "Dear diary")
        let summary = try await bo.importFiles(Import([hosted.scratch["memos"]]))
        #expect((summary.imported, summary.duplicates, summary.skipped) == (1, 2, 1))
        #expect(relay.sent.offset(of: "diary") == nil && relay.sent.count < 2 * Clip.numbered(0).wav.count)
    }

    @Test func aWatcherMissesNothingAcrossABreak() async throws {
        let seen = Locked([String]())
        var posted = [try await hosted.post(0).id.rawValue]
        let watcher = Task { [bo] in
            try await bo.watch(ListChanges()) { change in seen.withLock { $0.append(change.id) } }
        }
        defer { watcher.cancel() }
        #expect(try await eventually { seen.withLock { $0 == posted } })
        relay.set(.offline)
        for number in 1...2 { posted.append(try await hosted.post(number).id.rawValue) }
        #expect(try await eventually { relay.connections > 1 })
        relay.set(nil)
        #expect(try await eventually { seen.withLock { $0 == posted } })
    }

    @Test func theClientWaitsAsLongAsItIsAsked() async throws {
        let limited = try await Hosted { $0.writesPerMinute = 60 }
        let waits = Locked([Problem.Code]())
        let bo = try limited.client("bo") { $0.onWarning = { warning in waits.withLock { $0.append(warning.code) } } }
        // It may take a few rounds to outrun the refill on a busy machine.
        while waits.withLock({ $0.isEmpty }) { try await bo.perform(Follow(genre: "jazz")) }
        limited.server.stop()
        #expect(waits.withLock { $0 } == [.rateLimited] && limited.log.lines.count { $0.includes(" 429 ") } == 1)
    }
}
