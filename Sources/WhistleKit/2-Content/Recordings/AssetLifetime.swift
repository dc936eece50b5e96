import FoundationEssentials

/// How bytes enter and leave a library: durable before the row that names them, and gone only after it.
extension Library {
    /// Stores the staged files, then commits `record`, which adds the rows that use them.
    /// In between, a pin stops a delete or `gc` of the same bytes from removing them.
    func admit<Result>(_ staged: [StagedAsset], from area: StagingArea, record: (Context) throws -> Result) throws
        -> Result
    {
        let ids: Set<AssetID> = Set(staged.map(\.id))
        if options.stores.database == nil { try LibraryFolder(root: folder).reserve.hold() }
        if options.stores.database != nil, assets.isLocal, try assets.label() == nil {
            throw Problem.moved(assets.name)
        }
        try pin(ids, holder: area.name)
        do {
            try assets.store(staged)
            return try write { context in
                guard try context.assets.unpin(holder: area.name) == ids.count else {
                    throw Problem(.busy, "Storing took so long that the library stopped waiting.", hint: "Try again.")
                }
                for id in ids { try context.assets.mark(id, damaged: false) }
                return try record(context)
            }
        } catch {
            tidyUp {
                _ = try database.write { try AssetTable(transaction: $0).unpin(holder: area.name) }
                try free(Array(ids))
            }
            throw error
        }
    }

    /// Removes those of the assets that are spare, with their conversions, and returns them.
    @discardableResult
    func free(_ ids: [AssetID]) throws -> [AssetID] {
        if ids.isEmpty { return [] }
        let freed: [AssetID] =
            try database.writesOneAtATime && assets.isLocal
            ? removeUnderLock(ids) : ids.split(intoRunsOf: 50).flatMap(removeUnderMark)
        tidyUp { for id in freed { try Conversion.removeAll(of: id.rawValue, from: options.cache) } }
        return freed
    }

    /// Waits for any removal of the same bytes to end.
    private func pin(_ ids: Set<AssetID>, holder: String) throws {
        for _ in 0..<100 {
            let isPinned: Bool = try database.write { transaction in
                let table = AssetTable(transaction: transaction)
                if try ids.contains(where: table.isBeingRemoved) { return false }
                for id in ids { try table.pin(id, holder: holder) }
                return true
            }
            if isPinned { return }
            try Cancellation().sleep(seconds: 0.1)
        }
        throw Problem(.busy, "The same recording is still being removed.", hint: "Try again in a few minutes.")
    }

    /// No upload can pin one between the test and the removal, and a crash leaves nothing to wait for.
    private func removeUnderLock(_ ids: [AssetID]) throws -> [AssetID] {
        try database.write { transaction in
            let table = AssetTable(transaction: transaction)
            try table.dropExpiredPins()
            let spare: [AssetID] = try ids.filter(table.isSpare)
            for id in spare { try assets.remove(id) }
            return spare
        }
    }

    /// For machines that share no lock. After a failure the marks stay until they expire, since a request may still be on its way.
    private func removeUnderMark(_ ids: [AssetID]) throws -> [AssetID] {
        // A removal that fails leaves its marks, which would turn away the retry of an upload after an outage.
        _ = try ids.first.map(assets.size)
        let holder: String = Occasion.new()
        let deadline: Double = Date().timeIntervalSince1970 + AssetTable.removingSeconds
        let marked: [AssetID] = try database.write { transaction in
            let table = AssetTable(transaction: transaction)
            try table.dropExpiredPins()
            return try ids.filter { try table.isSpare($0) && table.markForRemoval($0, holder: holder) }
        }
        for id in marked {
            try assets.remove(id) {
                guard Date().timeIntervalSince1970 > deadline else { return }
                throw Problem(
                    .busy, "Removing recordings took too long.", advice: "\(command: "whistle gc") removes the rest.")
            }
        }
        if !marked.isEmpty {
            _ = try database.write { try $0.execute("DELETE FROM asset_mark WHERE holder = \(holder)") }
        }
        return marked
    }

    /// Removes what dead processes left half done.
    @discardableResult
    func sweepStaging() throws -> [StagingArea.Leftover] {
        let leftovers: [StagingArea.Leftover] = try StagingArea.leftovers(in: stagingFolder, removing: true)
        // Every holder of a pin in SQLite is on this machine, so one whose folder has gone will never come back for it.
        let dead: [String] =
            try options.stores.database != nil
            ? leftovers.map(\.name)
            : database.read { try $0.values("SELECT DISTINCT holder FROM asset_pin") }.filter {
                try !(stagingFolder / $0).exists()
            }
        for holder in dead { _ = try database.write { try AssetTable(transaction: $0).unpin(holder: holder) } }
        return leftovers
    }
}
