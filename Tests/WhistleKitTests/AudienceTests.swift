import TestSupport
import Testing

@testable import WhistleKit

/// What was meant for a few does not reach more by someone's everyday edit.
@Suite(Contract(), .bounded)
struct AudienceTests {
    let world: World

    init() async throws { world = try await World() }

    func importedMemo() async throws -> Whistle {
        _ = try world.clip("memos/a.wav")
        var request = Import([world.scratch["memos"]], details: .init(fields: ["trip": "Skye"]))
        request.notes = NotesSheet(
            try world.scratch.write("notes.csv", Array("file,title,Address\na.wav,Wren,12 Elm Street\n".utf8)))
        _ = try await world.ada.imported(request)
        return try await world.ada.all(ListWhistles())[0]
    }

    /// By a word and by a filter.
    func timesFound(by person: any WhistleService) async throws -> Int {
        var filter = ListWhistles()
        filter.fields = ["address": ""]
        return try await person.ids(ListWhistles(search: "elm")).count + person.ids(filter).count
    }

    func exported() async throws -> World {
        try await world.ada.export(Export(to: world.scratch["out"]))
        let other = try await World()
        _ = try await other.ada.imported(Import([world.scratch["out"]]))
        return other
    }

    @Test func importedFieldsAreTheOwnersUntilShown() async throws {
        let memo = try await world.ada.edit(
            importedMemo(), .init(visibility: .public, fields: ["decade": "1980s", "Trip": "Mull"]))
        #expect(memo.privateFields == ["address", "trip"])
        for world in [world, try await exported()] {
            let seen = try await world.bo.perform(GetWhistle(memo.id))
            #expect(seen.fields == ["decade": "1980s"] && seen.privateFields == nil)
            #expect(try await [timesFound(by: world.ada), timesFound(by: world.bo)] == [2, 0])
        }
        var changes = WhistleChanges()
        changes.shownFields = ["Adress": true]
        #expect(await problem { try await world.ada.edit(memo, changes) }?.hint.includes("address") == true)
        changes.shownFields = ["Address": true]
        try await world.ada.edit(memo, changes)
        #expect(try await timesFound(by: world.bo) == 2)
    }

    @Test func someoneElsesEvictionKeepsThePrivateFields() async throws {
        try await world.bo.perform(CreateChannel("choir"))
        try await world.ada.perform(JoinChannel("choir"))
        let memo = try await world.ada.edit(importedMemo(), .init(channel: "choir"))
        try await world.bo.perform(DeleteChannel("choir"))
        #expect(try await world.ada.perform(GetWhistle(memo.id)).fields == memo.fields)
    }

