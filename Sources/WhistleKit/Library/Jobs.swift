/// Work that follows a commit. Doing one twice is harmless, so a crash in the middle only leaves it to do again.
struct Job {
    enum Kind: String, SQLConvertible {
        /// Remove an asset's bytes, if nothing uses them by then. The subject is its hash.
        case freeAsset = "free asset"
        /// Suggest the song that a whistle sounds like. The subject is its ID.
        case suggestSong = "suggest song"
        /// Offer a solved whistle's answer to the open ones like it. The subject is its ID.
        case spreadAnswer = "spread answer"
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
                case .freeAsset: break
                case .suggestSong: tidyUp { try Whistle.ID(rawValue: job.subject).map(nobody.suggestSong) }
                case .spreadAnswer: tidyUp { try Whistle.ID(rawValue: job.subject).map(nobody.spreadAnswer) }
                }
            }
            try database.write { transaction in
                for job in jobs { try transaction.execute("DELETE FROM job WHERE seq = \(job.number)") }
            }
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
