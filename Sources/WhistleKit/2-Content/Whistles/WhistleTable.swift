import FoundationEssentials

/// Every read and write of a whistle's row.
struct WhistleTable {
    let context: Context
    private var transaction: any Transaction { context.transaction }

    /// A whistle that the caller may open. One that they may not is as missing as one that never was.
    func requireVisible(_ id: Whistle.ID) throws -> StoredWhistle {
        guard let whistle: StoredWhistle = try find(id, if: context.access.mayOpen) else {
            throw Problem.noWhistle(id.rawValue)
        }
        return whistle
    }

    /// An ID that a whistle has given up still finds it, but only for those who could list its new one.
    private func find(_ id: Whistle.ID, if condition: SQL) throws -> StoredWhistle? {
        try all(where: "w.id = \(id) AND \(condition)").first
            ?? all(where: "w.seq = (SELECT whistle FROM former_id WHERE id = \(id)) AND \(context.access.mayList)")
            .first
    }

    /// Whoever may see them. The condition must take that from `Access` if they are to be shown.
    func all(where condition: SQL) throws -> [StoredWhistle] {
        try transaction.rows(
            "SELECT \(StoredWhistle.columns) FROM \(StoredWhistle.tables) WHERE \(StoredWhistle.joins) AND \(condition) ORDER BY w.seq"
        )
        .map { try StoredWhistle($0, access: context.access) }
    }

    /// A whistle whose sound the caller may have. Nothing else of it may be shown, unless they can open it.
    func audible(_ id: Whistle.ID) throws -> StoredWhistle {
        guard
            let whistle: StoredWhistle = try find(
                id, if: "(\(context.access.mayOpen) OR \(context.access.mayOnlyHear))")
        else {
            throw Problem.noWhistle(id.rawValue)
        }
        return whistle
    }

    /// What the words that are written under it now are to remember.
    func audience(of whistle: Int?) throws -> String? {
        try transaction.value("SELECT \(Access.audience) FROM whistle w WHERE w.seq = \(whistle)")
    }

    /// How many there are of each visibility, whoever owns them.
    func census() throws -> [Visibility: Int] {
        try transaction.rows("SELECT visibility, count(*) AS total FROM whistle GROUP BY visibility").reduce(into: [:])
        { $0[try $1["visibility"]] = try $1["total"] }
    }

    static let isSolved: SQL = "EXISTS (SELECT 1 FROM suggestion WHERE whistle = w.seq AND state = 'accepted')"

    static let awaitsAnswer: SQL = "w.is_question = 1 AND NOT \(isSolved)"

    static func isSolved(by person: Int?) -> SQL {
        """
        w.seq IN (SELECT s.whistle FROM vote v JOIN suggestion s ON s.seq = v.suggestion
        WHERE v.voter = \(person) AND s.author = v.voter AND s.state = 'accepted')
        """
    }

    /// The caller's own whistles, each once, in the order given. `action` completes "Only its owner can …".
    func requireOwned(_ ids: [Whistle.ID], to action: String) throws -> [StoredWhistle] {
        var bytes: Int = 0
        var seen: Set<Int> = []
        return try ids.distinct.compactMap { id in
            let whistle: StoredWhistle = try requireVisible(id)
            guard seen.insert(whistle.seq).inserted else { return nil }
            try context.access.requireOwner(of: whistle, to: action)
            bytes += whistle.record.textBytes
            try context.limits.checkReply(bytes: bytes)
            return whistle
        }
    }

    /// The caller's first whistle with these bytes.
    func ownWhistle(using asset: AssetID) throws -> Whistle.ID? {
        try transaction.value(
            "SELECT w.id FROM whistle w WHERE w.asset = \(asset) AND \(context.access.owns) ORDER BY w.seq")
    }

    /// What a whistle keeps when it comes back from an export.
    struct Identity {
        var id: Whistle.ID = Whistle.ID()
        let createdAt: Date
        var revision: Int = 1
        var wasListed: Bool = false
    }

