import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct GuestTests {
    /// Bo's private whistle on a site for members, and someone with no account who has its link.
    struct Visit {
        let world: World
        let whistle: Whistle
        let code: String
        let guest: any WhistleService

        init() async throws {
            world = try await World()
            try await world.changePolicy { $0.access = .members }
            let fields = ["decade": "1980s", "address": "Elm Street"]
            whistle = try await world.post(
                .init(comment: "In a lift", visibility: .private, fields: fields), by: world.bo)
            code = try await world.bo.perform(MakeGuestLink(for: whistle.id)).code
            guest = try world.hosted?.client(token: nil) ?? world.library.acting(withToken: nil)
        }

        @discardableResult
        func guess(_ title: String, as name: String = "Di") async throws -> GuestView {
            try await guest.perform(GuessAsGuest(code: code, nickname: name, title: title))
        }
    }

    @Test func aGuestsGuessReachesTheAskerAndCanBeTheAnswer() async throws {
        let visit = try await Visit()
        let bo = visit.world.bo
        try await visit.guess("Take Five")
        for name in ["di", "ada"] { try await visit.guess("take five", as: name) }
        let guess = try await bo.all(ListSuggestions(for: visit.whistle.id))[0]
        #expect((guess.author, guess.backers.map(\.name), guess.votes) == ("Di (guest)", ["ada (guest)"], 2))
        var withArtist = GuessAsGuest(code: visit.code, nickname: "Di", title: "Take Five")
        withArtist.artist = "Dave Brubeck"
        try await visit.guest.perform(withArtist)
        #expect(try await bo.perform(GetSuggestion(guess.id)).artist == "Dave Brubeck")
        #expect(try await bo.messages() == ["Di (guest) guessed Take Five for your whistle “In a lift”"])
        try await bo.perform(AcceptSuggestion(guess.id))
        let view = try await visit.guest.perform(GetGuestView(code: visit.code))
        #expect(view.answer == "Take Five" && view.guesses.map(\.state) == [.accepted, .accepted])
        #expect(try await visit.world.ada.all(ListUsers()).count == 3)
        #expect(await problem { try await visit.world.ada.perform(AddUser("Di (Guest)")) }?.code == .alreadyExists)
    }

    @Test func aGuestSeesNothingOfTheMembersOrOfOtherFields() async throws {
        let visit = try await Visit()
        let id = visit.whistle.id
        try await visit.world.bo.perform(Share(id, with: "cy"))
        try await visit.world.cy.perform(
            Batch([AddSuggestion(to: id, title: "Haystack"), AddComment(on: id, text: "Thimble")]))
        try await visit.guess("Take Five")
        let guesses = try await visit.world.bo.all(ListSuggestions(for: id))
        try await visit.world.bo.perform(MergeSuggestions(guesses[1].id, into: guesses[0].id))
        let view = try await visit.guess("haystack", as: "Ed")
        #expect(view.guesses.map(\.title) == ["Take Five", "haystack"])
        let text = try JSON.text(view)
        #expect(view.clues == ["decade": "1980s"] && view.comment == "In a lift")
        #expect(["Haystack", "Thimble", "\"cy\"", "Elm", "clip1", id.rawValue].filter(text.includes) == [])
    }

    enum Ending: CaseIterable { case ended, replaced, expired, forbidden, banned, hidden, moved, deleted, loggedOut }

    @Test(arguments: Ending.allCases)
    func aLinkStopsWorking(ending: Ending) async throws {
        let visit = try await Visit()
        let world = visit.world
        let id = visit.whistle.id
        try await world.bo.perform(EditWhistle(id, changes: .init(visibility: .public)))
        #expect(try await world.bo.perform(ListShares(of: id)).guestLink?.code == visit.code)
        switch ending {
        case .ended: try await world.bo.perform(EndGuestLink(of: id))
        case .replaced: try await world.bo.perform(MakeGuestLink(for: id))
        case .expired:
            _ = try world.library.database.write {
                try $0.execute("UPDATE credential SET expires_at = 1 WHERE code IS NOT NULL")
            }
        case .forbidden: try await world.changePolicy { $0.guestLinks = false }
        case .banned: try await world.ada.perform(Ban("bo"))
        case .hidden: try await world.ada.perform(Hide(id.rawValue))
        case .moved: try await world.bo.perform(EditWhistle(id, changes: .init(visibility: .private)))
        case .deleted: try await world.bo.perform(DeleteWhistle(id))
        case .loggedOut: try await world.ada.perform(RevokeTokens(of: "bo"))
        }
        #expect(await problem { try await visit.guest.perform(GetGuestView(code: visit.code)) }?.code == .notFound)
        #expect(await problem { try await visit.guess("Late") }?.code == .notFound)
        #expect(await problem { try world.library.rendition(forGuest: visit.code, Cancellation()) }?.code == .notFound)
        if ending == .forbidden {
            #expect(await problem { try await world.bo.perform(MakeGuestLink(for: id)) }?.code == .forbidden)
            try await world.changePolicy { $0.guestLinks = true }
            #expect(try await world.bo.perform(ListShares(of: id)).guestLink == nil)
        }
    }

    @Test func guessesCountAgainstTheLinkAndTheAskersQuota() async throws {
        let visit = try await Visit()
        let world = visit.world
        try await world.bo.perform(RejectSuggestion(world.bo.suggest("Wrong", on: visit.whistle).id))
        let refusal = try #require(await problem { try await visit.guess("wrong") })
        #expect(refusal.message == "'wrong' has been ruled out." && refusal.command == nil)
        let account = try await world.bo.perform(WhoAmI())
        try await world.changePolicy { $0.quota = account.storedBytes + (account.textBytes ?? 0) + 500 }
        try await visit.guess("First")
        #expect(await problem { try await visit.guess("Second") }?.code == .limitExceeded)
        try await world.changePolicy { $0.quota = 0 }
        for number in 2...100 { try await visit.guess("First", as: "Guest \(number)") }
        #expect(await problem { try await visit.guess("Second") }?.code == .limitExceeded)
        #expect(try await world.bo.all(ListSuggestions(for: visit.whistle.id)).map(\.title) == ["Wrong", "First"])
    }
}
