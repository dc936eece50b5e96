/// Takes back the steps of one edit, the last first.
struct EditReversal {
    struct Outcome {
        var restored: [Whistle.ID] = []
        var spared: [Whistle.ID] = []
        var exposed: [Whistle.ID] = []
    }

    /// What one whistle is to become.
    private struct Plan {
        var details: WhistleDetails
        var cells: [String: String]
        var answer: String
        var shares: [Int] = []
        var isWhole: Bool = true
    }

    let context: Context
    let writes: Bool
    private var transaction: any Transaction { context.transaction }
    private var notes: NotedCells { NotedCells(context: context) }

    func run(on edit: Int) throws -> Outcome {
        let steps: [Row] = try transaction.rows("SELECT * FROM edit_step WHERE edit = \(edit) ORDER BY seq DESC")
        let byWhistle: [Int: [Row]] = try Dictionary(grouping: steps) { try $0["whistle"] }
        let occasion: String = context.occasion
        context.occasion = Occasion.new()
        defer { context.occasion = occasion }
        var outcome = Outcome()
        for (seq, steps) in byWhistle.sorted(by: { $0.key < $1.key }) {
            for whistle in try context.whistles.all(where: "w.seq = \(seq)") {
                let plan: Plan = try plan(undoing: steps, on: whistle)
                let id: Whistle.ID = try writes ? carryOut(plan, on: whistle) : whistle.record.id
                let isChanged: Bool =
                    plan.details != whistle.details || plan.answer != whistle.record.answer?.title ?? ""
                if isChanged { outcome.restored.append(id) }
                if !plan.isWhole { outcome.spared.append(id) }
                if !plan.shares.isEmpty || plan.details.exposes(moreThan: whistle.details) {
                    outcome.exposed.append(id)
                }
            }
        }
        guard writes else { return outcome }
        try transaction.execute("UPDATE edit SET is_undone = 1 WHERE seq = \(edit)")
        try transaction.execute(
            "UPDATE edit SET is_undo = 1 WHERE seq = \(context.edits.find(occasion: context.occasion))")
        return outcome
    }

    private func plan(undoing steps: [Row], on whistle: StoredWhistle) throws -> Plan {
        var plan = try Plan(
            details: whistle.details, cells: notes.cells(of: whistle.seq), answer: whistle.record.answer?.title ?? "")
        for step in steps {
            let effects: EditLog.Effects = try (step["effects"] as StoredJSON).value
            for (name, cell) in effects.cells ?? [:] where plan.cells[name, default: ""] == cell.after {
                plan.cells[name] = cell.before.nonEmpty
            }
            if let answer: EditLog.Effects.Replacement = effects.answer {
                if plan.answer == answer.after { plan.answer = answer.before } else { plan.isWhole = false }
            }
            guard let revision: Int = try step["revision"],
                let before: WhistleDetails = try context.whistles.details(of: whistle, atRevision: revision),
                let after: WhistleDetails = try context.whistles.details(of: whistle, atRevision: revision + 1)
            else { continue }
            let (details, isWhole): (WhistleDetails, Bool) = plan.details.reverting(from: after, to: before)
            if details.placement != plan.details.placement { plan.shares = effects.shares ?? [] }
            plan.details = details
            plan.isWhole = plan.isWhole && isWhole
        }
        if plan.details.placement != whistle.details.placement, try !canReturn(to: plan.details.placement) {
            // Left as it is, a whistle that was published by mistake would stay in everyone's sight.
            let wasForMembers: Bool = plan.details.visibility == .channel
            plan.details.placement = .init(visibility: wasForMembers ? .private : .public, channel: nil)
            plan.isWhole = false
        }
        return plan
    }

    /// Whether its channel is still one of the caller's, with the same audience.
    private func canReturn(to placement: WhistleDetails.Placement) throws -> Bool {
        guard let name: String = placement.channel else { return true }
        let channel: StoredChannel? = try context.channels.first(where: "ch.name_key = \(ChannelLookup.key(name))")
        return channel?.record.standing.isMember == true && channel?.visibility == placement.visibility
    }

    private func carryOut(_ plan: Plan, on whistle: StoredWhistle) throws -> Whistle.ID {
        let saved: Whistle = try notes.save(
            plan.details, cells: plan.cells, answer: plan.answer, insteadOf: whistle.record.answer?.title, on: whistle)
        for person in plan.shares where try transaction.exists("SELECT 1 FROM person WHERE seq = \(person)") {
            try context.whistles.share(whistle.seq, with: person)
        }
        return saved.id
    }
}

extension WhistleDetails {
    fileprivate func exposes(moreThan old: WhistleDetails) -> Bool {
        if visibility == .private { return false }
        let isWider: Bool = placement != old.placement && old.visibility != .public
        return isWider || shownFields.keys.contains { old[field: $0]?.isPrivate != false }
    }
}
