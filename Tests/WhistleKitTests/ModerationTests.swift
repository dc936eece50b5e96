import TestSupport
import Testing

@testable import WhistleKit

/// Ada, who made the library, moderates.
@Suite(Contract(), .bounded)
struct ModerationTests {
    @Test func aHiddenWhistleLeavesFeedsSearchAudioAndTheMatcherUntilItIsRestored() async throws {
        let world = try await World()
        let source = try await world.post(
            .init(title: "Rude"), by: world.bo,
            file: world.scratch.write("a.wav", Performer.whistler.perform(inventedSong(5)).wav))
        try await world.bo.perform(AcceptSuggestion(world.bo.suggest("Rude song", on: source).id))
        let asked = try await world.post(
            by: world.cy, file: world.scratch.write("b.wav", Performer.singer.perform(inventedSong(5)).wav))
        #expect(asked.suggestionCount == 1)
        for reason in ["Bad", "Worse"] { try await world.cy.perform(ReportItem(source.id.rawValue, reason: reason)) }
        let queue = try await world.ada.all(ListReports())
        #expect(queue.map { [$0.author, $0.quotation, $0.reporter, $0.reason] } == [["bo", "Rude", "cy", "Worse"]])

        try await world.ada.perform(Hide(queue[0].id.rawValue, reason: "Rule 1"))
        #expect(
            try await (world.cy.ids(), world.cy.ids(ListWhistles(search: "rude")), world.ada.all(ListReports())) == (
                [asked.id], [], []
            ))
        #expect(await problem { try await world.cy.download(.rendition(of: source.id)) }?.code == .notFound)
        #expect(try await world.cy.perform(Identify(asked.id, clipsOnly: true)).matches == [])
        #expect(try await world.bo.edit(source, .init(title: "Polite", visibility: .public)).hidden)
        #expect(try await world.ada.all(ListModeration(standing: true)).map(\.reason) == ["Rule 1"])

