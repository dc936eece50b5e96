/// Who held a grant when a transaction began. Only those who may gain or lose it are looked up, so that one person's
/// coming or going costs the same among any number of others.
final class GrantHistory {
    typealias Difference = (lost: [Int], gained: [Int])

    /// Someone has joined a channel, or has left it.
    struct Membership {
        let channel: Channel.ID
        let person: Int
        let isHeld: Bool
    }

    private struct Handover: Hashable {
        let before: Audience.Grant?
        let after: Audience.Grant?
    }

    private let transaction: any Transaction
    private var wasHeld: [Audience.Grant: [Int: Bool]] = [:]
    private var differences: [Handover: Difference] = [:]

    init(transaction: any Transaction) { self.transaction = transaction }

    /// Before the person gains or loses it.
    func remember(_ person: Int, in grant: Audience.Grant) throws {
        if wasHeld[grant]?[person] == nil {
            wasHeld[grant, default: [:]][person] = try grant.isHeld(by: person, in: transaction)
        }
    }

    /// Before any of those who hold it lose it.
    func rememberEveryone(in grant: Audience.Grant) throws {
        for person in try grant.people(in: transaction) where wasHeld[grant]?[person] == nil {
            wasHeld[grant, default: [:]][person] = true
        }
    }

    func difference(from before: Audience.Grant?, to after: Audience.Grant?) throws -> Difference {
        if let known: Difference = differences[Handover(before: before, after: after)] { return known }
        let remembered: [Int: Bool] = before.flatMap { wasHeld[$0] } ?? [:]
        var had: Set<Int> = Set(remembered.filter(\.value).keys)
        let has: Set<Int>
        if let after, before == after {
            has = try Set(remembered.keys).filter { try after.isHeld(by: $0, in: transaction) }
        } else {
            had.formUnion(try before?.people(in: transaction).subtracting(remembered.keys) ?? [])
            has = try after?.people(in: transaction) ?? []
        }
        let difference: Difference = (had.subtracting(has).sorted(), has.subtracting(had).sorted())
        differences[Handover(before: before, after: after)] = difference
        return difference
    }

    /// A channel that is gone has none, since all that it held has left it.
    func changedMemberships() throws -> [Membership] {
        var memberships: [Membership] = []
        for grant in wasHeld.keys {
            guard case .members(let seq, orInvited: false) = grant,
                let channel: Channel.ID = try transaction.value("SELECT id FROM channel WHERE seq = \(seq)")
            else { continue }
            let (lost, gained): Difference = try difference(from: grant, to: grant)
            memberships += lost.map { Membership(channel: channel, person: $0, isHeld: false) }
            memberships += gained.map { Membership(channel: channel, person: $0, isHeld: true) }
        }
        return memberships
    }
}
