import TestSupport
import Testing
import WhistleClient

@testable import WhistleServer

/// Every route, as the owner, a stranger and a passer-by, on a whistle of each visibility. Bo is the owner.
struct AccessTableTests {
    /// The statuses for the owner, a stranger and a passer-by.
    typealias Statuses = [Int]

    struct Row {
        let name: String
        let call: HTTPCall
        let expected: Statuses

        init(_ request: some Request, _ expected: Statuses) throws {
            let route = try Route.of(type(of: request))
            (name, call, self.expected) = (route.name, try HTTPCall(request, on: route), expected)
        }

        init(_ name: String, _ method: String, _ target: String, body: [UInt8]? = nil, _ expected: Statuses) {
            var call = HTTPCall(method, "/api/v1/" + target)
            call.body = body.map { [.bytes($0)] }
            (self.name, self.call, self.expected) = (name, call, expected)
        }
    }

    static func table(_ whistle: Whistle, guess: Suggestion.ID, spare: [Whistle.ID], tune: Tune.ID, past: PastImport.ID)
        throws -> [Row]
    {
        let (id, isPrivate, isPublic) = (whistle.id, whistle.visibility == .private, whistle.visibility == .public)
        let everyone = [200, 200, 200]
        let members = [200, 200, 401]
        let administrators = [403, 403, 401]
        let listeners = isPrivate ? [200, 404, 404] : everyone
        let listers = isPublic ? everyone : [200, 404, 404]
        let guessers = [200, isPrivate ? 404 : 200, 401]
        let owner = [200, isPrivate ? 404 : 403, 401]
        let ownersRead = [200, isPrivate ? 404 : 403, isPrivate ? 404 : 401]
        let edit = WhistleChanges(comment: "Changed")
        return try [
            Row(GetWhistle(id), listeners), Row(GetWaveform(of: id), listeners), Row(GetMelody(of: id), listeners),
            Row(ListSuggestions(for: id), listeners), Row(Identify(id), listeners),
            Row("GetAudio", "GET", "whistles/\(id)/audio", listeners),
            Row("GetAudio", "GET", "whistles/\(id)/audio?format=flac", listeners),
            Row("GetOriginal", "GET", "whistles/\(id)/original", ownersRead),
            Row(PreviewDeletion(of: [id]), ownersRead),
            Row(ResolveWhistleID(String(id.rawValue.prefix(11))), listers),
            Row(ResolveSuggestionID(String(guess.rawValue.prefix(11))), listers),
            Row(ListWhistles(), everyone), Row(ListWhistles(search: "needle"), everyone), Row(ListChanges(), everyone),
            Row("WatchChanges", "HEAD", "events", everyone), Row(GetProfile(of: "bo"), everyone),
            Row(Batch([GetWhistle(id)]), listeners),
            Row(FindRecordings(hashes: [whistle.audio?.sha256 ?? ""]), members),
            Row(AddSuggestion(to: id, title: "Another"), guessers), Row(Vote(for: guess), guessers),
            Row(AcceptSuggestion(guess), owner), Row(ReopenWhistle(id), owner), Row(RejectSuggestion(guess), owner),
            Row(Withdraw(from: guess), guessers), Row(SuggestSong(for: id), owner),
            Row(Follow(whistle: id), guessers), Row(ListFollows(), members), Row(Unfollow(whistle: id), guessers),
            Row(ListNotices(), members), Row(IsFollowing(id), guessers),
            Row("IdentifyRecording", "POST", "identify/recording", body: Clip.numbered(0).wav, everyone),
            Row(MarkRead(), members),
            Row(EditWhistle(id, changes: edit), owner), Row(EditWhistles([id], changes: edit), owner),
            Row(Batch([EditWhistle(id, changes: edit)]), owner),
            Row(ApplyNotes([.init(id, cells: ["comment": "Noted"])]), owner), Row(ListOwnRecords(), members),
            Row(ListImports(), members), Row(PrepareSealing(), members), Row(UndoImport(past), [200, 404, 401]),
            Row(DeleteWhistle(spare[0]), owner), Row(DeleteWhistles([spare[1]]), owner),
            Row("Upload", "POST", "whistles?visibility=private", body: Clip.tone().wav, [201, 201, 401]),
            Row(DescribeLibrary(), everyone), Row(ListGenres(), everyone), Row(ListTunebooks(), everyone),
            Row(ListTunes(), everyone), Row(GetTune(tune), everyone), Row(ResolveTuneID(tune.rawValue), everyone),
            Row(AddGenre("Polka"), administrators), Row(AddTunes([], to: "mine"), administrators),
            Row(RemoveTunes([tune]), administrators), Row(RemoveTunebook("mine"), administrators),
            Row(ListUsers(), administrators), Row(AddUser("di"), administrators),
            Row(RemoveUser("ada"), administrators),
            Row(Invite(), administrators), Row(RevokeTokens(of: "ada"), administrators),
            Row(IssueToken(for: "bo"), [200, 403, 401]), Row(IssueLoginLink(for: "bo"), [200, 403, 401]),
            Row(SignUp("bo"), [409, 409, 409]), Row(LogIn("bo", password: "not this one"), [401, 401, 401]),
            Row(UseLoginLink(code: "wl_0"), [401, 401, 401]), Row(WhoAmI(), members),
            Row(SetPassword("long enough"), members), Row(Rename(to: "BO"), [200, 409, 401]), Row(LogOut(), members),
        ]
    }

