import FoundationEssentials

extension Library {
    /// Clears up after dead processes, and drops records that have had their day.
    package func keepHouse() throws {
        try sweepStaging()
        try database.write { transaction in
            try transaction.execute("DELETE FROM credential WHERE expires_at < \(Date())")
            try IdempotencyRecord.forgetResponses(
                where: "created_at < \(Date() - IdempotencyRecord.responseSeconds)", in: transaction)
            try transaction.execute(
                "DELETE FROM notice WHERE NOT EXISTS (SELECT 1 FROM notice_subject WHERE notice = notice.seq)")
        }
    }

    package func remindAskers() throws { try writeUnsigned { try Notifier(context: $0).remindAskers() } }

    /// Leaves no copy of what has been deleted: in a saved reply, a text index, a free page or the log.
    func eraseDeletedText() throws {
        try writeUnsigned { context in
            let readable: SQL = "FROM rejected_song WHERE title_key NOT LIKE 'sha256:%'"
            for row in try context.transaction.rows("SELECT * \(readable)") {
                try context.suggestions.rememberRejection(of: row["title_key"], on: row["whistle"])
            }
            try context.transaction.execute("DELETE \(readable)")
        }
        try database.write { transaction in
            let lastDeletion: SQL = "SELECT max(made_at) FROM change WHERE visibility_after IS NULL"
            try IdempotencyRecord.forgetResponses(where: "created_at <= (\(lastDeletion))", in: transaction)
        }
        try database.compact([Schema.whistleWords, Schema.suggestionWords])
    }

    /// Throws unless the database answers and the cache can be written.
    package func checkHealth() throws {
        _ = try latestChange()
        try options.cache.checkWritable()
    }

    /// Throws unless the store of recordings answers.
    package func checkAssetStore() throws { _ = try assets.label() }
}
