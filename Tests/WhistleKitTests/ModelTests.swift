import TestSupport
import Testing

@testable import WhistleKit

/// Three people do random things, and after each the library must agree with `Model`.
@Suite(Contract(), .bounded)
struct ModelTests {
    static let isThorough = environmentVariable("WHISTLE_THOROUGH") != nil
    /// With a cluster: both of its stores, and each beside a folder.
    static let unusedStores = TestCluster.isRunning ? ["", "WHISTLE_DATABASE", "WHISTLE_ASSETS"] : [""]

    @Test(arguments: 1...(isThorough ? 8 : 1), unusedStores)
    func randomOperationsAgreeWithTheModel(seed: Int, unusedStore: String) async throws {
        var run = try await Run(world: World(without: unusedStore), chance: Seeded(seed))
        for step in 0..<(Self.isThorough ? 300 : 100) {
            let done = try await run.step()
            try await run.compare("step \(step): \(done)")
        }
        #expect(run.outcomes.isSuperset(of: [nil, .notFound, .forbidden]))
        #expect(try await run.world.library.check().damage.isEmpty)
    }
}

private struct Run {
    let world: World
    var chance: Seeded
    var model = Model()
    var outcomes: Set<Problem.Code?> = []
    /// Deleted ones too.
    var everPosted: [Whistle.ID] = []
    var suggestionIDs: [String: Suggestion.ID] = [:]
    let people: [String: any WhistleService]
    let clips = (0..<5).map { Clip.numbered($0).wav }

    init(world: World, chance: Seeded) async throws {
        self.world = world
        self.chance = chance
        // Cy always goes straight to the stores, beside whatever server the others use.
        people = ["ada": world.ada, "bo": world.bo, "cy": world.library.acting(as: "cy")]
        for person in people.values { try await person.perform(SetFindable(true)) }
    }

    mutating func pick<Item>(_ items: some Collection<Item>) throws -> Item {
        try #require(items.randomElement(using: &chance))
    }

    mutating func step() async throws -> String {
        let name = try pick(people.keys.sorted())
        let person = try #require(people[name])
        switch everPosted.isEmpty ? 0 : try pick(0..<20) {
        case 0, 1: try await upload(by: name, person)
        case 2: try await importClip(by: name, person)
        case 3: #expect(try await world.library.collectGarbage().files == 0)
        case 4: try world.library.options.cache.clear()
        case let kind:
            let id = try pick(kind == 5 || model.whistles.isEmpty ? everPosted : model.whistles.suffix(4).map(\.id))
            let owner = model.whistles.first { $0.id == id }?.owner ?? name
            return try await act(on: id, by: kind.isMultiple(of: 2) ? owner : name, inDoomedBatch: kind == 6)
        }
        return "\(name) moved audio"
    }

    mutating func upload(by name: String, _ person: any WhistleService) async throws {
        let clip = try pick(clips.indices)
        let visibility = try pick(Visibility.all)
        let file = try world.scratch.write("\(clip).wav", clips[clip])
        let id = try await world.post(.init(visibility: visibility), by: person, file: file).id
        model.whistles.append(.init(id: id, owner: name, clip: clip, visibility: visibility))
        everPosted.append(id)
    }

    mutating func importClip(by name: String, _ person: any WhistleService) async throws {
        let clip = try pick(clips.indices)
        let result = try await person.imported(Import([world.scratch.write("\(clip).wav", clips[clip])]))[0]
        let isHeld = model.whistles.contains { $0.owner == name && $0.clip == clip }
        try #require(
            result.outcome
                == (isHeld ? .duplicate : model.deletedImports.contains("\(name) \(clip)") ? .skipped : .imported))
        guard result.outcome == .imported, let id = result.id else { return }
        model.whistles.append(.init(id: id, owner: name, clip: clip, visibility: .private, isImported: true))
        everPosted.append(id)
    }

    mutating func act(on id: Whistle.ID, by name: String, inDoomedBatch: Bool) async throws -> String {
        let entry = model.whistles.first { $0.id == id }
        let person = try #require(people[name])
        let song = try pick(["air", "reel", "waltz"])
        let title = try pick(["red air", "slow", "tune \(everPosted.count)"])
        let other = try pick(people.keys.sorted())
        let visibility = try pick(Visibility.all)
        let revision = try pick([nil, entry?.revision, entry.map { $0.revision + 1 }])
        var choices: [(Model.Act, any Request)] = [
            (
                .edit(title: title, visibility, ifRevision: revision),
                EditWhistles([id], changes: .init(title: title, visibility: visibility), ifRevision: revision)
            ),
            (.delete, DeleteWhistle(id)), (.reopen, ReopenWhistle(id)), (.share(with: other), Share(id, with: other)),
        ]
        choices += Array(repeating: (.suggest(song), AddSuggestion(to: id, title: song)), count: 4)
        for song in entry?.guesses.keys.sorted() ?? [] {
            let guess = try #require(suggestionIDs["\(id) \(song)"])
            choices += [
                (.withdraw(song), Withdraw(from: guess)), (.accept(song), AcceptSuggestion(guess)),
                (.reject(song), RejectSuggestion(guess)),
            ]
        }
        let (act, request) = try pick(choices)
        var changed = model
        var expected = changed.apply(act, to: id, by: name)
        if inDoomedBatch { expected = expected ?? .notFound } else { model = changed }
        func ask(_ request: some Request) async throws { try await person.perform(request) }
        let refusal = await problem {
            try await inDoomedBatch ? ask(Batch([request, GetWhistle(Whistle.ID())])) : ask(request)
        }
        try #require(refusal?.code == expected, "\(name): \(act)")
        outcomes.insert(expected)
        return "\(name): \(act)"
    }

    mutating func compare(_ place: Comment) async throws {
        let name = try pick(people.keys.sorted())
        let start = try pick(["re", "air", "wal", "slow", "tun"])
        let person = try #require(people[name])
        let expected = model.whistles.filter { $0.isListed(for: name) }
        let listed = try await person.all(ListWhistles(limit: 7)).reversed()
        try #require(listed.map(\.id) == expected.map(\.id), place)
        for (found, wanted) in zip(listed, expected) {
            try #require(
                (found.owner, found.title, found.visibility, found.revision, found.answer?.title, found.suggestionCount)
                    == (
                        wanted.owner, wanted.title, wanted.visibility, wanted.revision, wanted.answer,
                        wanted.guesses.count
                    ), place)
        }
        let hits = try await person.ids(ListWhistles(search: start)).reversed()
        try #require(Array(hits) == expected.filter { $0.has(wordStarting: start) }.map(\.id), place)
        for entry in model.whistles.suffix(4) + (model.whistles.isEmpty ? [] : [try pick(model.whistles)]) {
            let owner = try #require(people[entry.owner])
            var guesses: [String: Model.Guess] = [:]
            for guess in try await owner.all(ListSuggestions(for: entry.id)) {
                guesses[guess.title] = .init(
                    voters: Set(guess.backers.map(\.name) + [guess.author].compactMap { $0 }), state: guess.state)
                suggestionIDs["\(entry.id) \(guess.title)"] = guess.id
            }
            try #require(guesses == entry.guesses, place)
        }
        if let entry = expected.last(where: { $0.owner == name }) {
            try #require(
                try await person.download(Download(entry.id)).file.contents(limit: .max) == clips[entry.clip], place)
        }
        let stored = try Set(world.library.assets.all().map(\.rawValue))
        let used = try Set(model.whistles.map { try Digest.of(clips[$0.clip]) })
        try #require(stored == used, place)
    }
}
