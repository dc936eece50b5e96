import TestSupport
import Testing

@testable import WhistleKit

@Suite(.bounded)
struct CommunityFeedTests {
    /// The feed keeps its own account of who could see what, so this holds it to `Access`.
    @Test(arguments: 1...3)
    func applyingTheFeedGivesExactlyWhatEachPersonCanRead(seed: Int) async throws {
        let world = try await World()
        let people = ["ada": world.ada, "bo": world.bo, "cy": world.cy]
        var chance = Seeded(seed)
        var places = [String: String]()
        var known = [String: Set<String>]()
        var whistles = [Whistle]()
        var items = [String]()
        var done = Set<String>()
        func pick<Item>(_ choices: [Item]) -> Item { choices[Int.random(in: choices.indices, using: &chance)] }
        func oneOf(_ requests: [any Request]) -> any Request { pick(requests) }

        for step in 0..<220 {
            if step % 20 == 0 {
                whistles.append(
                    try await world.post(.init(visibility: pick(Visibility.all)), by: pick([world.ada, world.cy])))
            }
            let whistle = pick(whistles)
            let room = pick(["shut", "shut", "open"])
            let name = pick(["ada", "bo", "cy"])
            let other = pick(["ada", "bo", "cy"])
            let item = pick(items + [whistle.id.rawValue, whistle.id.rawValue])
            let choices: [(String, any Request)] = [
                (name, CreateChannel(room, isPrivate: room == "shut")), (name, InviteToChannel(other, to: room)),
                ("ada", InviteToChannel(other, to: room)),
                (name, JoinChannel(room)), (name, JoinChannel(room)),
                (name, oneOf([LeaveChannel(room), RemoveFromChannel(other, from: room), DeleteChannel(room)])),
                (name, Say("Hi", in: room)), (name, AddComment(on: whistle.id, text: "Hm")),
                (name, AddSuggestion(to: whistle.id, title: "Song \(step)")),
                (whistle.owner, EditWhistle(whistle.id, changes: .init(channel: room))),
                (
                    whistle.owner,
                    EditWhistle(whistle.id, changes: .init(visibility: pick([.private, .private, .public, .unlisted])))
                ),
                (whistle.owner, Share(whistle.id, with: other)),
                (
                    whistle.owner,
                    oneOf([
                        Unshare(whistle.id, from: other), Unshare(whistle.id, from: "bo"), DeleteWhistle(whistle.id),
                    ])
                ),
                ("ada", oneOf([Hide(item), Unhide(item)])), ("ada", oneOf([Ban("bo"), Unban("bo"), Unban("bo")])),
            ]
            let (actor, request) = pick(choices)
            do {
                let response = try await #require(people[actor]).perform(request)
                if let id = (response as? Message)?.id.rawValue ?? (response as? Suggestion)?.id.rawValue {
                    items.append(id)
                }
                done.insert("\(type(of: request))")
            } catch let refusal as Problem where refusal.code != .system && refusal.code != .damaged {
                if step % 20 != 0 { continue }
            }

            for (name, person) in people {
                let page = try await person.perform(ListChanges(after: places[name], limit: 500))
                places[name] = page.next
                for change in page.items where change.kind != .notice {
                    #expect(
                        known[name, default: []].contains(change.id) == (change.action != .created),
                        "step \(step): \(request)")
                    if change.action == .deleted {
                        known[name]?.remove(change.id)
                    } else {
                        known[name, default: []].insert(change.id)
                    }
                }
                #expect(try await known[name, default: []] == readable(by: person), "step \(step), \(name): \(request)")
            }
        }
        #expect(done.count >= 12)
    }

    @Test func aCommentLeavesTheFeedWithItsWhistleAndComesBackWithIt() async throws {
        let world = try await World()
        try await world.bo.perform(SetFindable(true))
        try await world.ada.perform(Batch([CreateChannel("shut", isPrivate: true), InviteToChannel("bo", to: "shut")]))
        try await world.bo.perform(JoinChannel("shut"))
        let whistle = try await world.post(.init(visibility: .private), by: world.ada)
        try await world.ada.perform(EditWhistle(whistle.id, changes: .init(channel: "shut")))
        let comment = try await world.bo.perform(AddComment(on: whistle.id, text: "Hm"))
        try await world.ada.perform(EditWhistle(whistle.id, changes: .init(visibility: .public)))
        try await world.ada.perform(EditWhistle(whistle.id, changes: .init(channel: "shut")))
        let changes = try await world.bo.perform(ListChanges(after: nil, limit: 500)).items
        #expect(changes.filter { $0.id == comment.id.rawValue }.map(\.action) == [.created, .deleted, .created])
    }

    func readable(by person: any WhistleService) async throws -> Set<String> {
        var ids: [String] = []
        for id in try await person.ids() {
            ids +=
                try await [id.rawValue] + person.all(ListSuggestions(for: id)).map(\.id.rawValue)
                + person.all(ListComments(on: id)).map(\.id.rawValue)
        }
        for channel in try await person.all(ListChannels()) {
            ids.append(channel.id.rawValue)
            if !channel.isPrivate || channel.standing.isMember {
                ids += try await person.all(ListMessages(in: channel.name)).map(\.id.rawValue)
            }
        }
        return Set(ids)
    }
}
