import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct AccessTests {
    @Test(arguments: Visibility.all)
    func aStrangerGetsOnlyWhatTheVisibilityAllows(visibility: Visibility) async throws {
        let world = try await World()
        let whistle = try await world.post(.init(title: "Needle", visibility: visibility))
        let guess = try await world.ada.suggest("Mine", on: whistle)
        let id = whistle.id
        let bo = world.bo

        let opening: [any Request] = [
            GetWhistle(id), GetWaveform(of: id), ListSuggestions(for: id), AddSuggestion(to: id, title: "x"),
            Vote(for: guess.id),
        ]
        let owning: [any Request] = [
            EditWhistles([id], changes: .init(title: "x")), PreviewDeletion(of: [id]), DeleteWhistles([id]),
            AcceptSuggestion(guess.id), RejectSuggestion(guess.id), ReopenWhistle(id),
        ]
        let listing: [any Request] = [
            ResolveWhistleID(String(id.rawValue.prefix(11))), ResolveSuggestionID(String(guess.id.rawValue.prefix(11))),
        ]
        let hidden: Problem.Code? = visibility == .private ? .notFound : nil
        for (requests, expected) in [
            (opening, hidden), (owning, hidden ?? .forbidden), (listing, visibility == .public ? nil : .notFound),
        ] {
            for request in requests {
                #expect(await problem { try await bo.perform(Batch([request])) }?.code == expected, "\(request)")
            }
        }
        #expect(await problem { try await bo.download(Download(id, format: .wav)) }?.code == hidden)
        #expect(await problem { try await bo.download(Download(id)) }?.code == hidden ?? .forbidden)
        for request in [
            ListWhistles(), ListWhistles(search: "needle"), ListWhistles(user: "ada", visibility: visibility),
        ] {
            #expect(try await bo.ids(request) == (visibility == .public ? [id] : []))
            #expect(try await world.ada.ids(request) == [id])
        }
    }

    @Test func onlyTheOwnerLearnsWhereARecordingCameFrom() async throws {
        let world = try await World()
        let memo = try world.scratch.write(
            "memos/Zoo Lane/12 Elm Street.flac", Clip.tone().encoded("-metadata album=Greenwich -f flac"))
        _ = try await world.ada.imported(Import([world.scratch["memos"]], details: .init(visibility: .public)))
        try await world.post(by: world.bo)
        let secrets = ["Elm", "Zoo", "Greenwich", try Digest.of(memo.read())]

        let own = try await world.ada.all(ListWhistles(user: "ada"))[0]
        let others = try await world.bo.all(ListWhistles(user: "ada"))[0]
        let download = try await world.bo.download(Download(own.id, format: .flac))
        let seen =
            try JSON.text(others) + "\(download.path ?? "")"
            + String(decoding: download.file.contents(limit: .max), as: UTF8.self)
        #expect(try secrets.allSatisfy(JSON.text(own).includes) && !secrets.contains(where: seen.includes))
        for request in ["elm", "zoo", "greenwich"].map({ ListWhistles(search: $0) }) + [ListWhistles(path: "Zoo Lane")]
        {
            #expect(try await world.ada.ids(request) == [own.id])
            #expect(try await world.bo.ids(request).isEmpty)
        }
        #expect(try await world.bo.ids(ListWhistles(search: "_1_elm")).isEmpty)
        // By its name it would come first.
        #expect(try await world.bo.ids(ListWhistles(sort: .title)).last == own.id)
    }

    @Test func namesIgnoreCaseAndAccents() async throws {
        let world = try await World()
        let whistle = try await world.post(.init(visibility: .private), by: world.library.acting(as: "Zoë"))
        #expect(try await world.library.acting(as: "zoe").perform(GetWhistle(whistle.id)).owner == "Zoë")
    }

    @Test func idsAreReadGenerouslyButNeverGuessed() async throws {
        let world = try await World()
        let first = try await world.post()
        let second = try await world.post()
        try world.library.database.write {
            try $0.execute("UPDATE whistle SET id = '10a000000000' WHERE id = \(first.id)")
            try $0.execute("UPDATE whistle SET id = '10b000000000' WHERE id = \(second.id)")
        }
        #expect(try await world.bo.perform(ResolveWhistleID("lOA")).rawValue == "10a000000000")
        #expect(await problem { try await world.bo.perform(ResolveWhistleID("10")) }?.code == .ambiguous)
        for typed in ["", "%", "10c"] {
            #expect(await problem { try await world.bo.perform(ResolveWhistleID(typed)) }?.code == .notFound)
        }
    }
}
