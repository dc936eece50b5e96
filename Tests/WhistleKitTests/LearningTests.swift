import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct LearningTests {
    let world: World

    init() async throws { world = try await World() }

    /// Ada's take of song 1, solved.
    @discardableResult
    func solve(_ visibility: Visibility = .public, take: Int = 0) async throws -> Whistle {
        let whistle = try await world.postQuietly(world.take(of: 1, take), visibility)
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Pop Song", on: whistle, artist: "Band").id))
        return whistle
    }

    func suggested(on whistle: Whistle) async throws -> [Suggestion] {
        try await world.library.acting(as: whistle.owner).all(ListSuggestions(for: whistle.id))
    }

    @Test func solvingOneTellsThoseWaitingAndThoseWhoComeLater() async throws {
        let waiting = try await world.postQuietly(world.take(of: 1, 1), .private, by: world.bo)
        let unrelated = try await world.postQuietly(world.take(of: 2), by: world.bo)
        try await solve()
        let later = try await world.post(by: world.cy, file: world.take(of: 1, 2))
        for whistle in [waiting, later] {
            #expect(try await suggested(on: whistle).map { [$0.title, $0.artist] } == [["Pop Song", "Band"]])
        }
        #expect(try await suggested(on: unrelated).isEmpty)
    }

    @Test(arguments: [Visibility.unlisted, .private], [true, false])
    func aHiddenAnswerReachesOnlyItsOwnersPrivateWhistles(visibility: Visibility, isSolvedFirst: Bool) async throws {
        if isSolvedFirst { try await solve(visibility) }
        var whistles: [Whistle] = []
        for (person, audience) in [(world.ada, Visibility.private), (world.ada, .unlisted), (world.bo, .private)] {
            let file = try world.take(of: 1, 1)
            whistles.append(
                try await isSolvedFirst
                    ? world.post(.init(visibility: audience), by: person, file: file)
                    : world.postQuietly(file, audience, by: person))
        }
        if !isSolvedFirst { try await solve(visibility) }
        for (whistle, count) in zip(whistles, [1, 0, 0]) { #expect(try await suggested(on: whistle).count == count) }

        try await world.ada.edit(whistles[0], .init(visibility: .public))
        #expect(try await suggested(on: whistles[0]).isEmpty)
    }

    enum Change: CaseIterable { case reopen, reject, hide, delete }

    @Test(arguments: Change.allCases)
    func losingTheReferenceWithdrawsWhatNobodyBacked(change: Change) async throws {
        let file = try world.take(of: 1, 1)
        let unbacked = try await world.postQuietly(file, by: world.bo)
        let backed = try await world.postQuietly(file, by: world.bo)
        let source = try await solve()
        let kept = try await world.cy.suggest("pop song", on: backed)
        #expect(kept.automatic)
        #expect(try await suggested(on: unbacked).count == 1)

        let answer = try await suggested(on: source)[0].id
        let request: any Request =
            switch change {
            case .reopen: ReopenWhistle(source.id)
            case .reject: RejectSuggestion(answer)
            case .hide: EditWhistles([source.id], changes: .init(visibility: .unlisted))
            case .delete: DeleteWhistles([source.id])
            }
        try await world.ada.perform(Batch([request]))
        #expect(try await suggested(on: unbacked).isEmpty)
        #expect(try await world.cy.ids(ListWhistles(user: "bo", search: "pop song")) == [backed.id])
        #expect(try await world.cy.perform(Withdraw(from: kept.id)).remaining == nil)
    }

    @Test func aNewAnswerReplacesTheOldAndASecondReferenceTakesOver() async throws {
        let open = try await world.postQuietly(world.take(of: 1, 1), by: world.bo)
        let first = try await solve()
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Corrected", on: first).id))
        #expect(try await suggested(on: open).map(\.title) == ["Corrected"])
        try await solve(take: 2)
        try await world.ada.perform(DeleteWhistles([first.id]))
        #expect(try await suggested(on: open).map(\.title) == ["Pop Song"])
    }

    @Test func aRejectedSuggestionIsNotMadeAgain() async throws {
        let open = try await world.postQuietly(world.take(of: 1, 1), by: world.bo)
        try await solve()
        try await world.bo.perform(RejectSuggestion(suggested(on: open)[0].id))
        let second = try await solve(take: 2)
        #expect(try await suggested(on: open).map(\.state) == [.rejected])
        try await world.ada.perform(DeleteWhistles(world.ada.ids(ListWhistles(user: "ada")).filter { $0 != second.id }))
        #expect(try await suggested(on: open).isEmpty)
    }

    @Test func aPopularSongReachesEveryoneWaiting() async throws {
        var waiting: [Whistle] = []
        for number in 1...12 { waiting.append(try await world.postQuietly(world.take(of: 1, number), by: world.bo)) }
        try await solve()
        for whistle in waiting { #expect(try await suggested(on: whistle).count == 1) }
    }

    @Test func anAcceptedSuggestionOutlivesItsReferenceOnlyWhileItIsTheAnswer() async throws {
        let source = try await solve(.private)
        let mine = try await world.post(.init(visibility: .private), file: world.take(of: 1, 1))
        try await world.ada.perform(AcceptSuggestion(suggested(on: mine)[0].id))
        try await world.ada.perform(ReopenWhistle(source.id))
        #expect(try await suggested(on: mine).map(\.state) == [.accepted])
        try await world.ada.perform(ReopenWhistle(mine.id))
        #expect(try await suggested(on: mine).isEmpty)
    }

    @Test(arguments: [true, false])
    func aPrivateChannelsAnswerReachesNoBannedMember(isBanned: Bool) async throws {
        try await world.ada.perform(CreateChannel("family", isPrivate: true))
        try await world.ada.perform(InviteToChannel("cy", to: "family"))
        try await world.cy.perform(JoinChannel("family"))
        let waiting = try await world.postQuietly(world.take(of: 1, 1), .private, by: world.cy)
        if isBanned { try await world.ada.perform(Ban("cy")) }
        let asked = try await world.post(.init(channel: "family"), file: world.take(of: 1))
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Secret", on: asked).id))
        #expect(try await world.cy.all(ListSuggestions(for: waiting.id)).count == (isBanned ? 0 : 1))
    }

    @Test func aWrongAnswerElsewhereDoesNotHideTheTune() async throws {
        let sample = projectRoot / "Media/Samples/ode-to-joy.wav"
        try await world.ada.perform(AcceptSuggestion(world.ada.suggest("Wrong", on: world.postQuietly(sample)).id))
        #expect(try await world.bo.upload(Upload(sample)).suggestions.map(\.title) == ["Wrong", "Ode to Joy"])
    }
}
