import FoundationEssentials

extension Library {
    /// After a commit. A server leaves to its runner all that the reply does not need, and that is not quick.
    func startJobs(of table: JobTable) {
        if table.scheduled.isEmpty { return }
        guard let wakeJobRunner else { return tidyUp { try finishJobs(dueBy: Date()) } }
        tidyUp { try finish(table.awaited + table.scheduled.filter { $0.kind == .freeAsset && assets.isLocal }) }
        wakeJobRunner()
    }

    /// Does every job that is due, those that dead processes left included. Pushes wait for a server.
    func finishJobs(dueBy time: Date) throws {
        while case let jobs = try waitingJobs(in: [.matching, .storage], dueBy: time, most: 500), !jobs.isEmpty {
            try finish(jobs)
        }
    }

    /// For a server's runner: claims a little work from other servers, and does it. Returns whether there was any.
    package func finishNextJobs(in queue: Job.Queue) throws -> Bool {
        let jobs: [Job] = try waitingJobs(in: [queue], dueBy: Date(), most: queue.batchSize)
        if jobs.isEmpty { return false }
        let claimed: [Job] = try database.write { try JobTable(transaction: $0).claim(jobs) }
        try queue == .push ? push(claimed) : finish(claimed)
        return true
    }

    /// Words are folded in Swift, so a migration can only ask for this. It is done before anything is read.
    func finishMigrating() throws {
        let kinds: [SQL] = [Job.Kind.indexWhistle, .hideImportedFields, .nameSongs].map { "\($0)" }
        let waiting: SQL = "FROM job WHERE kind IN (\(kinds.joined(", ")))"
        guard try database.read({ try $0.exists("SELECT 1 \(waiting)") }) else { return }
        try database.write { transaction in
            let whistles: SQL = "SELECT seq FROM whistle WHERE id IN (SELECT subject \(waiting)"
            for seq: Int in try transaction.values("\(whistles) AND kind = \(Job.Kind.hideImportedFields))") {
                try NotedCells.hideImportedFields(of: seq, in: transaction)
            }
            for seq: Int in try transaction.values("\(whistles))") {
                try SearchIndex(transaction: transaction).rebuild(whistle: seq)
            }
            if try transaction.exists("SELECT 1 \(waiting) AND kind = \(Job.Kind.nameSongs)") {
                let context = Context(transaction, access: Access(person: nil), library: self)
                try context.tunes.rekey()
                try SuggestionTable.rekey(in: transaction).forEach(context.suggestions.mergeNamesakes)
                try context.runFollowers()
            }
            try transaction.execute("DELETE \(waiting)")
        }
    }

    private func waitingJobs(in queues: [Job.Queue], dueBy time: Date, most: Int) throws -> [Job] {
        try database.read { try JobTable(transaction: $0).waiting(in: queues, dueBy: time, most: most) }
    }

    private func finish(_ jobs: [Job]) throws {
        if jobs.isEmpty { return }
        let nobody: Library = acting(withToken: nil)
        try free(jobs.filter { $0.kind == .freeAsset }.compactMap { AssetID(rawValue: $0.subject) })
        // A suggestion is a courtesy. One that fails is reported and dropped, so that it cannot block the jobs behind it.
        for job in jobs {
            switch job.kind {
            case .freeAsset, .indexWhistle, .hideImportedFields, .nameSongs, .push: break
            case .suggestSong: tidyUp { try Whistle.ID(rawValue: job.subject).map(nobody.suggestSong) }
            case .spreadAnswer: tidyUp { try Whistle.ID(rawValue: job.subject).map(nobody.spreadAnswer) }
            }
        }
        try database.write { try JobTable(transaction: $0).remove(jobs) }
    }
}
