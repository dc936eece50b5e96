import TestSupport
import Testing

@testable import WhistleKit

/// A joining or a leaving is one row, which a reader gets as a change to each record.
@Suite(Contract(), .bounded)
struct ChannelFeedTests {
    @Test func joiningAndLeavingCostTheSameAtAnySizeAndArePagedLikeAnyChanges() async throws {
        let world = try await World()
        try await world.bo.perform(SetFindable(true))
        try await world.ada.perform(CreateChannel("choir", isPrivate: true))
        func rowsForAVisit() async throws -> Int {
            let before = try world.count("change")
            try await world.ada.perform(InviteToChannel("bo", to: "choir"))
            try await world.bo.perform(JoinChannel("choir"))
            try await world.bo.perform(LeaveChannel("choir"))
            return try world.count("change") - before
        }
        let whenEmpty = try await rowsForAVisit()
        let whistle = try await world.post(.init(channel: "choir"))
        try await world.ada.suggest("Air", on: whistle)
        try await world.ada.perform(Batch(Array(repeating: Say("Hi", in: "choir"), count: 20)))
        try await world.ada.perform(DeleteMessage(world.ada.perform(Say("Oops", in: "choir")).id))
        let start = try await world.bo.perform(ListChanges(after: ListChanges.now)).next
        #expect(try await rowsForAVisit() == whenEmpty)

        let whole = try await world.bo.perform(ListChanges(after: start)).items.filter {
            ![.channel, .notice].contains($0.kind)
        }
        let created = whole.filter { $0.action == .created }
        #expect(created.count == 23 && created.first?.kind == .whistle)
        #expect(whole.filter { $0.action == .deleted }.map(\.id) == created.map(\.id).reversed())
        var paged: [Change] = []
        var request = ListChanges(after: start, limit: 4)
        while case let page = try await world.bo.perform(request), page.more || !page.items.isEmpty {
            paged += page.items.filter { ![.channel, .notice].contains($0.kind) }
            request.after = page.next
        }
        #expect(paged == whole)
        #expect(try await world.bo.perform(ListChanges(after: start, kind: .suggestion)).items.count == 2)
        #expect(try await world.cy.perform(ListChanges()).items == [])
    }
}
