import FoundationEssentials
import TestSupport
import Testing

@testable import WhistleKit

/// From many people's guesses to one answer, and the credit for it.
@Suite(Contract(), .bounded)
struct AnswerTests {
    let world: World

    init() async throws { world = try await World() }

    @Test func aMergeKeepsAnAnswerInItsMonth() async throws {
        let whistle = try await world.post()
        let old = try await world.bo.suggest("Yesturday", on: whistle)
        try await world.ada.perform(AcceptSuggestion(old.id))
        try world.library.database.write { _ = try $0.execute("UPDATE suggestion SET accepted_at = 1000") }
        try await world.ada.perform(MergeSuggestions(old.id, into: world.ada.suggest("Yesterday", on: whistle).id))
        #expect(try world.count("suggestion WHERE state = 'accepted' AND accepted_at = 1000") == 1)
    }

    @Test func aCorrectedAnswerIsNotRuledOutByAnEarlierVerdict() async throws {
        let whistle = try await world.post()
        try await world.ada.perform(RejectSuggestion(world.bo.suggest("Help", on: whistle).id))
        try await world.ada.perform(AcceptSuggestion(world.bo.suggest("Halp", on: whistle).id))
        try await world.ada.perform(CorrectAnswer(of: whistle.id, title: "Help"))
        #expect(try await world.cy.suggest("Help", on: whistle).state == .accepted)
    }

    func guesses(on whistle: Whistle) async throws -> [Suggestion] {
        try await world.library.acting(as: whistle.owner).all(ListSuggestions(for: whistle.id))
    }

    @discardableResult
    func solve(_ whistle: Whistle, as title: String, by guesser: any WhistleService) async throws -> Suggestion {
        let guess = try await guesser.suggest(title, on: whistle)
        try await world.library.acting(as: whistle.owner).perform(AcceptSuggestion(guess.id))
        return guess
    }

    @Test func oneSongHoweverSpeltIsOneGuessCreditedToTheFirst() async throws {
        let spellings: [(title: String, artist: String?)] = [
            ("Let It Be - The Beatles", nil), ("Let it be by the beatles", nil), ("let it be", "Beatles"),
            ("The Beatles – Let It Be", nil), ("LET IT BE!", nil),
        ]
        for first in spellings {
            let whistle = try await world.post()
            try await world.bo.suggest(first.title, on: whistle, artist: first.artist)
            for later in spellings { try await world.cy.suggest(later.title, on: whistle, artist: later.artist) }
            let found = try await guesses(on: whistle)
            #expect(found.map { [$0.title, $0.author, "\($0.votes)"] } == [[first.title, "bo", "2"]])
        }
    }

    @Test func differentSongsStayApart() async throws {
        let pairs = [
            ("Stand by Me", "Stand"), ("Stand", "Stand by Me"), ("Hello - Adele", "Hello - Lionel Richie"),
            ("Day by Day", "Day"), ("Help - Beatles", "Yesterday - Beatles"), ("???", "!!!"),
        ]
        for (first, second) in pairs {
            let whistle = try await world.post()
            for title in [first, second, first] { try await world.bo.suggest(title, on: whistle) }
            #expect(try await guesses(on: whistle).map(\.title) == [first, second])
        }
    }

