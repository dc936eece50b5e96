import FoundationEssentials
import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct ListTests {
    @Test func searchNeedsEveryWordAsAPrefix() async throws {
        let world = try await World()
        let whistle = try await world.post(
            .init(title: "Søren's Straße 🎺", comment: "我在听茉莉花, l'amour", fields: ["mood": "Calm"]))
        try await world.post(.init(title: "Another", comment: "花莉"))
        try await world.bo.suggest("Für Elise", on: whistle, artist: "Beethoven")
        let found = [
            "SOREN strasse", "sor", "sorens", "茉莉", "莉花", "茉莉花", "听", "amour", "l’amour", "calm", "fur beeth", "🎺",
            "\"soren\"*",
        ]
        for text in found { #expect(try await world.cy.ids(ListWhistles(search: text)) == [whistle.id], "\(text)") }
        for text in ["oren", "soren another", "茉花", "soren OR another", "???"] {
            #expect(try await world.cy.ids(ListWhistles(search: text)).isEmpty, "\(text)")
        }
    }

    @Test func searchFollowsEditsAndWithdrawals() async throws {
        let world = try await World()
        let whistle = try await world.post(.init(title: "Before"))
        try await world.bo.perform(Withdraw(from: world.bo.suggest("Mistake", on: whistle).id))
        try await world.ada.edit(whistle, .init(title: "After"))
        for (text, count) in [("before", 0), ("mistake", 0), ("after", 1)] {
            #expect(try await world.ada.ids(ListWhistles(search: text)).count == count)
        }
    }

    @Test func eachOrderHoldsAcrossPages() async throws {
        let world = try await World()
        var posted: [Whistle] = []
        for (title, seconds, year) in [
            ("take 10", 1.0, "2001"), ("Éa", 0.6, "2003"), ("Take 2", 2.0, "2002"), ("zed", 1.0, "1999"),
        ] {
            posted.append(
                try await world.post(
                    .init(title: title, recordedAt: Date(yearFirst: year)), file: world.clip(seconds: seconds)))
        }
        for (title, index) in [("a", 1), ("b", 1), ("c", 0)] { try await world.bo.suggest(title, on: posted[index]) }
        let expected: [WhistleOrder: [Int]] = [
            .newest: [3, 2, 1, 0], .date: [1, 2, 0, 3], .length: [2, 3, 0, 1], .title: [1, 2, 0, 3],
            .suggestions: [1, 0, 3, 2],
        ]
        for order in WhistleOrder.all {
            var request = ListWhistles(sort: order, limit: 1)
            let ids = try #require(expected[order]).map { posted[$0].id }
            #expect(try await world.bo.ids(request) == ids, "\(order)")
            request.reversed = true
            #expect(try await world.bo.ids(request) == ids.reversed(), "\(order)")
        }
    }

    @Test func aCursorSurvivesOtherPeoplesWrites() async throws {
        let world = try await World()
        for _ in 0..<4 { try await world.post() }
        let before = try await world.ada.ids()
        var request = ListWhistles(limit: 2)
        request.after = try await world.ada.perform(request).next
        try await world.post()
        try await world.ada.perform(DeleteWhistles(Array(before.prefix(2))))
        #expect(try await world.ada.ids(request) == before.suffix(2))
    }

    @Test func badPagesAreRefused() async throws {
        let world = try await World()
        for cursor in ["", "x", "newest-down.1", "newest-down.1.xzz", "title-up.1.x61"] {
            var request = ListWhistles()
            request.after = cursor
            #expect(await problem { try await world.ada.perform(request) }?.code == .invalidInput)
        }
        #expect(
            await problem { try await world.ada.perform(ListWhistles(limit: 501)) }?.hint.includes("limits.page")
                == true)
        #expect(await problem { try await world.ada.perform(ListWhistles(limit: 0)) }?.code == .invalidInput)
    }

    @Test func filtersCombine() async throws {
        let world = try await World()
        let jazz = try await world.post(.init(genre: "jazz"))
        let solved = try await world.post(.init(genre: "jazz"))
        let bos = try await world.post(by: world.bo)
        try await world.ada.perform(AcceptSuggestion(world.bo.suggest("x", on: solved).id))
        #expect(try await world.cy.ids(ListWhistles(genre: "JAZZ", status: .open)) == [jazz.id])
        #expect(try await world.cy.ids(ListWhistles(status: .solved)) == [solved.id])
        #expect(try await world.cy.ids(ListWhistles(user: "Bo")) == [bos.id])
        #expect(try await world.cy.ids(ListWhistles(user: "nobody")).isEmpty)
        var unanswered = ListWhistles()
        unanswered.unanswered = true
        #expect(try await world.bo.ids(unanswered) == [jazz.id])
    }
}
