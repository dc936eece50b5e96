extension Context {
    /// For a whistle that is now unlisted. Anyone may have noted a public one's ID, or those of its suggestions and
    /// comments, which lead to it. So all of them get new ones, and nothing that is left tells anyone what those are.
    /// The caller has recorded its move, which covers all of them.
    func replaceIDIfListed(of whistle: Int) throws {
        guard try transaction.exists("SELECT 1 FROM whistle WHERE seq = \(whistle) AND was_listed = 1") else { return }

        try transaction.execute(
            "INSERT INTO former_id (id, whistle) SELECT id, seq FROM whistle WHERE seq = \(whistle)")
        try replaceIDs(in: "whistle", where: "seq = \(whistle)")
        try replaceIDs(in: "suggestion", where: "whistle = \(whistle)")
        try replaceIDs(in: "message", where: "whistle = \(whistle) AND channel IS NULL")
        let owner: SQL = "(SELECT owner FROM whistle WHERE seq = \(whistle))"
        try transaction.execute("UPDATE whistle SET was_listed = 0 WHERE seq = \(whistle)")
        try transaction.execute("DELETE FROM follow WHERE whistle = \(whistle) AND follower <> \(owner)")
        try transaction.execute(
            """
            DELETE FROM notice_subject WHERE whistle = \(whistle)
            AND (SELECT person FROM notice WHERE seq = notice_subject.notice) <> \(owner)
            """)
    }

    private func replaceIDs(in table: SQL, where condition: SQL) throws {
        for old: String in try transaction.values("SELECT id FROM \(table) WHERE \(condition)") {
            let new = Whistle.ID()
            try transaction.execute("UPDATE \(table) SET id = \(new) WHERE id = \(old)")
            try transaction.execute("UPDATE report SET item = \(new) WHERE item = \(old)")
            try transaction.execute("UPDATE moderation SET item = \(new) WHERE item = \(old)")
        }
    }
}

extension Access {
    /// Holds for a whistle `w` unless it is unlisted under an ID that the caller has not been seen to know.
    /// For lists that go by what the caller once did there.
    var mayBeRemindedOf: SQL {
        """
        (\(mayList) OR (\(mayOpen) AND (NOT EXISTS (SELECT 1 FROM former_id WHERE whistle = w.seq)
        OR EXISTS (SELECT 1 FROM follow WHERE whistle = w.seq AND follower = \(caller)))))
        """
    }
}