        try await world.ada.perform(Unhide(source.id.rawValue))
        #expect(try await world.cy.all(ListWhistles()).map(\.suggestionCount) == [1, 1])
        #expect(
            try await world.ada.all(ListModeration()).map(\.summary)
                == ["restored", "hid"].map { "ada \($0) whistle \(source.id), by bo" })
        #expect(try await world.ada.all(ListModeration(standing: true)) == [])
    }

    @Test func aHiddenAnswerOrMessageGoesAndComesBack() async throws {
        let world = try await World()
        let whistle = try await world.post(by: world.bo)
        let guess = try await world.cy.suggest("Spam", on: whistle)
        let comment = try await world.cy.perform(AddComment(on: whistle.id, text: "Spam"))
        try await world.bo.perform(AcceptSuggestion(guess.id))
        let before = try await world.bo.all(ListOwnRecords())
        for id in [guess.id.rawValue, comment.id.rawValue] { try await world.ada.perform(Hide(id)) }
        let hidden = try await world.bo.perform(GetWhistle(whistle.id))
        #expect((hidden.status, hidden.suggestionCount) == (.open, 0))
        #expect(
            try await (
                world.bo.ids(ListWhistles(search: "spam")), world.bo.messages(),
                world.cy.all(ListComments(on: whistle.id))
            ) == ([], [], []))
        #expect(await problem { try await world.cy.suggest("SPAM", on: whistle) }?.code == .alreadyRejected)
        #expect(await problem { try await world.cy.perform(Vote(for: guess.id)) }?.code == .notFound)
        for id in [guess.id.rawValue, comment.id.rawValue] { try await world.ada.perform(Unhide(id)) }
        #expect(
            try await (world.bo.all(ListOwnRecords()), world.cy.all(ListComments(on: whistle.id))) == (
                before, [comment]
            ))
    }

    @Test func aPrivateMessageReachesModeratorsOnlyIfItsReporterQuotesIt() async throws {
        let world = try await World()
        try await world.bo.perform(CreateChannel("den", isPrivate: true))
        let said = try await world.bo.perform(Say("Secret", in: "den")).id.rawValue
        for quote in [false, true] {
            try await world.bo.perform(ReportItem(said, reason: "Oops", quote: quote))
            #expect(try await world.ada.all(ListReports()).map(\.quotation) == [quote ? "Secret" : nil])
        }
        try await world.ada.perform(DismissReports(of: said))
        #expect(try await (world.ada.all(ListReports()), world.bo.all(ListMessages(in: "den")).count) == ([], 1))
    }

    @Test func aBanSuspendsWritingAndMembershipsAndLetsAModeratorAccept() async throws {
        let world = try await World()
        try await world.channel()
        let asked = try await world.post(by: world.bo)
        let inside = try await world.post(.init(channel: "choir"))
        let guess = try await world.cy.suggest("Air", on: asked)
        #expect(await problem { try await world.ada.perform(AcceptForAsker(guess.id)) }?.code == .forbidden)
        #expect(try await world.ada.all(ListAbandoned()) == [])
        try await world.ada.perform(Ban("bo"))
        #expect(
            await problem { try await world.bo.perform(Say("Hello", in: "choir")) }?.message.includes("banned") == true)
        #expect(
            try await (world.bo.ids(), world.bo.export(Export(to: world.scratch["out"])).whistles) == ([asked.id], 1))
        #expect(try await world.ada.all(ListAbandoned()).map(\.id) == [asked.id])
        try await world.ada.perform(AcceptForAsker(guess.id))
        #expect(try await world.cy.messages() == ["Your answer was accepted: bo's whistle is \(guess.title)"])

        try await world.ada.perform(Ban("bo", hideAll: true))
        try await world.ada.perform(Unban("bo"))
        #expect(try await (world.bo.ids(), world.cy.ids()) == ([inside.id, asked.id], [asked.id]))
        #expect(
            try await world.ada.all(ListModeration()).map(\.action) == [
                .unbanned, .restored, .banned, .hid, .accepted, .banned,
            ])
    }

    @Test func aDeletedAccountFreesItsBytesAndLeavesItsAnswersAndChannels() async throws {
        let world = try await World()
        let asked = try await world.post()
        _ = try world.clip("memos/a.wav")
        _ = try await world.bo.imported(Import([world.scratch["memos"]]))
        for name in ["shared", "alone"] { try await world.bo.perform(CreateChannel(name)) }
        try await world.cy.perform(JoinChannel("shared"))
        try await world.post(.init(channel: "shared"), by: world.bo)
        try await world.bo.perform(Batch([Say("Bye", in: "shared"), AddComment(on: asked.id, text: "Hm")]))
        let guesses = try await [
            world.bo.suggest("Right", on: asked, note: "Mine"), world.bo.suggest("Backed", on: asked),
            world.bo.suggest("Alone", on: asked),
        ]
        for guess in guesses.prefix(2) { try await world.cy.perform(Vote(for: guess.id)) }
        try await world.ada.perform(AcceptSuggestion(guesses[0].id))
        try await world.bo.perform(ReportItem(asked.id.rawValue, reason: "Dull"))
        try await world.ada.perform(Ban("bo"))

        #expect(await problem { try await world.bo.perform(DeleteAccount("cy")) }?.code == .invalidInput)
        #expect(
            await problem { try await world.ada.perform(DeleteAccount("ada")) }?.message.includes("no administrator")
                == true)
        let gone = try await world.bo.perform(DeleteAccount("bo"))
        #expect([gone.whistles, gone.messages, gone.answers] == [2, 2, 1])
        #expect(try world.storedFiles().map(\.name) == [asked.audio?.sha256])
        #expect(
            try await world.ada.all(ListSuggestions(for: asked.id)).map { [$0.title, $0.author, $0.note] } == [
                ["Right", nil, nil], ["Backed", "cy", nil],
            ])
        #expect(try await world.cy.all(ListChannels()).map { [$0.name, $0.owner] } == [["shared", "cy"]])
        #expect(try await (world.count("message"), world.library.check().damage) == (0, []))
        #expect(try await world.ada.all(ListModeration()).map(\.summary) == ["ada banned someone who has left"])
        #expect(await problem { try await world.ada.perform(AddUser("Bo")) }?.code == .alreadyExists)
    }

    @Test func theStatisticsCountWhatWasAskedAndHowItWasSolved() async throws {
        let world = try await World()
        #expect(try await world.ada.perform(GetStatistics()).solveRate == nil)
        let known = try await world.ada.upload(Upload(projectRoot / "Media/Samples/ode-to-joy.wav"))
        try await world.ada.perform(AcceptSuggestion(known.suggestions[0].id))
        let (slow, _, _) = (
            try await world.post(), try await world.post(),
            try await world.post(.init(visibility: .private), by: world.bo)
        )
        try await world.ada.perform(AcceptSuggestion(world.bo.suggest("Air", on: slow).id))
        _ = try world.library.database.write {
            try $0.execute(
                """
                UPDATE suggestion SET created_at = (SELECT created_at FROM whistle \
                WHERE seq = suggestion.whistle) + 60000 * (1 - is_automatic)
                """
            )
        }
        try await world.ada.perform(Invite())
        try await world.ada.perform(Invite())
        try await world.ada.perform(RevokeInvitation(world.ada.all(ListInvitations())[0].id))
        let found = try await world.ada.perform(GetStatistics())
        #expect(
            [found.whistles, found.asked, found.solved, found.automatic, found.users, found.openInvitations] == [
                4, 3, 2, 1, 3, 1,
            ])
        #expect([found.solveRate, found.medianSecondsToAnswer, found.automaticAcceptRate] == [2.0 / 3, 30, 1])
        #expect(try found.storedBytes == world.storedFiles().reduce(0) { $0 + (try $1.read().count) })
    }
}
