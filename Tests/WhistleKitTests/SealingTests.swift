import Foundation
import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct SealingTests {
    static let passphrase = "five unrelated wörds"

    @Test func aSealedWhistleWorksAsUsualWithItsPassphraseAndNotWithout() async throws {
        let world = try await World()
        let vault = Vault(world.ada, passphrase: Self.passphrase)
        let file = try world.clip("secret.wav", seconds: 9)
        let open = try await vault.upload(
            Upload(file, details: .init(title: "Hidden", genre: "jazz", fields: ["mood": "calm"]))
        ).whistle
        let id = open.id
        #expect(
            (open.title, open.origin?.fileName, open.audio?.seconds, open.visibility) == (
                "Hidden", "secret.wav", 9, .private
            ))
        #expect(try await vault.download(Download(id)).file.contents(limit: .max) == file.read())
        #expect(try await vault.download(Download(id, format: .flac)).file.bytes(at: 0, count: 4) == Array("fLaC".utf8))
        #expect(try await vault.waveform(of: id) == RecordingFile(file).inspect().waveform)

        let stored = try await world.ada.perform(GetWhistle(id))
        #expect(
            stored.sealed && stored.audio == nil && stored.title == nil && stored.fields == [:]
                && stored.origin?.fileName == nil)
        let refused: [any Request] = [
            EditWhistle(id, changes: .init(visibility: .public)), EditWhistle(id, changes: .init(title: "Clear")),
            AddSuggestion(to: id, title: "Air"), Identify(id), ApplyNotes([.init(id, cells: ["title": "Clear"])]),
        ]
        for request in refused { #expect(await problem { _ = try await world.ada.perform(request) }?.code == .sealed) }
        #expect(await problem { try await world.ada.download(.rendition(of: id)) }?.code == .sealed)
        #expect(try world.count("asset_melody") == 0)

        let plain = try await world.post()
        let edited = try await vault.edit(EditWhistles([id, plain.id], changes: .init(comment: "Both")))
        #expect(edited.map { [$0.title, $0.comment] } == [["Hidden", "Both"], [nil, "Both"]])
        let conflict = await problem {
            try await vault.edit(EditWhistles([id], changes: .init(comment: "Mine"), ifRevision: 1))
        }?.conflict
        #expect(
            [conflict?.ancestor?.comment, conflict?.current.comment, conflict?.attempted.comment] == [
                nil, "Both", "Mine",
            ])

        let wrong = Vault(world.ada, passphrase: "another passphrase")
        #expect(await problem { try await wrong.open(stored) }?.code == .wrongPassphrase)
        #expect(await problem { try await wrong.upload(Upload(file)) }?.code == .wrongPassphrase)

        // An export keeps the seal, and its passphrase goes with it.
        try await world.ada.export(Export(to: world.scratch["out"]))
        let other = try await World()
        _ = try await other.bo.imported(Import([world.scratch["out"]]))
        let moved = Vault(other.bo, passphrase: Self.passphrase.decomposedStringWithCanonicalMapping)
        #expect(try await moved.download(Download(id)).file.contents(limit: .max) == file.read())
        #expect(try await other.bo.perform(PrepareSealing()).salt == world.ada.perform(PrepareSealing()).salt)
        var unsealing = Export(to: world.scratch["open"])
        unsealing.vault = vault
        try await world.ada.export(unsealing)
        #expect(try world.scratch["open/recordings/Hidden.wav"].read() == file.read())
        #expect(try await world.ada.imported(Import([unsealing.folder])).map(\.outcome) == [.duplicate, .duplicate])
        let records = try world.scratch["open/whistles.json"].read()
        unsealing.vault = wrong
        unsealing.overwrites = true
        #expect(await problem { try await world.ada.export(unsealing) }?.code == .wrongPassphrase)
        #expect(try world.scratch["open/whistles.json"].read() == records)
        #expect(try await world.ada.perform(DeleteWhistle(id)).bytesFreed == file.read().count + 64 + 3 * 17)
    }

    @Test func aSearchSendsNoWordsToAnotherMachine() async throws {
        /// Stands where the network would.
        struct Eavesdropper: WhistleService {
            let service: any WhistleService
            let heard = Locked("")

            func perform<Asked: Request>(_ request: Asked) async throws -> Asked.Response {
                try heard.withLock { $0 += try JSON.text(request) }
                return try await service.perform(request)
            }
            func upload(_ upload: Upload) async throws -> UploadResult { try await service.upload(upload) }
            func download(_ download: Download) async throws -> DownloadedAudio { try await service.download(download) }
            func importFiles(_ request: Import, progress: @escaping @Sendable (ImportProgress) throws -> Void)
                async throws -> ImportSummary
            {
                try await service.importFiles(request, progress: progress)
            }
            func watch(_ request: ListChanges, onChange: @escaping @Sendable (Change) throws -> Void) async throws {
                try await service.watch(request, onChange: onChange)
            }
        }
        let world = try await World()
        let line = Eavesdropper(service: world.ada)
        let vault = Vault(line, passphrase: "correct horse")
        let details = WhistleChanges(title: "Zqsecret", fields: ["zqfield": "x"])
        _ = try await vault.upload(Upload(world.clip(), details: details))
        try await world.post(details, by: world.bo)
        try await world.post()
        var request = ListWhistles(search: "zqsecret")
        request.fields = ["zqfield": ""]
        #expect(try await vault.list(request).items.map(\.owner) == ["bo", "ada"])
        #expect(line.heard.withLock { !$0.isEmpty && !$0.includes("zq") })
    }

    @Test func searchingSortingAndPagingGiveWhatTheyWouldUnsealed() async throws {
        let world = try await World()
        let vault = Vault(world.ada, passphrase: Self.passphrase)
        var chance = Seeded(2)
        for number in (0..<9).shuffled(using: &chance) {
            let details = WhistleChanges(
                title: "\(number % 2 == 0 ? "Café" : "Air") \(number + 5)", visibility: .private,
                fields: ["mood": number < 6 ? "calm" : "wild"],
                recordedAt: Date(yearFirst: "\(2000 + number * 4 % 9)"))
            let upload = Upload(try world.clip(seconds: 0.6 + Double(number * 2 % 9) / 10), details: details)
            _ = Bool.random(using: &chance) ? try await vault.upload(upload) : try await world.ada.upload(upload)
            _ = try await world.bo.upload(upload)
        }
        var requests = [ListWhistles(), ListWhistles(search: "cafe")] + WhistleOrder.all.map { ListWhistles(sort: $0) }
        requests[2].fields = ["Mood": "CALM"]
        requests[3].since = Date(yearFirst: "2002")
        requests[4].reversed = true
        for var request in requests {
            let expected = try await world.bo.all(request).map(\.title)
            var found: [String?] = []
            request.limit = 2
            repeat {
                let page = try await vault.list(request)
                found = found + page.items.map(\.title)
                request.after = page.next
            } while request.after != nil
            #expect(found == expected)
        }
    }
}