    @Test(arguments: [Visibility.private, .unlisted])
    func wordsKeepTheAudienceThatTheyWereWrittenFor(first: Visibility) async throws {
        try await world.bo.perform(SetFindable(true))
        let whistle = try await world.post(.init(visibility: first))
        if first == .private { try await world.ada.perform(Share(whistle.id, with: "bo")) }
        let clip = try await world.post(.init(visibility: .private), by: world.bo)
        let comment = try await world.bo.perform(AddComment(on: whistle.id, text: "Between us", clip: clip.id))
        try await world.ada.perform(AddComment(on: whistle.id, text: "A note to myself"))
        let guess = try await world.bo.suggest("Air", on: whistle, note: "Your gran sang it")
        try await world.ada.edit(whistle, .init(visibility: .public))
        try await world.bo.perform(Vote(for: guess.id, link: "https://example.org/air"))
        try await world.cy.perform(AddComment(on: whistle.id, text: "For all"))

        func words(for person: any WhistleService) async throws -> Int {
            try await person.all(ListComments(on: whistle.id)).count
                + person.all(ListSuggestions(for: whistle.id)).compactMap(\.note).count
        }
        #expect(try await [words(for: world.ada), words(for: world.bo), words(for: world.cy)] == [4, 3, 1])
        #expect(await problem { try await world.cy.download(.rendition(of: clip.id)) }?.code == .notFound)
        #expect(
            await problem { try await world.cy.perform(ReportItem(comment.id.rawValue, reason: "?")) }?.code
                == .notFound)
        #expect(try await !JSON.text(world.cy.perform(ListChanges())).includes(comment.id.rawValue))
        let other = try await exported()
        #expect(try await [words(for: other.ada), words(for: other.cy)] == [4, 1])
    }

    @Test(arguments: [[Visibility.unlisted], [.private, .unlisted]])
    func aWhistleThatWasPublicIsUnlistedUnderNewIDs(steps: [Visibility]) async throws {
        let old = try await world.post()
        let guess = try await world.bo.suggest("Air", on: old)
        let comment = try await world.bo.perform(AddComment(on: old.id, text: "Which decade?"))
        try await world.cy.perform(Follow(whistle: old.id))
        try await world.ada.perform(AcceptSuggestion(guess.id))
        var new = old
        for step in steps { new = try await world.ada.edit(old, .init(visibility: step)) }

        #expect(new.id != old.id)
        #expect(try await world.ada.perform(GetWhistle(old.id)).id == new.id)
        #expect(await problem { try await world.bo.download(.rendition(of: old.id)) }?.code == .notFound)
        #expect(await problem { try await world.bo.perform(GetSuggestion(guess.id)) }?.code == .notFound)
        #expect(await problem { try await world.bo.perform(DeleteMessage(comment.id)) }?.code == .notFound)
        for person in [world.bo, world.cy] {
            let known: [any Encodable] = try await [
                person.all(ListGuesses()), person.all(ListFollows()), person.all(ListNotices()),
                person.perform(ListChanges()),
                person.perform(ListChanges(whistle: old.id)),
            ]
            #expect(try !known.contains { try JSON.text($0).includes(new.id.rawValue) })
        }
        #expect(try await world.cy.all(ListSuggestions(for: new.id)).map(\.title) == ["Air"])
        try await world.ada.edit(new, .init(visibility: .public))
        #expect(try await world.cy.perform(GetWhistle(old.id)).id == new.id)
    }

    @Test func anAuthorsOldCommentDoesNotLeadToTheNewID() async throws {
        let old = try await world.post()
        try await world.bo.perform(AddComment(on: old.id, text: "Which decade?"))
        let new = try await world.ada.edit(old, .init(visibility: .unlisted))
        let id = try await world.ada.all(ListComments(on: new.id))[0].id
        #expect(
            await problem { try await world.bo.perform(ResolveItemID(String(id.rawValue.prefix(4)))) }?.code
                == .notFound)
    }

    @Test func aWhistleThatWasNeverPublicKeepsItsID() async throws {
        let whistle = try await world.post(.init(visibility: .unlisted))
        for step in [Visibility.private, .unlisted] { try await world.ada.edit(whistle, .init(visibility: step)) }
        #expect(try await world.bo.perform(GetWhistle(whistle.id)).id == whistle.id)
    }

    @Test func aPublicWhistleThatIsImportedAsUnlistedGetsANewID() async throws {
        let whistle = try await world.post()
        try await world.ada.export(Export(to: world.scratch["out"]))
        try await world.ada.perform(DeleteWhistle(whistle.id))
        let back = try await world.ada.imported(Import([world.scratch["out"]], details: .init(visibility: .unlisted)))
        #expect(back.count == 1 && back[0].id != nil && back[0].id != whistle.id)
        #expect(await problem { try await world.bo.perform(GetWhistle(whistle.id)) }?.code == .notFound)
    }

    @Test(arguments: [true, false])
    func anExportRemembersThatAnIDWasListed(isAnotherLibrary: Bool) async throws {
        let whistle = try await world.post(.init(visibility: isAnotherLibrary ? .public : .private))
        try await world.ada.edit(whistle, .init(visibility: .private))
        var home = try await exported()
        if !isAnotherLibrary {
            for step in [Visibility.public, .private] { try await world.ada.edit(whistle, .init(visibility: step)) }
            try await world.ada.perform(DeleteWhistle(whistle.id))
            _ = try await world.ada.imported(Import([world.scratch["out"]]))
            home = world
        }
        #expect(try await home.ada.edit(whistle, .init(visibility: .unlisted)).id != whistle.id)
    }

    @Test func aPrivateMemosTwinIsPrivateUnlessAskedOtherwise() async throws {
        let file = try world.clip()
        let memo = try await world.post(.init(visibility: .private), file: file)
        let twin = try await world.ada.upload(Upload(file))
        #expect(twin.whistle.visibility == .private && twin.warnings.contains { $0.includes(memo.id.rawValue) })
        #expect(try await world.bo.upload(Upload(file)).whistle.visibility == .public)
        let asked = try await world.ada.upload(Upload(file, details: .init(visibility: .public)))
        #expect(asked.whistle.visibility == .public && asked.warnings.contains { $0.includes("others can now hear") })
    }

    @Test func aRemovalFromAPublicChannelHoldsUntilItsOwnerRelents() async throws {
        try await world.bo.perform(SetFindable(true))
        try await world.ada.perform(CreateChannel("choir"))
        for person in [world.bo, world.cy] { try await person.perform(JoinChannel("choir")) }
        var invite = Invite()
        invite.channel = "choir"
        let code = try await world.ada.perform(invite).code
        try await world.ada.perform(RemoveFromChannel("bo", from: "choir"))
        #expect(await problem { try await world.bo.perform(JoinChannel("choir")) }?.code == .forbidden)
        #expect(await problem { try await world.cy.perform(InviteToChannel("bo", to: "choir")) }?.code == .forbidden)
        try await world.bo.perform(AcceptInvitation(code: code))
        #expect(try await world.bo.perform(GetChannel("choir")).standing == .outside)
        try await world.ada.perform(InviteToChannel("bo", to: "choir"))
        #expect(try await world.bo.perform(JoinChannel("choir")).standing == .member)
    }

    @Test func aBanFromASiteForMembersLeavesOnlyOnesOwn() async throws {
        var closing = ChangeSitePolicy()
        closing.access = .members
        try await world.ada.perform(closing)
        try await world.ada.perform(CreateChannel("choir"))
        let others = try await world.post()
        let own = try await world.post(by: world.bo)
        let feed = try await world.bo.perform(IssueFeed()).path.dropFirst("/feed/".count)
        try await world.ada.perform(Ban("bo"))
        #expect(try await world.bo.ids() == [own.id])
        #expect(try await world.bo.all(ListChannels()) == [])
        #expect(await problem { try await world.bo.download(.rendition(of: others.id)) }?.code == .notFound)
        #expect(await problem { try world.library.notices(ofFeed: String(feed)) }?.code == .notFound)
        let refused: [any Request] = [
            ListChanges(), ListTunes(), GetLeaderboard(), GetProfile(of: "ada"), Identify(own.id),
        ]
        for request in refused {
            #expect(await problem { _ = try await world.bo.perform(request) }?.code == .forbidden)
        }
        #expect(try await world.bo.export(Export(to: world.scratch["out"])).whistles == 1)
        try await world.ada.perform(Unban("bo"))
        #expect(try await world.bo.ids().count == 2)
    }

    @Test func unbanningGivesBackWhatTheBanHid() async throws {
        let question = try await world.post()
        let own = try await world.post(by: world.bo)
        let rude = try await world.post(by: world.bo)
        try await world.bo.perform(CreateChannel("bo's"))
        try await world.bo.perform(Say("Hello", in: "bo's"))
        try await world.bo.perform(AddComment(on: question.id, text: "Which decade?"))
        try await world.bo.suggest("Jig", on: question)
        try await world.cy.suggest("Air", on: question)
        try await world.bo.suggest("Air", on: question, artist: "Bach", note: "Surely")
        try await world.ada.perform(Hide(rude.id.rawValue))
        func seen() async throws -> String {
            let records: [any Encodable] = try await [
                world.cy.all(ListWhistles()), world.cy.all(ListChannels()), world.cy.all(ListComments(on: question.id)),
                world.cy.all(ListSuggestions(for: question.id)),
            ]
            return try records.map { try JSON.text($0) }.joined()
        }
        let before = try await seen()
        try await world.ada.perform(Ban("bo", hideAll: true))
        #expect(try await !seen().includes("\"bo"))
        try await world.ada.perform(Unban("bo"))
        #expect(try await seen() == before && before.includes(own.id.rawValue) && !before.includes(rude.id.rawValue))
        #expect(try await world.cy.all(ListMessages(in: "bo's")).map(\.text) == ["Hello"])
    }
}