    /// A sealed recording has no analysis.
    func insert(
        _ details: WhistleDetails, _ staged: StagedAsset, _ analysis: Analysis?, origin: Origin, identity: Identity
    ) throws -> StoredWhistle {
        let channel: Int? = try details.channel.map(context.channels.requireJoined)?.seq
        try charge(context.access.author(), staged.size, for: staged.id)
        try context.assets.add(staged, analysis?.audio)
        if let analysis { try context.melodies.save(analysis, for: staged.id) }
        let insert: SQL = try .insert(
            into: "whistle", details.columns,
            and: [
                "id": identity.id, "owner": context.access.author(), "asset": staged.id, "revision": identity.revision,
                "created_at": identity.createdAt, "was_listed": identity.wasListed || details.visibility == .public,
                "milliseconds": Int((analysis?.audio.seconds ?? 0) * 1000), "file_name": origin.fileName,
                "file_name_key": WhistleOrder.titleKey(origin.fileName), "import_folder": origin.folder,
                "import_path": origin.path, "tags": StoredJSON(origin.tags), "channel": channel,
            ])
        let seq: Int = try transaction.count("\(insert) RETURNING seq")
        try context.record(.whistle(seq, .added))
        return try requireVisible(identity.id)
    }

    /// Saves new details as the next revision, and keeps the old ones as an ancestor.
    @discardableResult
    func update(_ whistle: StoredWhistle, to details: WhistleDetails) throws -> Whistle {
        let old: Whistle = whistle.record
        if details == whistle.details { return old }
        try context.record(.whistle(whistle.seq, .edited))
        if details.genre != old.genre { try context.record(.whistle(whistle.seq, .genreChanged)) }
        if details.isQuestion, !whistle.details.isQuestion { try context.record(.whistle(whistle.seq, .asked)) }
        if details.placement != whistle.details.placement { try move(whistle, to: details.placement) }
        try transaction.execute(
            .insert(
                into: "revision",
                [
                    "whistle": whistle.seq, "owner": whistle.owner, "number": old.revision,
                    "details": StoredJSON(whistle.details),
                ]))
        try transaction.execute(
            .update("whistle", set: details.columns, and: ["revision": old.revision + 1], where: "seq = \(whistle.seq)")
        )
        if details.visibility == .unlisted { try context.replaceIDIfListed(of: whistle.seq) }
        // Not as the caller, who may have just deleted the channel of someone else's whistle.
        return try all(where: "w.seq = \(whistle.seq)").first?.record ?? old
    }

    /// The recording stays as it was first imported. `hash` is that of the file as it is now.
    func setOrigin(_ origin: Origin, hash: AssetID, of whistle: StoredWhistle) throws {
        try context.record(.whistle(whistle.seq, .fileChanged))
        let columns: SQL.Columns = try [
            "file_name": origin.fileName, "file_name_key": WhistleOrder.titleKey(origin.fileName),
            "import_folder": origin.folder,
            "import_path": origin.path, "tags": StoredJSON(origin.tags),
            "file_hash": hash == whistle.asset ? nil : hash,
        ]
        try transaction.execute(.update("whistle", set: columns, where: "seq = \(whistle.seq)"))
    }

    /// A new audience ends the shares, so that making a whistle private again never brings old ones back.
    /// It also ends the guest link, unless the whistle is now public.
    private func move(_ whistle: StoredWhistle, to placement: WhistleDetails.Placement) throws {
        try context.record(.whistle(whistle.seq, .moved(from: whistle.record.visibility, channel: whistle.channel)))
        try transaction.execute("DELETE FROM share WHERE whistle = \(whistle.seq)")
        if placement.visibility != .public { try context.credentials.endGuestLink(to: whistle.seq) }
        let channel: Int? = try placement.channel.map(context.channels.requireJoined)?.seq
        let listing: SQL = placement.visibility == .public ? ", was_listed = 1" : ""
        try transaction.execute("UPDATE whistle SET channel = \(channel)\(listing) WHERE seq = \(whistle.seq)")
    }

