import FoundationEssentials

extension Context {
    func noteDeletedWords(in events: [Event]) throws {
        let hasDeleted: Bool = events.contains { event in
            switch event {
            case .whistle(_, .deleted), .suggestion(_, _, .deleted), .suggestion(_, _, .edited), .message(_, .deleted),
                .channel(_, .deleted):
                true
            default: false
            }
        }
        if hasDeleted { try transaction.noteDeletedWords() }
    }
}

/// A deleted row is zeroed at once. Its words linger in the text index and the log, and rarely in a page that it once
/// moved out of, which only rewriting the database clears.
extension Library {
    /// Up to this size, rewriting takes no longer than a few commits.
    private static let smallDatabaseBytes: Int = 16_000_000
    private static let secondsBeforeRewriting: Double = 86400
    private static let upgradeCopySeconds: Double = 14 * 86400

    /// Does what is due. A large database is rewritten only once a day, since writers wait for that.
    package func eraseDeletedWords(unlessDoneWithin seconds: Double = 0) throws {
        let now = Date()
        let upgradeCopy: LocalPath = LibraryFolder(root: folder).upgradeCopy
        if try upgradeCopy.status()?.modified ?? now < now - Library.upgradeCopySeconds { try upgradeCopy.remove() }
        let isDue: SQL = """
            SELECT rewrite_due_at FROM site WHERE (has_deleted_words = 1 OR rewrite_due_at <= \(now))
            AND erased_at NOT BETWEEN \(now - seconds + 0.001) AND \(now)
            """
        // While a reader keeps the log from being emptied, this would only make it longer.
        guard let site: Row = try database.read({ try $0.rows(isDue).first }), try database.settle(within: 1) else {
            return
        }
        let bytes: Int = try databaseBytes()
        let isTime: Bool =
            try bytes <= Library.smallDatabaseBytes || site["rewrite_due_at"] as Date? ?? .distantFuture <= now
        let hasRoom: Bool = try bytes == 0 || folder.freeSpace() > 3 * bytes
        do {
            try erase(rewriting: isTime && hasRoom, waitingSeconds: 1)
        } catch let problem as Problem where problem.code == .diskFull {
            // It is still due, and is done once the deletes have made room.
        }
    }

    /// For `gc`, which leaves no trace at all.
    func eraseEveryTrace() throws {
        let upgradeCopy: LocalPath = LibraryFolder(root: folder).upgradeCopy
        if let made: Date = try upgradeCopy.status()?.modified,
            try database.read({
                try $0.exists("SELECT 1 FROM change WHERE visibility_after IS NULL AND made_at >= \(made)")
            })
        {
            try upgradeCopy.remove()
        }
        try erase(rewriting: true, waitingSeconds: 60)
    }

    private func erase(rewriting: Bool, waitingSeconds: Double) throws {
        let now = Date()
        try database.write { transaction in
            try forgetReadableCopies(in: Context(transaction, access: Access(person: nil), library: self))
            for index in [Schema.whistleWords, Schema.suggestionWords] { try transaction.dropDeletedWords(from: index) }
            if rewriting { try transaction.dropDeletedWords(from: Schema.tuneWords) }
            let later: Date = now + Library.secondsBeforeRewriting
            try transaction.execute(
                """
                UPDATE site SET has_deleted_words = 0, erased_at = \(now),
                rewrite_due_at = CASE WHEN rewrite_due_at > \(now) THEN rewrite_due_at ELSE \(later) END
                """)
        }
        if rewriting {
            try database.rewrite()
            _ = try database.write { try $0.execute("UPDATE site SET rewrite_due_at = NULL WHERE erased_at = \(now)") }
        }
        if try !database.settle(within: waitingSeconds) { try database.write { try $0.noteDeletedWords() } }
    }

    /// Earlier versions kept saved replies and rejected titles in the clear.
    private func forgetReadableCopies(in context: Context) throws {
        let readable: SQL = "FROM rejected_song WHERE title_key NOT LIKE 'sha256:%'"
        for row in try context.transaction.rows("SELECT * \(readable)") {
            try context.suggestions.rememberRejection(ofKey: row["title_key"], on: row["whistle"])
        }
        try context.transaction.execute("DELETE \(readable)")
        let lastDeletion: SQL = "SELECT max(made_at) FROM change WHERE visibility_after IS NULL"
        try IdempotencyRecord.forgetResponses(
            where: "request_key < \(IdempotencyRecord.hashMark) AND created_at <= (\(lastDeletion))",
            in: context.transaction)
    }
}
