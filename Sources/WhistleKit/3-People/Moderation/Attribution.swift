/// Whose words a suggestion shows, since its author's are seldom the only ones.
extension Item {
    /// What each voter added, the latest first.
    func additions(in transaction: any Transaction) throws -> [(name: String, text: String)] {
        guard kind == .suggestion else { return [] }
        return try transaction.rows(
            """
            SELECT p.name, v.note, v.link, CASE WHEN s.artist_added_by = p.seq THEN s.artist END AS artist
            FROM vote v JOIN suggestion s ON s.seq = v.suggestion JOIN person p ON p.seq = coalesce(v.voter, v.quoted_by)
            JOIN whistle w ON w.seq = s.whistle AND \(Access.fitsAudience("v"))
            WHERE s.seq = \(seq) AND (v.note IS NOT NULL OR v.link IS NOT NULL OR s.artist_added_by = p.seq)
            ORDER BY v.seq DESC LIMIT 20
            """
        ).map { row in
            let parts: [String?] = try [row["artist"], row["note"], row["link"]]
            return (try row["name"], parts.compactMap { $0 }.joined(separator: " "))
        }
    }

    func quotation(in transaction: any Transaction) throws -> String {
        let added: [String] = try additions(in: transaction).map {
            "\($0.name): \(String($0.text.unicodeScalars.prefix(300)))"
        }
        return String(([text] + added).joined(separator: "\n").unicodeScalars.prefix(2000))
    }

    /// Where the matcher took a suggestion from. Nil for anything else.
    func source(in transaction: any Transaction) throws -> String? {
        guard kind == .suggestion else { return nil }
        let row: Row? = try transaction.rows(
            """
            SELECT t.id AS tune, s.written_by, (SELECT w.id FROM suggestion a JOIN whistle w ON w.seq = a.whistle
            WHERE a.seq = s.from_answer AND w.visibility = 'public') AS whistle
            FROM suggestion s LEFT JOIN tune t ON t.seq = s.from_tune
            WHERE s.seq = \(seq) AND s.is_automatic = 1 AND s.is_unverified = 0
            """
        ).first
        guard let row else { return nil }
        if let tune: String = try row["tune"] { return "tune \(tune)" }
        if let whistle: String = try row["whistle"] { return "the answer to whistle \(whistle)" }
        return "a tune or an answer that is private or gone"
    }
}
