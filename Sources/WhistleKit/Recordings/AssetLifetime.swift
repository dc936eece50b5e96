/// How bytes enter and leave a library: durable before the row that names them, and gone only after it.
extension Library {
    /// Stores the staged files, then commits `record`, which adds the rows that use them.
    /// In between, a pin stops a delete or `gc` of the same bytes from removing them.
    func admit<Result>(_ staged: [StagedAsset], from area: StagingArea, record: (Context) throws -> Result) throws
        -> Result
    {
        let ids: Set<AssetID> = Set(staged.map(\.id))
        try database.write { transaction in
            for id in ids { try AssetTable(transaction: transaction).pin(id, holder: area.name) }
        }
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
    /// The files go while the write lock is held, so no upload can pin one between the test and the removal.
    @discardableResult
    func free(_ ids: [AssetID]) throws -> [AssetID] {
        if ids.isEmpty { return [] }
        let freed: [AssetID] = try database.write { transaction in
            let table: AssetTable = AssetTable(transaction: transaction)
            try table.dropExpiredPins()
            let spare: [AssetID] = try ids.filter(table.isSpare)
            for id in spare { try assets.remove(id) }
            return spare
        }
        tidyUp { for id in freed { try Conversion.removeAll(of: id.rawValue, from: options.cache) } }
        return freed
    }

    /// Removes what dead processes left half done.
    @discardableResult
    func sweepStaging() throws -> [StagingArea.Leftover] {
        let leftovers: [StagingArea.Leftover] = try StagingArea.leftovers(in: stagingFolder, removing: true)
        for leftover in leftovers {
            _ = try database.write { try AssetTable(transaction: $0).unpin(holder: leftover.name) }
        }
        return leftovers
    }
}