@Suite(.bounded)
struct SealFormatTests {
    @Test func anyAlteredCutOrSwappedBytesAreRefused() async throws {
        let key = try SealKey(passphrase: "passphrase", salt: Array(0..<16))
        for size in [0, 65536, 70000] {
            let plain = (0..<size).map { UInt8(truncatingIfNeeded: $0) }
            let sealed = try key.seal(details: plain)
            #expect(try key.open(details: sealed, name: "it") == plain)
            var spoiled = [
                sealed + [0], sealed.dropLast(), sealed.dropLast(17),
                Array(sealed.prefix(64 + 65536 + 17).dropLast(size == 0 ? 1 : 0)),
            ]
            for place in Array(0..<70) + [sealed.count - 1] {
                spoiled.append(sealed)
                spoiled[spoiled.count - 1][place] ^= 1
            }
            for bytes in spoiled {
                let refusal = #expect(throws: Problem.self) { try key.open(details: bytes, name: "it") }
                // Byte 6 is the version.
                #expect(refusal?.code == (bytes[6] == sealed[6] ? .damaged : .newerLibrary))
            }
        }

        let world = try await World()
        let vault = Vault(world.ada, passphrase: SealingTests.passphrase)
        let ids = try await [vault.upload(Upload(world.clip())), vault.upload(Upload(world.clip()))].map(\.whistle.id)
        _ = try world.library.database.write {
            try $0.execute("UPDATE whistle SET asset = (SELECT asset FROM whistle WHERE id = \(ids[1]))")
        }
        #expect(await problem { try await vault.download(Download(ids[0])) }?.message.includes("altered") == true)
    }

    /// Holds the format still: this reader knows only the manual and libsodium.
    @Test func theManualIsEnoughToOpenOne() async throws {
        let world = try await World()
        let clip = Clip.numbered(0, seconds: 5).wav
        let upload = Upload(try world.scratch.write("clip.wav", clip), details: .init(title: "Hidden"))
        let id = try await Vault(world.ada, passphrase: SealingTests.passphrase).upload(upload).whistle.id
        let script = """
            import base64, json, sys
            from ctypes import CDLL, c_uint64 as u64, create_string_buffer as buffer
            sodium = CDLL("libsodium.so")
            def unseal(sealed, kind):
                root, check, key, state, tag, plain = buffer(32), buffer(16), buffer(32), buffer(64), buffer(1), b""
                phrase = sys.argv[1].encode()
                assert sodium.sodium_init() >= 0 and sealed[:8] == b"WHSEAL\\1" + kind
                sodium.crypto_pwhash(root, u64(32), phrase, u64(len(phrase)), sealed[8:24], u64(3), u64(256 << 20), 2)
                for number, subkey in enumerate([check, key], 1):
                    sodium.crypto_kdf_derive_from_key(subkey, u64(len(subkey)), u64(number), b"whistle1", root)
                sodium.crypto_secretstream_xchacha20poly1305_init_pull(state, sealed[40:64], key)
                for start in range(64, len(sealed), 65553):
                    chunk = sealed[start:start + 65553]
                    out = buffer(len(chunk) - 17)
                    pull = sodium.crypto_secretstream_xchacha20poly1305_pull
                    assert pull(state, out, None, tag, chunk, u64(len(chunk)), sealed[:40], u64(40)) == 0
                    plain += out.raw
                assert check.raw == sealed[24:40] and tag.raw == b"\\3"
                return plain
            details = unseal(base64.b64decode(sys.argv[2]), b"D")
            assert len(details) % 1024 == 0 and json.loads(details)["title"] == "Hidden"
            sys.stdout.buffer.write(unseal(open(sys.argv[3], "rb").read(), b"A"))
            """
        let envelope = try #require(await world.ada.perform(GetWhistle(id)).envelope)
        let opened = try runTool(
            "python3", ["-c", script, SealingTests.passphrase, envelope, world.storedFiles()[0].description])
        #expect(opened == clip)
    }

    @Test func ordinaryAudioCannotBeStoredAsSealed() async throws {
        let world = try await World()
        var sealed = try await Vault(world.ada, passphrase: SealingTests.passphrase).seal(Upload(world.clip()))
        sealed.prepared?.bytes = try File(world.clip())
        #expect(await problem { try await world.ada.upload(sealed) }?.code == .invalidInput)
    }
}