    @Test func aVersionIsNoArtistAndAVerdictCoversOnlyItsOwnTitle() async throws {
        let whistle = try await world.post()
        try await world.ada.perform(RejectSuggestion(world.bo.suggest("Star Wars", on: whistle).id))
        for title in ["Star Wars - Imperial March", "Help", "Help - Live", "Help by the Beatles"] {
            try await world.cy.suggest(title, on: whistle)
        }
        #expect(
            try await guesses(on: whistle).map { [$0.title, $0.artist] } == [
                ["Star Wars", nil], ["Star Wars - Imperial March", nil], ["Help", "the Beatles"],
            ])
    }

    @Test func aPersonKeepsTheCreditThroughTheMatchersWordingAndAnExport() async throws {
        let whistle = try await world.postQuietly(projectRoot / "Media/Samples/ode-to-joy.wav")
        let guess = try await world.bo.suggest("Owed two joy", on: whistle)
        try await world.ada.perform(SuggestSong(for: whistle.id))
        let merged = try await world.ada.perform(MergeSuggestions(guess.id, into: guesses(on: whistle)[1].id))
        #expect((merged.author, merged.automatic, merged.corrected) == ("bo", false, true))
        try await world.ada.perform(AcceptSuggestion(merged.id))
        try await world.cy.suggest("Joyful", on: whistle)
        let corrected = try await world.ada.perform(CorrectAnswer(of: whistle.id, title: "Joyful"))
        #expect(corrected.votes == 2 && corrected.source == nil)

        try await world.ada.export(Export(to: world.scratch["out"]))
        try await world.ada.perform(DeleteWhistle(whistle.id))
        try await world.library.importFiles(Import([world.scratch["out"]]))
        #expect(try await guesses(on: whistle).map(\.corrected) == [true])
    }

    @Test func aBannedPersonsAnswerStopsSpreadingAndTheirTitlesCanBeGuessedAgain() async throws {
        let open = try await world.post()
        try await world.cy.suggest("Yellow Submarine", on: open)
        try await solve(world.postQuietly(world.take(of: 1)), as: "Buynow", by: world.cy)
        try await world.ada.perform(Ban("cy", hideAll: true))
        #expect(try await guesses(on: world.post(by: world.bo, file: world.take(of: 1, 1))) == [])
        #expect(try await world.bo.perform(CompleteTitle("buy", for: open.id)) == [])
        #expect(try await world.bo.suggest("Yellow Submarine", on: open).author == "bo")
    }

    @Test func aRejectedAnswerThatIsDeletedCannotBeRead() async throws {
        let source = try await world.postQuietly(world.take(of: 1))
        try await solve(source, as: "Zqsong", by: world.ada)
        let other = try await world.post(by: world.bo, file: world.take(of: 1, 1))
        try await world.bo.perform(RejectSuggestion(guesses(on: other)[0].id))
        try await world.ada.perform(DeleteWhistle(source.id))
        #expect(
            try (world.count("rejected_song"), world.count("rejected_song WHERE title_key LIKE '%zqsong%'")) == (1, 0))
    }

    @Test func onlyTheAskerIsToldOfEveryGuessInACrowd() async throws {
        let whistle = try await world.post()
        try await world.cy.perform(Follow(whistle: whistle.id))
        for number in 1...52 { try await world.bo.suggest("Song \(number)", on: whistle) }
        #expect(try await (world.ada.messages().count, world.cy.messages().count) == (52, 50))
    }

    @Test func aLinkNeedsNoScheme() async throws {
        let guess = try await world.bo.perform(
            AddSuggestion(to: world.post().id, title: "Song", link: "youtu.be/a?t=1"))
        #expect(guess.link == "https://youtu.be/a?t=1")
    }

    @Test(arguments: [true, false])
    func mergingKeepsEveryVoteOnceAndCreditsTheEarlier(isAnswer: Bool) async throws {
        let whistle = try await world.post()
        let early = try await world.bo.suggest("Leddit Bee", on: whistle, note: "I think")
        let late = try await world.cy.suggest("Let It Be", on: whistle)
        try await world.bo.perform(Vote(for: late.id))
        if isAnswer { try await world.ada.perform(AcceptSuggestion(early.id)) }
        let other = try await world.bo.suggest("Elsewhere", on: world.post())
        #expect(
            await problem { try await world.ada.perform(MergeSuggestions(other.id, into: late.id)) }?.code
                == .invalidInput)

        let merged = try await world.ada.perform(MergeSuggestions(early.id, into: late.id))
        #expect((merged.title, merged.author, merged.votes, merged.note) == ("Let It Be", "bo", 2, "I think"))
        let now = try await world.ada.perform(GetWhistle(whistle.id))
        #expect((now.suggestionCount, now.answer?.title) == (1, isAnswer ? "Let It Be" : nil))
        #expect(try await world.cy.messages().contains { $0.hasPrefix("Your answer was accepted") } == isAnswer)
    }

    @Test func theMatcherUsesACorrectedAnswerAndSaysWhereItHeardIt() async throws {
        let solved = try await world.postQuietly(world.take(of: 1))
        let waiting = try await world.postQuietly(world.take(of: 1, 1), by: world.cy)
        #expect(
            await problem { try await world.ada.perform(CorrectAnswer(of: solved.id, title: "x")) }?.code
                == .invalidInput)
        try await solve(solved, as: "leddit bee", by: world.bo)
        let answer = try await world.ada.perform(
            CorrectAnswer(of: solved.id, title: "Let It Be", artist: "The Beatles"))
        #expect((answer.author, answer.votes, answer.corrected) == ("bo", 1, true))

        let later = try await world.post(by: world.cy, file: world.take(of: 1, 2))
        for whistle in [waiting, later] {
            let found = try await guesses(on: whistle)
            #expect(
                found.map { [$0.title, $0.artist, $0.source?.id] } == [
                    ["Let It Be", "The Beatles", solved.id.rawValue]
                ])
        }
        #expect(try await world.ada.ids(ListWhistles(search: "leddit")) == [])
    }

    @Test func titlesAreOfferedOnlyFromWhatEveryListenerCouldSee() async throws {
        try await solve(world.post(), as: "Zebra Crossing", by: world.bo)
        try await solve(world.post(.init(visibility: .private)), as: "Zebra Secret", by: world.ada)
        let open = try await world.post()
        let memo = try await world.post(.init(visibility: .private))
        try await world.bo.suggest("Zebra Guess", on: open)
        func offered(_ search: String, on whistle: Whistle) async throws -> [String] {
            try await world.ada.perform(CompleteTitle(search, for: whistle.id)).map(\.title)
        }
        #expect(try await offered("zeb", on: open) == ["Zebra Crossing"])
        #expect(try await offered("zeb", on: memo) == ["Zebra Secret", "Zebra Crossing"])
        #expect(try await offered("ode to j", on: open).first == "Ode to Joy")
    }

    @Test func titlesFollowTheBookAndThoseThatStartSoComeFirst() async throws {
        let titles = (0..<80).map { "Aardvark \($0) Quagga" } + ["Quagga Reel"]
        let tunes = titles.enumerated().map { "X:\($0)\nT:\($1)\nK:C\nCDEFGABc\n" }
        let book = try world.scratch.write("book.abc", text: tunes.joined(separator: "\n"))
        _ = try await world.ada.scanTunes(TuneScan(book: "reels", adding: [book])) { _ in }
        let open = try await world.post()
        func offered(_ search: String) async throws -> [String] {
            try await world.ada.perform(CompleteTitle(search, for: open.id)).map(\.title)
        }
        #expect(try await offered("quag").first == "Quagga Reel")
        let reel = try #require(try await world.ada.all(ListTunes(search: "ree quag")).first)
        try await world.ada.perform(EditTune(reel.id, title: "Old Okapi", artist: nil))
        #expect(try await [offered("okap"), offered("reel quag")] == [["Old Okapi"], []])
        try await world.ada.perform(RemoveTunebook("reels"))
        #expect(try await [offered("okap"), offered("quag")] == [[], []])
    }

    @Test func aGuesserSeesHowEachGuessStands() async throws {
        let whistles = try await [world.post(), world.post(), world.post(), world.post()]
        try await world.bo.suggest("Waiting", on: whistles[0])
        try await solve(whistles[1], as: "Right", by: world.bo)
        try await world.ada.perform(RejectSuggestion(world.bo.suggest("Wrong", on: whistles[2]).id))
        try await world.bo.suggest("Beaten", on: whistles[3])
        try await solve(whistles[3], as: "Other", by: world.cy)
        try await world.bo.suggest("Own", on: world.post(by: world.bo))
        #expect(
            try await world.bo.all(ListGuesses(limit: 3)).map(\.standing) == [.beaten, .rejected, .accepted, .waiting])
        try await world.ada.edit(whistles[3], .init(visibility: .private))
        #expect(try await world.bo.all(ListGuesses()).map(\.suggestion.title) == ["Wrong", "Right", "Waiting"])

        var unguessed = ListWhistles()
        unguessed.unguessed = true
        let fresh = try await world.post()
        #expect(try await world.cy.ids(unguessed) == [fresh.id])
    }

    @Test func onlySolvingOtherPeoplesPublicWhistlesRaisesTheLeaderboard() async throws {
        let old = try await solve(world.post(), as: "Old", by: world.bo)
        try await solve(world.post(), as: "New", by: world.bo)
        try await solve(world.post(), as: "Another", by: world.cy)
        try await solve(world.post(by: world.cy), as: "Own", by: world.cy)
        try await solve(world.post(.init(visibility: .unlisted)), as: "Unlisted", by: world.cy)
        _ = try world.library.database.write {
            // An hour on, in case the month ends during the test.
            try $0.execute("UPDATE suggestion SET accepted_at = accepted_at + 3600000")
            return try $0.execute("UPDATE suggestion SET accepted_at = \(Date() - 40 * 86400) WHERE id = \(old.id)")
        }
        func places(_ period: GetLeaderboard.Period) async throws -> [String] {
            try await world.ada.perform(GetLeaderboard(period)).map { "\($0.rank) \($0.name) \($0.answers)" }
        }
        #expect(try await places(.ever) == ["1 bo 2", "2 cy 1"])
        #expect(try await places(.month) == ["1 bo 1", "1 cy 1"])
    }

    @Test func anAskerIsRemindedOnceOfGuessesThatHaveWaited() async throws {
        let waiting = try await world.post(.init(title: "The lift one"))
        let judged = try await world.post()
        let own = try await world.post()
        try await world.bo.suggest("One", on: waiting)
        try await world.ada.perform(RejectSuggestion(world.bo.suggest("Two", on: judged).id))
        try await world.ada.suggest("Three", on: own)
        func reminders() async throws -> [String] {
            try world.library.remindAskers()
            return try await world.ada.all(ListNotices()).filter { $0.kind == .reminder }.map(\.message)
        }
        #expect(try await reminders() == [])
        _ = try world.library.database.write {
            try $0.execute("UPDATE suggestion SET created_at = \(Date() - 4 * 86400)")
        }
        for _ in 0..<2 {
            #expect(try await reminders() == ["Guesses on your whistle “The lift one” are waiting for your verdict"])
            try await world.ada.perform(MarkRead())
        }
        try await world.ada.perform(RejectSuggestion(guesses(on: waiting)[0].id))
        #expect(try await reminders() == [])
    }
}
