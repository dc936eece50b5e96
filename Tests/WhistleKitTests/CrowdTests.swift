import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct CrowdTests {
    @Test func fillingAPrivateChannelWritesAFewChangesForEachMember() async throws {
        let world = try await World()
        try await world.channel()
        for name in (0..<40).map({ "singer\($0)" }) {
            try await world.library.perform(AddUser(name))
            try await world.library.perform(InviteToChannel(name, to: "choir"))
            try await world.library.acting(as: name).perform(JoinChannel("choir"))
        }
        #expect(try world.count("change") < 6 * 40)
        let whistle = try await world.post(.init(channel: "choir"))
        let rows = try world.count("change")
        let token = try await world.bo.perform(ListChanges(after: ListChanges.now)).next
        try await world.ada.edit(whistle, .init(title: "Alto"))
        #expect(try world.count("change") - rows < 5)
        #expect(try await world.bo.perform(ListChanges(after: token)).items.map(\.id).contains(whistle.id.rawValue))
        #expect(try await world.cy.perform(ListChanges(after: token)).items == [])
    }

    @Test func aPageEndsAtItsSizeInBytesAndTheNextGoesOn() async throws {
        let world = try await World()
        let whistle = try await world.post()
        let texts = (0..<130).map { "\($0) " + String(repeating: "a", count: 9900) }
        try await world.library.perform(Batch(texts.map { AddComment(on: whistle.id, text: $0) }))
        let request = ListComments(on: whistle.id, limit: 500)
        #expect(try await world.bo.perform(request).items.count < 110)
        #expect(try await world.bo.all(request).map(\.text) == texts)
    }

    @Test func wordsOfAWhistleAndOfItsGuessesAreFoundTogether() async throws {
        let world = try await World()
        let (whistle, _) = (try await world.post(.init(title: "Radio")), try await world.post(.init(title: "Radio")))
        let guess = try await world.bo.suggest("Moon", on: whistle)
        try await world.cy.suggest("River", on: whistle)
        let search = ListWhistles(search: "radio moon river")
        #expect(try await world.cy.ids(search) == [whistle.id])
        try await world.bo.perform(Withdraw(from: guess.id))
        #expect(try await world.cy.ids(search) == [])
    }

    @Test func aJobIsKeptOnceHoweverOftenItIsAskedFor() async throws {
        let world = try await World()
        let count = try world.library.database.write { transaction in
            for _ in 0..<3 { try JobTable(transaction: transaction).schedule(.spreadAnswer, "0") }
            return try transaction.count("SELECT count(*) FROM job")
        }
        #expect(count == 1)
    }
}
