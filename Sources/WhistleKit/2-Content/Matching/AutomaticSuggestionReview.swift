/// Takes back the automatic suggestions whose grounds have gone, and has new answers offered to other whistles.
struct AutomaticSuggestionReview {
    let context: Context
    private var transaction: any Transaction { context.transaction }

    func follow(_ events: [Event]) throws {
        var changed: [Int] = []
        var offered: [Int] = []
        for event in events {
            switch event {
            case .whistle(let seq, .answerChanged(isOffered: false)): changed.append(seq)
            case .whistle(let seq, .answerChanged), .whistle(let seq, .moved), .whistle(let seq, .hiddenOrRestored),
                .whistle(let seq, .shared), .whistle(let seq, .unshared):
                offered.append(seq)
            case .channel(let seq, .left(let person)):
                try review(
                    where: """
                        s.from_answer IN (SELECT a.seq FROM suggestion a JOIN whistle x ON x.seq = a.whistle WHERE x.channel = \(seq))
                        AND w.owner = \(person)
                        """)
            case .whistle, .suggestion, .message, .channel, .person, .notice: break
            }
        }
        for seq in (changed + offered).distinct {
            try review(where: "s.whistle = \(seq)")
            try review(where: "s.from_answer IN (SELECT seq FROM suggestion WHERE whistle = \(seq))")
        }
        for seq in offered.distinct { try schedule(.spreadAnswer, for: seq, if: WhistleTable.isSolved) }
        // An upload is matched as it comes, and an imported memo when it becomes a question.
        for case .whistle(let seq, .moved(from: .private, _)) in events {
            try schedule(.suggestSong, for: seq, if: "w.import_path IS NOT NULL AND NOT \(WhistleTable.isSolved)")
        }
        for case .suggestion(let seq, let whistle, .lostGrounds) in context.journal.events {
            try context.suggestions.deleteIfBaseless(seq)
            // Another solved whistle, or a tune, may say the same.
            try schedule(.suggestSong, for: whistle, if: "NOT \(WhistleTable.isSolved)")
        }
    }

    /// Of the suggestions `s` that came from answers. `w` is the whistle that each is on.
    private func review(where condition: SQL) throws {
        let derived: [Row] = try transaction.rows(
            """
            SELECT s.seq, s.whistle, s.from_answer FROM suggestion s JOIN whistle w ON w.seq = s.whistle
            WHERE s.from_answer IS NOT NULL AND \(condition)
            """)
        for row in derived {
            for target in try context.whistles.all(where: "w.seq = \(try row["whistle"] as Int)") {
                let grounds: SQL = """
                    SELECT 1 FROM \(SuggestionTable.tables) WHERE s.seq = \(try row["from_answer"] as Int)
                    AND s.state = 'accepted' AND \(Access.wholeAudienceMayList(of: target))
                    """
                if try transaction.exists(grounds) { continue }
                try context.suggestions.removeGrounds(where: "seq = \(try row["seq"] as Int)")
            }
        }
    }

    private func schedule(_ kind: Job.Kind, for whistle: Int, if condition: SQL) throws {
        let id: String? = try transaction.value("SELECT w.id FROM whistle w WHERE w.seq = \(whistle) AND \(condition)")
        if let id { try context.jobs.schedule(kind, id) }
    }
}
