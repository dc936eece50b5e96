/// Work that follows a commit. Doing one twice is harmless, so a crash in the middle only leaves it to do again.
struct Job {
    enum Kind: String, SQLConvertible {
        /// Remove an asset's bytes, if nothing uses them by then. The subject is its hash.
        case freeAsset = "free asset"
        /// Suggest the song that a whistle sounds like. The subject is its ID.
        case suggestSong = "suggest song"
        /// Offer a solved whistle's answer to the open ones like it. The subject is its ID.
        case spreadAnswer = "spread answer"
        /// Index a whistle's words again, after a migration. The subject is its ID.
        case indexWhistle = "index whistle"
    }

    let number: Int
    let kind: Kind
    let subject: String
}

extension Library {
    /// Does every waiting job, those that dead processes left included.
    func finishJobs(numbered numbers: ClosedRange<Int> = 0...Int.max) throws {
        let nobody: Library = acting(withToken: nil)
        while case let jobs = try waitingJobs(numbered: numbers), !jobs.isEmpty {
            try free(jobs.filter { $0.kind == .freeAsset }.compactMap { AssetID(rawValue: $0.subject) })
            // A suggestion is a courtesy. One that fails is reported and dropped, so that it cannot block the jobs behind it.
            for job in jobs {
                switch job.kind {
                case .freeAsset, .indexWhistle: break
                case .suggestSong: tidyUp { try Whistle.ID(rawValue: job.subject).map(nobody.suggestSong) }
                case .spreadAnswer: tidyUp { try Whistle.ID(rawValue: job.subject).map(nobody.spreadAnswer) }
                }
            }
            try database.write { transaction in
                for job in jobs { try transaction.execute("DELETE FROM job WHERE seq = \(job.number)") }
            }
        }
    }

    /// Words are folded in Swift, so a migration can only ask for this. It is done before anything is read.
    static func finishMigrating(_ database: any Database) throws {
        let waiting: SQL = "FROM job WHERE kind = \(Job.Kind.indexWhistle)"
        guard try database.read({ try $0.exists("SELECT 1 \(waiting)") }) else { return }
        try database.write { transaction in
            for seq: Int in try transaction.values("SELECT seq FROM whistle WHERE id IN (SELECT subject \(waiting))") {
                try SearchIndex(transaction: transaction).update(whistle: seq)
            }
            try transaction.execute("DELETE \(waiting)")
        }
    }

    private func waitingJobs(numbered numbers: ClosedRange<Int>) throws -> [Job] {
        try database.read { transaction in
            try transaction.rows(
                "SELECT seq, kind, subject FROM job WHERE seq BETWEEN \(numbers.lowerBound) AND \(numbers.upperBound) ORDER BY seq LIMIT 500"
            ).map {
                try Job(number: $0["seq"], kind: $0["kind"], subject: $0["subject"])
            }
        }
    }
}
