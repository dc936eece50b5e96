import TestSupport
import Testing

@testable import WhistleKit

extension World {
    /// Ada's, with bo in it.
    func channel(_ name: String = "choir", isPrivate: Bool = true) async throws {
        try await ada.perform(CreateChannel(name, isPrivate: isPrivate))
        try await ada.perform(InviteToChannel("bo", to: name))
        try await bo.perform(JoinChannel(name))
    }
}

@Suite(Contract(), .bounded)
struct ChannelTests {
    @Test func aRoomHoldsMessagesAndWhistlesInOrderAndTellsItsMembers() async throws {
        let world = try await World()
        try await world.ada.perform(CreateChannel("#Kór", isPrivate: true))
        try await world.ada.perform(InviteToChannel("bo", to: "kor"))
        #expect(try await world.bo.messages() == ["ada invited you to Kór"])
        try await world.bo.perform(JoinChannel("KOR"))
        try await world.ada.perform(Say("First", in: "kor"))
        #expect(try await world.bo.messages() == ["ada wrote in Kór"])
        let whistle = try await world.post(.init(title: "Alto", channel: "kor"))
        try await world.bo.perform(Say("Last", in: "kor"))
        #expect((whistle.visibility, whistle.channel) == (.channel, "Kór"))
        #expect(
            try await world.bo.all(ListMessages(in: "kor", limit: 2)).map { $0.text ?? $0.posted?.title } == [
                "Last", "Alto", "First",
            ])
        #expect(try await world.bo.messages() == ["2 new messages in Kór"])

