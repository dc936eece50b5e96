import FoundationEssentials

extension Library {
    /// Clears up after dead processes, and drops records that have had their day.
    package func keepHouse() throws {
        try sweepStaging()
        try database.write { transaction in
            try transaction.execute("DELETE FROM credential WHERE expires_at < \(Date())")
            try transaction.execute("DELETE FROM edit WHERE NOT EXISTS (SELECT 1 FROM edit_step WHERE edit = edit.seq)")
            try IdempotencyRecord.forgetResponses(
                where: "created_at < \(Date() - IdempotencyRecord.responseSeconds)", in: transaction)
            try transaction.execute(
                "DELETE FROM notice WHERE NOT EXISTS (SELECT 1 FROM notice_subject WHERE notice = notice.seq)")
        }
    }

    package func remindAskers() throws { try writeUnsigned { try Notifier(context: $0).remindAskers() } }

    /// Throws unless the database answers and the cache can be written.
    package func checkHealth() throws {
        try database.read(label.requireUnchanged)
        try options.cache.checkWritable()
    }

    /// Throws unless the store of recordings answers.
    package func checkAssetStore() throws { _ = try assets.label() }
}
