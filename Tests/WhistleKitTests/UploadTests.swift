import Glibc
import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct UploadTests {
    @Test func equalBytesAreStoredOnceReadOnlyAndComeBackExactly() async throws {
        let world = try await World()
        let file = try world.clip()
        let first = try await world.post(.init(title: " Hum ", genre: "r&b"), file: file)
        try await world.post(by: world.bo, file: file)
        #expect(
            first.title == "Hum" && first.genre == "RnB" && first.visibility == .public && first.audio?.seconds == 0.6)
        #expect(try world.storedFiles().map(\.name) == [Digest.of(file.read())])

        var status = stat()
        stat(try world.storedFiles()[0].cString, &status)
        #expect(TestCluster.isRunning || status.st_mode & 0o777 == 0o400)
        try await world.ada.download(Download(first.id)).save(to: world.scratch["back"])
        #expect(try world.scratch["back"].read() == file.read())
    }

    @Test func aRefusalNamesItsSettingAndStoresNothing() async throws {
        let world = try await World {
            $0.maximumSeconds = 2
            $0.maximumBytes = 100_000
            $0.maximumChannels = 2
        }
        let cases: [(Clip, Problem.Code, String)] = [
            (.tone(peak: 0), .silent, "limits.silence"), (.tone(seconds: 0.2), .tooShort, "limits.min-length"),
            (.tone(seconds: 3), .tooLong, "max-length"),
            (.tone(rate: 96000), .limitExceeded, "file-size"),
            (.tone(500, rate: 3000), .limitExceeded, "limits.min-rate"),
            (
                Clip(channels: Array(repeating: Clip.tone().channels[0], count: 3), rate: 8000), .limitExceeded,
                "limits.channels"
            ),
        ]
        for (clip, code, setting) in cases {
            let refusal = try #require(
                await problem { try await world.post(file: world.scratch.write("x.wav", clip.wav)) })
            #expect(
                refusal.code == code && refusal.hint.includes(setting) && refusal.message.includes("x.wav"),
                "\(refusal)")
        }
        #expect(try world.storedFiles().isEmpty && world.count("whistle") + world.count("asset") == 0)
    }

    @Test func flawedRecordingsAreKeptWithAWarning() async throws {
        let world = try await World()
        let cases = [
            (Clip.tone(peak: 0.003).wav, "very quiet"), (Clip.tone(100, peak: 2).wav, "clipped"),
            (Array(Clip.tone(seconds: 2).wav.prefix(20_000)), "cut short"),
        ]
        for (bytes, words) in cases {
            let warnings = try await world.ada.upload(Upload(world.scratch.write("x.wav", bytes))).warnings
            #expect(warnings.count == 1 && warnings[0].includes(words))
        }
    }

    @Test func badDetailsAreRefused() async throws {
        let world = try await World()
        let manyFields = Dictionary(uniqueKeysWithValues: (0...100).map { ("f\($0)", "x") })
        let cases: [(WhistleChanges, String)] = [
            (.init(genre: "jaz"), "Did you mean 'Jazz'?"),
            (.init(title: String(repeating: "x", count: 301)), "limits.title"),
            (.init(comment: String(repeating: "x", count: 10_001)), "limits.text"),
            (.init(fields: manyFields), "limits.fields"),
            (.init(title: "a\0b"), "Remove it"), (.init(visibility: Visibility(rawValue: "secret")), "Choose public"),
        ]
        for (details, hint) in cases {
            #expect(await problem { try await world.post(details) }?.hint.includes(hint) == true)
        }
        #expect(try world.storedFiles().isEmpty)
    }

    @Test func aLibraryCanAddGenres() async throws {
        let world = try await World()
        #expect(try await world.ada.perform(AddGenre("Sea shanty")) == "Sea shanty")
        #expect(try await world.ada.perform(AddGenre("hip hop")) == "Hip-Hop")
        #expect(try await world.post(.init(genre: "SEA-SHANTY")).genre == "Sea shanty")
    }

    @Test func aConversionIsCachedAndGoesWithItsWhistle() async throws {
        let world = try await World()
        let download = Download(try await world.post().id, format: .flac)
        #expect(try await !world.bo.download(download).wasCached)
        #expect(try await world.bo.download(download).wasCached)
        try await world.ada.perform(DeleteWhistles([download.whistle]))
        #expect(try world.scratch["cache/audio"].files().isEmpty)
    }
}