    func share(_ whistle: Int, with person: Int) throws {
        try context.record(.whistle(whistle, .shared(with: person)))
        let insert: SQL = .insert(into: "share", ["whistle": whistle, "person": person])
        try transaction.execute("\(insert) ON CONFLICT DO NOTHING")
    }

    /// Returns whether they had it.
    func unshare(_ whistle: Int, from person: Int?) throws -> Bool {
        try context.record(.whistle(whistle, .unshared))
        return try transaction.execute("DELETE FROM share WHERE whistle = \(whistle) AND person = \(person)") > 0
    }

    func setHidden(_ isHidden: Bool, _ whistle: Int) throws {
        try context.record(.whistle(whistle, .hiddenOrRestored))
        try transaction.execute("UPDATE whistle SET is_hidden = \(isHidden) WHERE seq = \(whistle)")
    }

    func changeSuggestionCount(of whistle: Int, by difference: Int) throws {
        try context.record(.whistle(whistle, .suggestionCountChanged))
        try transaction.execute(
            "UPDATE whistle SET suggestion_count = suggestion_count + \(difference) WHERE seq = \(whistle)")
    }

    /// Nil if its history has been dropped, or it never had that number.
    func details(of whistle: StoredWhistle, atRevision revision: Int) throws -> WhistleDetails? {
        if revision == whistle.record.revision { return whistle.details }
        let details: StoredJSON<WhistleDetails>? = try transaction.value(
            "SELECT details FROM revision WHERE whistle = \(whistle.seq) AND number = \(revision)")
        return details?.value
    }

    /// The one way a whistle is deleted. The database cascades to its children, but frees no bytes.
    /// After an undo, importing its file brings it back.
    func delete(_ whistle: StoredWhistle, isUndo: Bool = false) throws {
        let hashes: [String?] = try transaction.rows(
            """
            SELECT w.asset, w.file_hash, a.sound FROM whistle w JOIN asset a ON a.hash = w.asset \
            WHERE w.seq = \(whistle.seq) AND w.import_path IS NOT NULL
            """
        ).flatMap { try [$0["asset"], $0["file_hash"], $0["sound"]] }
        let deleted = Event.DeletedWhistle(
            owner: whistle.owner, leftOutOfImports: isUndo ? [] : hashes.compactMap { $0 })
        try context.suggestions.delete(where: "whistle = \(whistle.seq)")
        try context.record(.whistle(whistle.seq, .deleted(deleted)))
        // A comment that was only this clip has nothing left to say.
        try transaction.execute("DELETE FROM message WHERE clip = \(whistle.seq) AND body IS NULL")
        try transaction.execute("DELETE FROM whistle WHERE seq = \(whistle.seq)")
        try charge(whistle.owner, -whistle.bytes, for: whistle.asset)
        if try context.assets.removeIfUnused(whistle.asset) {
            try context.jobs.schedule(.freeAsset, whistle.asset.rawValue)
        }
    }

    /// Counts bytes towards an owner's total, unless another of their whistles already holds them.
    private func charge(_ owner: Int, _ bytes: Int, for asset: AssetID) throws {
        try transaction.execute(
            """
            UPDATE person SET stored_bytes = stored_bytes + \(bytes) WHERE seq = \(owner)
            AND NOT EXISTS (SELECT 1 FROM whistle WHERE asset = \(asset) AND owner = \(owner))
            """)
    }
}

extension Problem {
    package static func noWhistle(_ typed: String) -> Problem {
        Problem(
            .notFound, "There is no whistle '\(typed)' that you can see.",
            advice: "\(command: "whistle list") shows the IDs.")
    }
}

extension Context {
    var whistles: WhistleTable { WhistleTable(context: self) }
}

extension Library {
    package func census() throws -> [Visibility: Int] { try read { try $0.whistles.census() } }
}