    @Test(arguments: Visibility.all)
    func everyRouteAnswersEachPersonAsTheTableSays(visibility: Visibility) async throws {
        let hosted = try await Hosted()
        let details = WhistleChanges(title: "Needle", visibility: visibility)
        let whistle = try await hosted.post(0, details, by: "bo")
        let spare = [try await hosted.post(1, details, by: "bo").id, try await hosted.post(2, details, by: "bo").id]
        let guess = try await hosted.client("bo").perform(AddSuggestion(to: whistle.id, title: "Haystack")).id
        let tune = try await hosted.library.perform(ListTunes()).items[0].id
        try await hosted.client("bo").importFiles(Import([hosted.clip(3)]))
        let past = try await hosted.client("bo").all(ListImports())[0].id
        let table = try AccessTableTests.table(whistle, guess: guess, spare: spare, tune: tune, past: past)
        let description = try await Description(hosted)
        #expect(Set(table.map(\.name)) == description.operationNames)
        #expect(Set(try API.endpoints().compactMap(\.description?.name)) == description.operationNames)

        for row in table {
            // The owner goes last, so that a refusal is never just because the owner has deleted it.
            for (person, expected) in zip(["bo", "cy", "passer-by"], row.expected).reversed() {
                let body: [UInt8]? = if case .bytes(let bytes) = row.call.body?.first { bytes } else { nil }
                let reply = try await hosted.call(row.call.method, row.call.target, as: person, body: body)
                #expect(reply.status == expected, "\(row.name) as \(person): \(reply.text.prefix(200))")
                #expect(description.flaws(in: reply, to: row.name) == [], "\(row.name) as \(person)")
                guard person != "bo" else { continue }
                var secrets = [try #require(whistle.audio?.sha256), "clip0"]
                // Without the ID in the request, nothing of an unlisted whistle may be in the reply either.
                let hasID = [whistle.id.rawValue, guess.rawValue].contains(
                    where: (row.call.target + String(decoding: body ?? [], as: UTF8.self)).includes)
                if visibility == .private
                    || (visibility == .unlisted && !hasID && !["ListFollows", "ListNotices"].contains(row.name))
                {
                    secrets += ["Needle", "Haystack"] + (hasID ? [] : [whistle.id.rawValue])
                }
                #expect(
                    !secrets.contains(where: reply.text.includes), "\(row.name) as \(person): \(reply.text.prefix(200))"
                )
            }
        }
    }

    @Test func anAdministratorCannotOpenPrivateWhistlesOrBecomeTheirOwner() async throws {
        let hosted = try await Hosted()
        let (id, ada) = (try await hosted.post(0, .init(visibility: .private), by: "bo").id, try hosted.client("ada"))
        #expect(await problem { try await ada.perform(GetWhistle(id)) }?.code == .notFound)
        #expect(await problem { try await ada.perform(IssueToken(for: "bo")) }?.code == .forbidden)
        #expect(await problem { try await ada.perform(IssueLoginLink(for: "bo")) }?.code == .forbidden)
        #expect(try await ada.all(ListUsers()).map(\.name) == ["ada", "bo", "cy"])
    }

    @Test func deletingDoesNotRevealThatSomeoneElseHasTheSameFile() async throws {
        let hosted = try await Hosted()
        try await hosted.post(0, .init(visibility: .private))
        let own = try await hosted.post(0, by: "bo")
        #expect(try await hosted.client("bo").perform(DeleteWhistle(own.id)).bytesFreed == own.audio?.bytes)
    }
}
