import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct SuggestionTests {
    let world: World
    let whistle: Whistle

    init() async throws {
        world = try await World()
        whistle = try await world.post()
    }

    func states() async throws -> [Suggestion.State] {
        try await world.ada.all(ListSuggestions(for: whistle.id)).map(\.state)
    }

    @Test(
        arguments: [
            ("Für Elise", nil, " fur elise!", nil, true), ("Don't Stop", "Queen", "dont stop", nil, true),
            ("Hello", nil, "Hello", "Adele", true), ("Hello", "ADELE", "Hello", "Adèle", true),
            ("Hello", "Adele", "Hello", "Lionel Richie", false),
            ("Prelude in C# minor", nil, "Prelude in C minor", nil, false),
            ("Prelude in C♯", nil, "Prelude in C sharp", nil, true), ("?", nil, "!", nil, false),
            ("茉莉花", nil, "茉莉花。", nil, true), ("Salt & Smoke (Live)", nil, "salt and smoke", nil, true),
            ("Ada - Hello", nil, "Ada", nil, false), ("Hello - The Larks", nil, "Hello", nil, true),
            ("Ada - Greensleeves", nil, "Greensleeves", nil, true),
        ] as [(String, String?, String, String?, Bool)])
    func theSameSongBecomesAVote(title: String, artist: String?, again: String, byArtist: String?, isSame: Bool)
        async throws
    {
        let first = try await world.bo.suggest(title, on: whistle, artist: artist)
        let second = try await world.cy.suggest(again, on: whistle, artist: byArtist)
        #expect((first.id == second.id) == isSame)
        #expect(second.votes == (isSame ? 2 : 1))
    }

    @Test func aRepeatKeepsItsNoteAndLinkAndCountsOnce() async throws {
        try await world.bo.suggest("Song", on: whistle, note: "Bo's")
        try await world.cy.perform(
            AddSuggestion(to: whistle.id, title: "song", artist: "Band", link: "https://example.org/a", note: "Cy's"))
        let result = try await world.cy.suggest("SONG", on: whistle)
        #expect(
            result.author == "bo" && result.note == "Bo's" && result.artist == "Band" && result.votes == 2
                && !result.yours)
        #expect(
            result.backers == [
                Suggestion.Backer(name: "cy", note: "Cy's", link: "https://example.org/a", withheld: false)
            ])
    }

    @Test func aSuggestionOutlivesItsAuthorIfOthersBackIt() async throws {
        let guess = try await world.bo.suggest("Song", on: whistle, note: "Bo's")
        try await world.cy.perform(Vote(for: guess.id, note: "Cy's"))
        #expect(await problem { try await world.ada.perform(Withdraw(from: guess.id)) }?.code == .forbidden)
        let left = try #require(try await world.bo.perform(Withdraw(from: guess.id)).remaining)
        #expect(left.author == "cy" && left.note == "Cy's" && left.votes == 1)
        #expect(try await world.cy.perform(Withdraw(from: guess.id)).remaining == nil)
        #expect(try await world.ada.perform(GetWhistle(whistle.id)).suggestionCount == 0)
    }

    @Test func anArtistThatAVoterAddedLeavesWithThem() async throws {
        let guess = try await world.bo.suggest("Song", on: whistle)
        try await world.cy.suggest("Song", on: whistle, artist: "Wrong")
        #expect(try await world.cy.perform(Withdraw(from: guess.id)).remaining?.artist == .some(nil))
    }

    @Test func withdrawingCannotUnsolveAWhistle() async throws {
        let guess = try await world.bo.suggest("Song", on: whistle)
        try await world.ada.perform(AcceptSuggestion(guess.id))
        #expect(try await world.bo.perform(Withdraw(from: guess.id)).remaining?.author == nil)
        #expect(try await world.ada.perform(GetWhistle(whistle.id)).answer?.title == "Song")
    }

    @Test func repeatingARejectedGuessSaysSo() async throws {
        let guess = try await world.bo.suggest("Song", on: whistle)
        try await world.ada.perform(RejectSuggestion(guess.id))
        #expect(await problem { try await world.cy.suggest("song!", on: whistle) }?.code == .alreadyRejected)
        #expect(await problem { try await world.cy.perform(Vote(for: guess.id)) }?.code == .alreadyRejected)
    }

    @Test func thereIsNeverMoreThanOneAnswer() async throws {
        let one = try await world.bo.suggest("One", on: whistle)
        let two = try await world.bo.suggest("Two", on: whistle)
        let steps: [(any Request, [Suggestion.State], Whistle.Status)] = [
            (AcceptSuggestion(one.id), [.accepted, .proposed], .solved),
            (AcceptSuggestion(two.id), [.proposed, .accepted], .solved),
            (RejectSuggestion(two.id), [.proposed, .rejected], .open),
            (AcceptSuggestion(two.id), [.proposed, .accepted], .solved),
            (ReopenWhistle(whistle.id), [.proposed, .proposed], .open),
        ]
        for (request, expected, status) in steps {
            try await world.ada.perform(Batch([request]))
            #expect(try await states() == expected)
            #expect(try await world.ada.perform(GetWhistle(whistle.id)).status == status)
        }
    }

    @Test func theyListOldestFirstOrByVotes() async throws {
        for title in ["A", "B", "C"] { try await world.bo.suggest(title, on: whistle) }
        try await world.cy.suggest("C", on: whistle)
        #expect(try await world.cy.all(ListSuggestions(for: whistle.id, limit: 1)).map(\.title) == ["A", "B", "C"])
        #expect(
            try await world.cy.all(ListSuggestions(for: whistle.id, sort: .votes, limit: 1)).map(\.title) == [
                "C", "A", "B",
            ])
    }

    @Test(arguments: [
        "javascript:alert(1)", "example", "example.org@evil", "https://", "https://a b", "https://a\u{1B}[2J",
    ])
    func aLinkMustBeAWebAddress(link: String) async throws {
        #expect(
            await problem { try await world.bo.perform(AddSuggestion(to: whistle.id, title: "x", link: link)) }?.code
                == .invalidInput)
        #expect(try await states().isEmpty)
    }
}
