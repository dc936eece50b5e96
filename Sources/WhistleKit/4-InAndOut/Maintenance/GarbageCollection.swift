/// Files that a crash left behind.
public struct SpareFiles: Codable, Hashable, Sendable {
    public internal(set) var files: Int = 0
    public internal(set) var bytes: Int = 0
}

extension Library {
    /// Removes files that no whistle uses, and every trace of deleted text. It is safe while others upload.
    @discardableResult
    public func collectGarbage(isDryRun: Bool = false) async throws -> SpareFiles {
        try await offload { cancellation in
            guard try database.findDamage().isEmpty else {
                throw Problem(
                    .damaged, "The database is damaged, so it cannot say which files are spare.",
                    advice: "Nothing was removed. Run \(command: "whistle check").")
            }
            let spare: SpareFiles = try spareFiles(removing: !isDryRun)
            if isDryRun { return spare }
            try finishJobs(dueBy: .distantFuture)
            try keepHouse()
            try auditIndexes(cancellation)
            // It needs room for a copy of the database, and must not stop `gc` from making room.
            do { try eraseEveryTrace() } catch let problem as Problem where problem.code == .diskFull {
                options.onWarning(problem)
            }
            return spare
        }
    }

    /// 0 if it is in PostgreSQL.
    package func databaseBytes() throws -> Int { try LibraryFolder(root: folder).database.status()?.size ?? 0 }

    func unusedAssets() throws -> [AssetID] {
        let stored: [AssetID] = try assets.all()
        return try database.read { transaction in
            try stored.filter { try !AssetTable(transaction: transaction).contains($0) }
        }
    }

    func spareFiles(removing: Bool) throws -> SpareFiles {
        let leftovers: [StagingArea.Leftover] =
            try removing ? sweepStaging() : StagingArea.leftovers(in: stagingFolder, removing: false)
        let unused: [AssetID] = try unusedAssets()
        var sizes: [AssetID: Int] = [:]
        for id in unused { sizes[id] = try assets.size(of: id) }
        let counted: [Int] = try (removing ? free(unused) : unused).compactMap { sizes[$0] }
        return SpareFiles(
            files: leftovers.reduce(counted.count) { $0 + $1.files },
            bytes: leftovers.reduce(counted.reduce(0, +)) { $0 + $1.bytes })
    }
}