        try await world.bo.perform(MarkRead(channel: "kor"))
        try await world.ada.perform(Say("More", in: "kor"))
        #expect(try await world.bo.all(ListNotices()).map(\.unread) == [true, false])
        try await world.bo.perform(LeaveChannel("kor"))
        try await world.ada.perform(Say("Gone?", in: "kor"))
        #expect(try await (world.bo.messages(), world.bo.ids(), world.bo.all(ListChannels())) == ([], [], []))
    }

    @Test func aChannelSettlesVisibilityAndAnotherVisibilityTakesAWhistleOut() async throws {
        let world = try await World()
        try await world.channel()
        try await world.channel("open", isPrivate: false)
        #expect(
            await problem { try await world.post(.init(visibility: .public, channel: "choir")) }?.code == .invalidInput)
        #expect(await problem { try await world.post(.init(visibility: .channel)) }?.code == .invalidInput)
        let whistle = try await world.post(.init(channel: "choir"), by: world.bo)
        #expect(try await world.bo.edit(whistle, .init(title: "Kept")).channel == "choir")
        #expect(try await world.bo.edit(whistle, .init(channel: "open")).visibility == .public)
        #expect(try await world.ada.all(ListMessages(in: "choir")) == [])
        #expect(try await world.bo.edit(whistle, .init(visibility: .private)).channel == nil)
        #expect(try await (world.ada.all(ListMessages(in: "open")), world.ada.ids()) == ([], []))

        try await world.bo.edit(whistle, .init(channel: "choir"))
        try await world.bo.export(Export(to: world.scratch["out"]))
        _ = try await world.cy.imported(Import([world.scratch["out"]]))
        #expect(try await world.cy.all(ListWhistles()).map(\.visibility) == [.private])
        try await world.ada.perform(DeleteMessage(world.ada.all(ListMessages(in: "choir"))[0].id))
        #expect(try await world.bo.perform(GetWhistle(whistle.id)).visibility == .private)
    }

    @Test(arguments: [true, false])
    func deletingAChannelSaysWhatGoesAndDestroysNoRecording(isPrivate: Bool) async throws {
        let world = try await World()
        try await world.channel(isPrivate: isPrivate)
        let whistle = try await world.post(.init(channel: "choir"), by: world.bo)
        for text in ["One", "Two"] { try await world.bo.perform(Say(text, in: "choir")) }
        #expect(await problem { try await world.bo.perform(DeleteChannel("choir")) }?.code == .forbidden)
        let preview = try await world.ada.perform(DeleteChannel("choir", dryRun: true))
        #expect([preview.messages, preview.memberships, preview.whistles] == [2, 2, 1])
        #expect(try await world.ada.perform(DeleteChannel("choir")) == preview)
        #expect(
            try await world.bo.all(ListWhistles()).map { [$0.visibility.rawValue, $0.channel] } == [["private", nil]])
        #expect(try await world.bo.download(Download(whistle.id)).hash == whistle.audio?.sha256)
        #expect(try await (world.ada.ids(), world.count("message"), world.count("membership")) == ([], 0, 0))
    }

    @Test func whatIsSaidUnderAWhistleInAPrivateChannelStaysThere() async throws {
        let world = try await World()
        try await world.channel()
        let whistle = try await world.post(.init(channel: "choir"), by: world.bo)
        let clip = try await world.post(.init(visibility: .private))
        let comment = try await world.ada.perform(AddComment(on: whistle.id, text: "Family secret", clip: clip.id))
        let said = try await world.bo.perform(Say("Regretted", in: "choir"))
        try await world.bo.edit(whistle, .init(visibility: .public))
        #expect(try await world.cy.all(ListComments(on: whistle.id)) == [])
        #expect(await problem { try await world.cy.download(.rendition(of: clip.id)) }?.code == .notFound)
        try await world.bo.edit(whistle, .init(channel: "choir"))
        #expect(try await world.ada.all(ListComments(on: whistle.id)) == [comment])

        try await world.ada.perform(RemoveFromChannel("bo", from: "choir"))
        #expect(
            try await (world.bo.perform(GetWhistle(whistle.id)).visibility, world.bo.all(ListComments(on: whistle.id)))
                == (.private, []))
        try await world.ada.perform(Ban("bo"))
        try await world.bo.perform(DeleteMessage(said.id))
        #expect(try await world.ada.all(ListMessages(in: "choir")) == [])
        #expect(try await (world.ada.perform(DeleteChannel("choir")).messages, world.count("message")) == (1, 0))
    }

    @Test func aRemovedMembersStreamEnds() async throws {
        let world = try await World()
        try await world.channel()
        let heard = Locked([String?]())
        let start = try await world.bo.perform(ListChanges(after: ListChanges.now)).next
        let watching = Task { [bo = world.bo] in
            try await bo.watch(ListChanges(after: start, channel: "choir", kind: .message)) { change in
                heard.withLock { $0.append(change.message?.text) }
            }
        }
        try await world.ada.perform(Say("Before", in: "choir"))
        #expect(try await eventually { heard.withLock { !$0.isEmpty } })
        try await world.ada.perform(Batch([RemoveFromChannel("bo", from: "choir"), Say("After", in: "choir")]))
        #expect(await problem { try await watching.value }?.code == .notFound)
        #expect(heard.withLock { $0 } == ["Before"])
    }

    @Test func theMatcherKeepsAChannelsAnswersWithinIt() async throws {
        let world = try await World()
        try await world.channel()
        let hum = try world.scratch.write("hum.wav", Performer.singer.perform(inventedSong(4)).wav)
        let source = try await world.post(
            .init(channel: "choir"), file: world.scratch.write("a.wav", Performer.whistler.perform(inventedSong(4)).wav)
        )
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Our hymn", on: source).id))
        let inside = try await world.post(.init(channel: "choir"), by: world.bo, file: hum)
        let outside = try await world.post(by: world.bo, file: hum)
        let own = try await world.post(.init(visibility: .private), by: world.bo, file: hum)
        #expect([inside, outside, own].map(\.suggestionCount) == [1, 0, 1])
        #expect(try await world.cy.perform(Identify(outside.id, clipsOnly: true)).matches == [])
        try await world.cy.perform(SetFindable(true))
        try await world.bo.perform(Share(own.id, with: "cy"))
        #expect(try await world.cy.all(ListSuggestions(for: own.id)) == [])
    }

    @Test func aSharedWhistleIsOpenToNamedPeopleUntilItIsUnshared() async throws {
        let world = try await World()
        let whistle = try await world.post(.init(title: "Lullaby", visibility: .private), by: world.bo)
        if Contract.isRemote {
            let refusals = await [
                problem { try await world.bo.perform(Share(whistle.id, with: "cy")) },
                problem { try await world.bo.perform(GetProfile(of: "cy")) },
            ]
            #expect(refusals.map { $0?.code } == [.notFound, .notFound])
        }
        #expect(try await world.bo.all(FindPeople("c")) == [])
        try await world.cy.perform(SetFindable(true))
        #expect(try await (world.bo.all(FindPeople("C")).map(\.name), world.bo.all(FindPeople("%"))) == (["cy"], []))
        #expect(try await world.bo.perform(Share(whistle.id, with: "CY")).users == ["cy"])
        #expect(
            try await (world.cy.messages(), world.cy.ids(ListWhistles(search: "lull"))) == (
                ["bo shared a whistle “Lullaby” with you"], [whistle.id]
            ))
        try await world.cy.suggest("Brahms", on: whistle)
        _ = try await world.cy.download(Download(whistle.id, format: .flac))

        try await world.bo.perform(Unshare(whistle.id, from: "cy"))
        #expect(await problem { try await world.cy.download(Download(whistle.id, format: .flac)) }?.code == .notFound)
        try await world.bo.perform(Share(whistle.id, with: "cy"))
        for visibility in [Visibility.public, .private] {
            try await world.bo.edit(whistle, .init(visibility: visibility))
        }
        #expect(try await (world.cy.ids(), world.cy.messages()) == ([], []))
    }

    @Test func aCommentsClipCanBeHeardByItsReadersAndNothingMore() async throws {
        let world = try await World()
        let asked = try await world.post()
        let clip = try await world.post(.init(visibility: .private), by: world.bo)
        #expect(
            await problem { try await world.cy.perform(AddComment(on: asked.id, clip: clip.id)) }?.code == .notFound)
        let comment = try await world.bo.perform(AddComment(on: asked.id, text: "Did you mean this?", clip: clip.id))
        #expect(try await world.ada.messages() == ["bo commented on your whistle"])
        #expect(try await world.cy.all(ListComments(on: asked.id)).map(\.clip?.whistle) == [clip.id])
        #expect(try await (world.cy.ids(), world.cy.perform(GetWhistle(asked.id)).suggestionCount) == ([asked.id], 0))
        _ = try await world.cy.download(.rendition(of: clip.id))
        #expect(await problem { try await world.cy.download(Download(clip.id)) }?.code == .notFound)
        let unlisted = try await world.post(.init(visibility: .unlisted), by: world.cy)
        #expect(
            await problem { try await world.cy.perform(AddComment(on: asked.id, clip: unlisted.id)) }?.code
                == .invalidInput)
        try await world.ada.perform(DeleteMessage(comment.id))
        #expect(await problem { try await world.cy.download(.rendition(of: clip.id)) }?.code == .notFound)
        #expect(try await world.bo.ids() == [clip.id, asked.id])
    }
}
