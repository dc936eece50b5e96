import TestSupport
import Testing

@testable import WhistleKit

/// Ada moderates, and cy misbehaves.
@Suite(Contract(), .bounded)
struct SpamTests {
    let world: World

    init() async throws { world = try await World() }

    @Test func aBanTakesWhatVotesCarriedAndAReportSaysWhoseItWas() async throws {
        let whistle = try await world.post()
        let guess = try await world.bo.suggest("Take Five", on: whistle)
        try await world.cy.suggest("take five", on: whistle, artist: "Buynow", note: "Buynow")
        try await world.cy.perform(Vote(for: guess.id, link: "https://example.org/Buynow", note: "Buynow"))
        try await world.bo.perform(ReportItem(guess.id.rawValue, reason: "Spam"))
        let queued = try #require(await world.ada.all(ListReports()).first)
        #expect(queued.author == "bo" && queued.contributors == ["cy"])
        #expect(queued.quotation?.includes("cy: Buynow") == true)

        try await world.ada.perform(Ban("cy", hideAll: true))
        let left = try await world.bo.all(ListSuggestions(for: whistle.id))
        #expect(try left.map(\.title) == ["Take Five"] && !JSON.text(left).includes("Buynow"))
        #expect(try await world.bo.ids(ListWhistles(search: "buynow")) == [])
    }

    @Test func aBanTakesChannelsAndReports() async throws {
        for name in ["buy-alone", "buy-used"] { try await world.cy.perform(CreateChannel(name)) }
        try await world.bo.perform(Batch([JoinChannel("buy-used"), Say("Mine", in: "buy-used")]))
        try await world.cy.perform(CreateChannel("buy-private", isPrivate: true))
        try await world.cy.perform(InviteToChannel("ada", to: "buy-private"))
        try await world.cy.perform(ReportItem(world.post().id.rawValue, reason: "Buy"))

        try await world.ada.perform(Ban("cy", hideAll: true))
        let channels = try await world.ada.all(ListChannels())
        try #require(channels.map(\.owner) == ["bo"] && !channels[0].name.includes("buy"))
        #expect(try await world.bo.all(ListMessages(in: channels[0].name)).map(\.text) == ["Mine"])
        #expect(try await (world.ada.all(ListReports()), world.ada.messages()) == ([], []))
    }

    @Test func anAnswerThatSpreadIsTracedToItsWriterAndGoesWithThem() async throws {
        let waiting = try await world.postQuietly(world.take(of: 1, 1), by: world.bo)
        let source = try await world.postQuietly(world.take(of: 1), by: world.cy)
        try await world.cy.perform(AcceptSuggestion(world.cy.suggest("Buynow", on: source).id))
        let copy = try #require(await world.bo.all(ListSuggestions(for: waiting.id)).first)
        try await world.bo.perform(Vote(for: copy.id))
        try await world.bo.perform(ReportItem(copy.id.rawValue, reason: "Spam"))
        #expect(
            try await world.ada.all(ListReports()).map { [$0.author, $0.source] } == [
                ["cy", "the answer to whistle \(source.id)"]
            ])
        try await world.ada.perform(Ban("cy", hideAll: true))
        #expect(try await world.bo.all(ListSuggestions(for: waiting.id)) == [])
    }

    @Test func anUploadCannotChooseTheIDOfAnyRecord() async throws {
        let whistle = try await world.post(by: world.bo)
        let comment = try await world.cy.perform(AddComment(on: whistle.id, text: "Rude")).id.rawValue
        let taken = try await [
            whistle.id.rawValue, comment, world.cy.suggest("Air", on: whistle).id.rawValue,
            world.bo.all(ListNotices())[0].id.rawValue, world.ada.perform(ListTunes()).items[0].id.rawValue,
        ]
        for id in taken {
            let guess = History.Guess(
                id: try #require(Suggestion.ID(rawValue: id)), title: "Rude", artist: nil, state: .proposed,
                automatic: false, author: "cy", note: nil, link: nil, backers: [], unverified: nil, corrected: nil,
                withheld: nil,
                createdAt: .timestamp)
            var submission = Submission()
            submission.history = History(
                id: try #require(Whistle.ID(rawValue: id)), owner: "cy", createdAt: .timestamp, revision: 1,
                source: "export", visibility: .public, wasListed: true, suggestions: [guess], comments: nil, notes: [:])
            let upload = try Upload(Upload(world.clip()).open(), as: submission)
            let made = try await world.cy.upload(upload).whistle.id
            let guesses = try await world.cy.all(ListSuggestions(for: made)).map(\.id.rawValue)
            #expect(made.rawValue != id && guesses.count == 1 && guesses != [id])
        }
        try await world.ada.perform(Hide(comment))
        #expect(try await world.bo.all(ListComments(on: whistle.id)) == [])
    }

    @Test func aReplyClipMadeUnlistedKeepsItsIDToItself() async throws {
        let whistle = try await world.post()
        let clip = try await world.post(.init(visibility: .private), by: world.cy)
        try await world.cy.perform(AddComment(on: whistle.id, text: "Like this?", clip: clip.id))
        #expect(try await world.bo.all(ListComments(on: whistle.id)).map(\.clip?.whistle) == [clip.id])
        try await world.cy.edit(clip, .init(visibility: .unlisted))
        let comments = try await world.bo.all(ListComments(on: whistle.id))
        #expect(try comments.count == 1 && !JSON.text(comments).includes(clip.id.rawValue))
    }

    @Test func someoneRemovedFromAChannelLosesWhatWasSuggestedFromIt() async throws {
        try await world.channel()
        let source = try await world.post(.init(channel: "choir"), file: world.take(of: 1))
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Our song", on: source).id))
        let asked = try await world.post(.init(channel: "choir"), by: world.bo, file: world.take(of: 1, 1))
        #expect(asked.suggestionCount == 1)
        try await world.ada.perform(RemoveFromChannel("bo", from: "choir"))
        #expect(try await world.bo.all(ListSuggestions(for: asked.id)) == [])
    }
}
