import FoundationEssentials

extension Library {
    /// Finishes what dead processes left, and drops records that have had their day.
    package func keepHouse() throws {
        try sweepStaging()
        try finishJobs()
        try database.write { transaction in
            let statements: [SQL] = [
                "DELETE FROM credential WHERE expires_at < \(Date())",
                """
                UPDATE receipt SET response = NULL
                WHERE response IS NOT NULL AND created_at < \(Date() - Receipt.responseSeconds)
                """,
                "DELETE FROM notice WHERE NOT EXISTS (SELECT 1 FROM notice_subject WHERE notice = notice.seq)",
            ]
            for statement in statements { try transaction.execute(statement) }
        }
    }
}
