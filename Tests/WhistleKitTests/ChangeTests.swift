import TestSupport
import Testing

@testable import WhistleKit

@Suite(Contract(), .bounded)
struct ChangeTests {
    let world: World

    init() async throws { world = try await World() }

    func story(_ person: any WhistleService, _ request: ListChanges = ListChanges()) async throws -> [String] {
        try await person.perform(request).items.filter { $0.kind != .notice }.map { "\($0.action) \($0.kind)" }
    }

    @Test func losingSightIsADeleteAndGainingItACreate() async throws {
        let whistle = try await world.post(.init(visibility: .private))
        try await world.ada.suggest("Song", on: whistle)
        #expect(try await story(world.bo).isEmpty)
        try await world.ada.edit(whistle, .init(visibility: .public))
        let unlisted = try await world.ada.edit(whistle, .init(visibility: .unlisted))
        #expect(
            try await story(world.bo) == [
                "created whistle", "created suggestion", "deleted suggestion", "deleted whistle",
            ])
        #expect(
            try await world.bo.perform(ListChanges()).items.allSatisfy { $0.whistle == nil && $0.suggestion == nil })

        let token = try await world.bo.perform(ListChanges(after: ListChanges.now)).next
        try await world.ada.perform(DeleteWhistle(whistle.id))
        #expect(try await story(world.bo, ListChanges(after: token)).isEmpty)
        #expect(
            try await story(world.bo, ListChanges(after: token, whistle: unlisted.id)) == [
                "deleted suggestion", "deleted whistle",
            ])
    }

    /// Whatever happens, someone who applies the feed ends with exactly what they could list.
    @Test(arguments: [1, 2])
    func aMirrorOfTheFeedEqualsTheLibrary(seed: Int) async throws {
        var chance = Seeded(seed)
        var token = "0"
        var whistles = [String: Whistle]()
        var suggestions = [String: Suggestion]()
        for step in 0..<70 {
            let person = try #require([world.ada, world.bo, world.cy].randomElement(using: &chance))
            let visibility = Visibility.all.randomElement(using: &chance)
            if step % 12 < 2 { try await world.post(.init(visibility: visibility), by: person) }
            guard let whistle = try await person.ids().randomElement(using: &chance) else { continue }
            let guesses = try await person.all(ListSuggestions(for: whistle)).map(\.id)
            let choices: [any Request] =
                [
                    EditWhistle(whistle, changes: .init(title: "\(step)", visibility: visibility)),
                    ReopenWhistle(whistle),
                    AddSuggestion(to: whistle, title: "Song \(step % 3)", artist: step % 2 == 0 ? "Band" : nil),
                    step % 5 == 0 ? DeleteWhistle(whistle) : AddSuggestion(to: whistle, title: "\(step)"),
                    step % 7 == 0 ? Rename(to: "name \(step)") : GetWhistle(whistle),
                ]
                + guesses.prefix(2).flatMap {
                    [Vote(for: $0), Withdraw(from: $0), AcceptSuggestion($0), RejectSuggestion($0)] as [any Request]
                }
            let request = try #require(choices.randomElement(using: &chance))
            func ask(_ request: some Request) async throws { try await person.perform(request) }
            let refusal = await problem { try await ask(request) }
            #expect([nil, .forbidden, .alreadyRejected].contains(refusal?.code))

            var page: ListChanges.Response
            repeat {
                page = try await world.bo.perform(ListChanges(after: token, limit: 3))
                for change in page.items {
                    whistles[change.id] = change.whistle
                    suggestions[change.id] = change.suggestion
                }
                token = page.next
            } while page.more
            let listed = try await world.bo.all(ListWhistles())
            var guessed: [Suggestion] = []
            for whistle in listed { guessed += try await world.bo.all(ListSuggestions(for: whistle.id)) }
            try #require(Set(whistles.values) == Set(listed) && Set(suggestions.values) == Set(guessed), "\(request)")
        }
    }

    @Test func aWatcherGetsThePastAndThenWhatAnotherProcessDoes() async throws {
        let first = try await world.post()
        let seen = Locked([String]())
        let watcher = Task { [world] in
            try await world.bo.watch(ListChanges()) { change in seen.withLock { $0.append(change.id) } }
        }
        defer { watcher.cancel() }
        #expect(try await eventually { seen.withLock { $0.count == 1 } })
        let elsewhere = try await Library.open(world.library.folder, as: "ada", options: world.library.options)
        try await world.post(.init(visibility: .private), by: elsewhere)
        let second = try await world.post(by: elsewhere)
        #expect(try await eventually { seen.withLock { $0 == [first.id.rawValue, second.id.rawValue] } })
    }

    @Test(arguments: ["-1", "99", "x", ""])
    func aTokenFromNowhereIsRefused(token: String) async {
        #expect(await problem { try await world.bo.perform(ListChanges(after: token)) }?.code == .invalidInput)
    }
}
