import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct NoticeTests {
    let world: World

    init() async throws { world = try await World() }

    @Test func eachPersonHearsTheirPartOfTheStoryAndNotTheirOwnActions() async throws {
        for person in [world.ada, world.bo] { try await person.perform(Follow(genre: "jazz")) }
        try await world.cy.perform(Follow(user: "ADA"))
        let whistle = try await world.post(.init(genre: "jazz"))
        try await world.cy.perform(Follow(whistle: whistle.id))
        let guess = try await world.bo.suggest("Take Five", on: whistle)
        try await world.ada.perform(AcceptSuggestion(guess.id))

        #expect(try await world.ada.messages() == ["bo guessed Take Five for your whistle"])
        #expect(
            try await world.bo.messages() == [
                "Your answer was accepted: ada's whistle is Take Five", "There's a new whistle in the Jazz genre",
            ])
        #expect(
            try await world.cy.messages() == [
                "Solved: ada's whistle is Take Five", "bo guessed Take Five for ada's whistle",
                "ada posted a new whistle",
            ])
        #expect(try await world.cy.all(ListNotices()).allSatisfy { $0.whistle == whistle.id && $0.unread })
    }

    @Test(arguments: [Visibility.unlisted, .private])
    func whatIsHiddenIsNotAnnouncedAndWhatIsWithdrawnLeavesTheInbox(visibility: Visibility) async throws {
        try await world.bo.perform(Follow(user: "ada"))
        let whistle = try await world.post(.init(visibility: visibility))
        #expect(try await world.bo.messages().isEmpty)
        for (now, count) in [(Visibility.public, 1), (visibility, 0), (.public, 1)] {
            try await world.ada.edit(whistle, .init(visibility: now))
            #expect(try await world.bo.messages().count == count)
        }
        try await world.ada.perform(DeleteWhistle(whistle.id))
        #expect(try await world.bo.messages().isEmpty)
    }

    @Test func aGuesserHearsNothingOfAWhistleThatHasGonePrivate() async throws {
        let whistle = try await world.post()
        let guess = try await world.bo.suggest("Song", on: whistle)
        try await world.ada.edit(whistle, .init(visibility: .private))
        try await world.ada.suggest("Secret", on: whistle)
        try await world.ada.perform(AcceptSuggestion(guess.id))
        #expect(try await world.bo.messages().isEmpty && world.count("notice") == 1)
        #expect(try await world.bo.all(ListFollows()).isEmpty)
    }

    @Test func anImportOrABulkEditMakesOneNotice() async throws {
        try await world.bo.perform(Follow(genre: "folk"))
        try await world.bo.perform(Follow(user: "ada"))
        for number in 0..<5 { _ = try world.clip("\(number < 3 ? "loud" : "quiet")/\(number).wav") }
        _ = try await world.ada.imported(
            Import([world.scratch["loud"]], details: .init(genre: "folk", visibility: .public)))
        let ids = try await world.ada.imported(Import([world.scratch["quiet"]])).compactMap(\.id)
        try await world.ada.perform(EditWhistles(ids, changes: .init(visibility: .public)))
        #expect(
            try await world.bo.messages() == [
                "ada posted 2 new whistles", "There are 3 new whistles in the Folk genre",
            ])
        let live = try await world.bo.perform(ListChanges(kind: .notice)).items
        #expect(live.count { $0.action == .created } == 2)
    }

    @Test func aNoticeThatGrowsIsUnreadAgain() async throws {
        try await world.bo.perform(Follow(user: "ada"))
        for _ in 0..<2 {
            var upload = Upload(try world.clip())
            upload.occasion = "trip"
            _ = try await world.ada.upload(upload)
            #expect(try await world.bo.perform(MarkRead()).marked == 1)
        }
        #expect(try await world.bo.all(ListNotices()).map(\.count) == [2])
    }

    @Test func unfollowingSticksEvenForAskersAndGuessers() async throws {
        let whistle = try await world.post()
        try await world.bo.suggest("One", on: whistle)
        #expect(try await world.bo.all(ListFollows()).map(\.whistle) == [whistle.id])
        for person in [world.ada, world.bo] { try await person.perform(Unfollow(whistle: whistle.id)) }
        try await world.bo.suggest("Two", on: whistle)
        try await world.cy.suggest("Three", on: whistle)
        #expect(try await world.ada.messages() == ["bo guessed One for your whistle"])
        #expect(try await world.bo.messages().isEmpty)
    }

    @Test func anAnswerIsAnnouncedOnceAndOnlyWhileItIsOne() async throws {
        let whistle = try await world.post()
        let guess = try await world.bo.suggest("Song", on: whistle)
        let steps: [any Request] = [AcceptSuggestion(guess.id), ReopenWhistle(whistle.id), AcceptSuggestion(guess.id)]
        for (step, count) in zip(steps, [1, 0, 1]) {
            try await world.ada.perform(Batch([step]))
            #expect(try await world.bo.messages().count == count)
        }
    }

    @Test func onlyItsReaderMarksANoticeAsRead() async throws {
        let whistle = try await world.post()
        for title in ["One", "Two"] { try await world.bo.suggest(title, on: whistle) }
        let newest = try await world.ada.all(ListNotices())[0].id
        #expect(try await world.bo.perform(MarkRead([newest])).marked == 0)
        #expect(try await world.ada.perform(MarkRead([newest])).marked == 1)
        #expect(
            try await world.ada.all(ListNotices(unreadOnly: true)).map(\.message) == ["bo guessed One for your whistle"]
        )
        #expect(try await world.ada.perform(MarkRead()).marked == 1)
    }
}
