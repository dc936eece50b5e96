import TestSupport
import Testing

@testable import WhistleKit

extension World {
    func changePolicy(_ adjust: (inout ChangeSitePolicy) -> Void) async throws {
        var changes = ChangeSitePolicy()
        adjust(&changes)
        try await library.perform(changes)
    }
}

/// What a site for members does with no settings, and what makes a whistle a question.
@Suite(Contract(), .bounded)
struct GroupTests {
    var everything: Follow {
        var follow = Follow()
        follow.everything = true
        return follow
    }

    var onlyToHear: WhistleChanges {
        var changes = WhistleChanges(title: "My waltz")
        changes.question = false
        return changes
    }

    @Test func membersFindEachOtherUnlessTheyHaveChosenNotTo() async throws {
        let world = try await World()
        try await world.cy.perform(SetFindable(false))
        #expect(try await world.cy.all(FindPeople()).map(\.name) == ["ada"])
        try await world.changePolicy { $0.access = .members }
        #expect(try await world.cy.all(FindPeople()).map(\.name) == ["ada", "bo"])
        #expect(
            try await (world.bo.perform(WhoAmI()).isFindable, world.cy.perform(WhoAmI()).isFindable) == (true, false))
        try await world.cy.perform(
            Batch([CreateChannel("tenors", isPrivate: true), InviteToChannel("bo", to: "tenors")]))
        let memo = try await world.post(.init(visibility: .private), by: world.bo)
        // Whoever opens the folder can reach anyone.
        let refusal = await problem { try await world.bo.perform(Share(memo.id, with: "cy")) }
        #expect(refusal?.code == (Contract.isRemote ? .notFound : nil))
        try await world.changePolicy { $0.access = .everyone }
        #expect(try await world.cy.all(FindPeople()).map(\.name) == ["ada"])
    }

    @Test func membersAreToldOfEachQuestionUnlessTheyHaveChosenNotTo() async throws {
        let world = try await World()
        try await world.cy.perform(Unfollow(everything))
        try await world.post(.init(title: "Before"))
        try await world.changePolicy { $0.access = .members }
        try await world.post(.init(title: "Lift"))
        for details in [WhistleChanges(visibility: .private), .init(visibility: .unlisted), onlyToHear] {
            try await world.post(details)
        }
        #expect(try await world.bo.messages() == ["ada posted a new whistle “Lift”"])
        #expect(try await world.cy.messages() + world.ada.messages() == [])
        #expect(try await world.bo.perform(WhoAmI()).followsEverything == true)
    }

    @Test func anyoneOnAnOpenSiteCanFollowEverything() async throws {
        let world = try await World()
        #expect(try await world.bo.perform(everything).everything == true)
        try await world.bo.perform(Follow(user: "ada"))
        try await world.post(.init(title: "One"))
        try await world.post(.init(title: "Two"), by: world.cy)
        #expect(try await world.bo.messages().count == 2)
        #expect(try await world.bo.all(ListFollows()).map(\.user) == ["ada"])
    }

    @Test func onlyAQuestionIsOpenCountedOrAnnounced() async throws {
        let world = try await World()
        try await world.bo.perform(everything)
        let question = try await world.post()
        let waltz = try await world.post(onlyToHear)
        func open() async throws -> [Whistle.ID] { try await world.bo.all(ListWhistles(status: .open)).map(\.id) }
        #expect(try await (open(), world.bo.ids()) == ([question.id], [waltz.id, question.id]))
        #expect(try await (world.ada.perform(GetStatistics()).asked, world.bo.messages().count) == (1, 1))

        var asking = WhistleChanges()
        asking.question = true
        #expect(try await world.ada.perform(EditWhistle(waltz.id, changes: asking)).question == true)
        #expect(try await (open().count, world.bo.messages().count) == (2, 2))
        try await world.ada.perform(UndoEdit(world.ada.all(ListEdits())[0].id))
        #expect(try await open() == [question.id])
    }

    @Test func anExportRemembersWhatIsNoQuestion() async throws {
        let world = try await World()
        try await world.post(onlyToHear)
        let record = try await world.ada.all(ListOwnRecords())[0]
        #expect(try record.submission(from: "elsewhere").details.question == false)
    }

    @Test func anInvitationsLinkIsShownAgainButLeadsNobodyIntoAnothersChannel() async throws {
        let world = try await World()
        try await world.ada.perform(Batch([SetRole(of: "bo", to: .admin), CreateChannel("altos", isPrivate: true)]))
        var toChannel = Invite()
        toChannel.channel = "altos"
        let paths = try await [world.ada.perform(Invite()).path, world.ada.perform(toChannel).path]
        #expect(try await world.ada.all(ListInvitations()).map(\.path) == paths.reversed())
        guard Contract.isRemote else { return }
        #expect(try await world.bo.all(ListInvitations()).map(\.path) == [nil, paths[0]])
    }
}
