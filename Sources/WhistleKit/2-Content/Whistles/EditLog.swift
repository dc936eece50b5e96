/// Remembers what each of a person's edits changed, so that it can be undone. It is part of their history.
struct EditLog {
    /// What one edit did to one whistle, apart from the details, which its revisions hold.
    struct Effects: Codable, Equatable {
        /// Empty text is nothing.
        struct Replacement: Codable, Equatable {
            let before: String
            let after: String
        }

        /// The people whose shares a new visibility ended.
        var shares: [Int]?
        /// What a sheet last said.
        var cells: [String: Replacement]?
        var answer: Replacement?
    }

    let context: Context
    private var transaction: any Transaction { context.transaction }

    /// Saves new details as part of this occasion's edit.
    @discardableResult
    func save(_ details: WhistleDetails, on whistle: StoredWhistle, effects: Effects = Effects()) throws -> Whistle {
        if details == whistle.details, effects == Effects() { return whistle.record }
        var effects: Effects = effects
        if details.placement != whistle.details.placement {
            effects.shares = try transaction.values("SELECT person FROM share WHERE whistle = \(whistle.seq)")
        }
        let changed: [String] = whistle.details.names(changedIn: details) + (effects.answer == nil ? [] : ["answer"])
        try transaction.execute(
            .insert(
                into: "edit_step",
                [
                    "edit": edit(), "whistle": whistle.seq, "owner": whistle.owner,
                    "revision": details == whistle.details ? nil : whistle.record.revision as Int?,
                    "changed": changed.joined(separator: ","), "effects": StoredJSON(effects),
                ]))
        return try context.whistles.update(whistle, to: details)
    }

    /// The caller's on this occasion, if they have made one.
    func find(occasion: String) throws -> Int? {
        try transaction.value("SELECT seq FROM edit WHERE owner = \(context.access.caller) AND occasion = \(occasion)")
    }

    private func edit() throws -> Int {
        try find(occasion: context.occasion)
            ?? transaction.insertNumbered(
                into: "edit",
                [
                    "id": Whistle.ID(), "owner": context.access.author(), "occasion": context.occasion,
                    "created_at": context.now,
                ])
    }
}

extension WhistleDetails {
    /// With no field's own name, which is its owner's text.
    fileprivate func names(changedIn other: WhistleDetails) -> [String] {
        let before: [String: String] = texts
        let after: [String: String] = other.texts
        let names: [String] = Set(before.keys).union(after.keys).filter { before[$0] != after[$0] }.map {
            $0.includes("fields") ? "fields" : $0 == "question" ? "purpose" : $0
        }
        return Set(names).sorted() + (envelope == other.envelope ? [] : ["sealed details"])
    }
}

extension Context {
    var edits: EditLog { EditLog(context: self) }
}
