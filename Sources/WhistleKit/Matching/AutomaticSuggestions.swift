/// Suggestions that the matcher makes unasked, and takes back when their grounds go.
extension Library {
    /// Suggests the song that an open whistle confidently matches, if there is one.
    /// With a `source`, only that whistle's answer will do.
    func suggestSong(for id: Whistle.ID, from source: Whistle.ID? = nil) throws {
        let found: MelodySearch.Reference? = try read { context in
            guard
                let whistle: StoredWhistle = try context.whistles.all(where: "w.id = \(id) AND answer.id IS NULL")
                    .first,
                let query: Query = Query(try context.melodies.melody(of: whistle.asset))
            else { return nil }
            let references: SQL = "\(Access.wholeAudienceMayList(of: whistle)) AND \(WhistleTable.isSolved)"
            return try MelodySearch(context: context, tunes: .all, recordings: references).matches(for: query)
                .filter(\.isConfident).map(\.reference).first { reference in
                    guard let source else { return true }
                    if case .whistle(let other) = reference { return other.record.id == source } else { return false }
                }
        }
        if let found { try write { try $0.addAutomaticSuggestion(on: id, from: found) } }
    }

    /// Offers a solved whistle's answer to the open whistles that sound like it.
    func spreadAnswer(of id: Whistle.ID) throws {
        let similar: [Whistle.ID] = try read { context in
            guard
                let source: StoredWhistle = try context.whistles.all(where: "w.id = \(id) AND answer.id IS NOT NULL")
                    .first,
                let query: Query = Query(try context.melodies.melody(of: source.asset))
            else { return [] }
            let targets: SQL = "\(Access.wholeAudienceMayList(source)) AND NOT \(WhistleTable.isSolved)"
            // This search only finds whom to ask. Each is then judged as its own upload would have been.
            return try MelodySearch(context: context, tunes: .none, recordings: targets).matches(for: query)
                .enumerated().filter { $0 < 10 || $1.certainty > 0.1 }.compactMap { _, found in
                    if case .whistle(let whistle) = found.reference { whistle.record.id } else { nil }
                }
        }
        for target in similar { try suggestSong(for: target, from: id) }
    }
}

extension Context {
    /// The search ran outside this transaction, so its grounds are checked again.
    fileprivate func addAutomaticSuggestion(on id: Whistle.ID, from reference: MelodySearch.Reference) throws {
        guard let target: StoredWhistle = try whistles.all(where: "w.id = \(id) AND answer.id IS NULL").first else {
            return
        }
        switch reference {
        case .tune(let seq, let tune):
            guard try transaction.exists("SELECT 1 FROM tune WHERE seq = \(seq)") else { return }
            try suggestions.insertAutomatic(
                title: tune.title, artist: tune.composer, on: target.seq, tune: seq, answer: nil)
        case .whistle(let source):
            guard let answer: Whistle.Answer = source.record.answer,
                let seq: Int = try transaction.value(
                    """
                    SELECT s.seq FROM \(SuggestionTable.tables)
                    WHERE s.id = \(answer.suggestion) AND s.state = 'accepted' AND \(Access.wholeAudienceMayList(of: target))
                    """)
            else { return }
            try suggestions.insertAutomatic(
                title: answer.title, artist: answer.artist, on: target.seq, tune: nil, answer: seq)
        }
    }

    /// Call after a whistle's answer or audience has changed, or just before it is deleted.
    /// It withdraws the suggestions, made from it or on it, that no longer have grounds, and offers its answer anew.
    func reviewAutomaticSuggestions(around id: Whistle.ID, isLeaving: Bool = false) throws {
        guard let changed: StoredWhistle = try whistles.all(where: "w.id = \(id)").first else { return }
        let derived: [StoredSuggestion] = try suggestions.all(
            where: """
                s.from_answer IN (SELECT seq FROM suggestion WHERE whistle = \(changed.seq))
                OR (s.whistle = \(changed.seq) AND s.from_answer IS NOT NULL)
                """)
        for suggestion in derived {
            guard let target: StoredWhistle = try whistles.all(where: "w.seq = \(suggestion.whistle)").first else {
                continue
            }
            let hasGrounds: Bool = try transaction.exists(
                """
                SELECT 1 FROM \(SuggestionTable.tables)
                WHERE s.seq = (SELECT from_answer FROM suggestion WHERE seq = \(suggestion.seq)) AND s.state = 'accepted'
                AND w.seq <> \(isLeaving ? changed.seq : -1) AND \(Access.wholeAudienceMayList(of: target))
                """)
            if hasGrounds { continue }
            try suggestions.removeGrounds(of: suggestion)
            // Another solved whistle, or a tune, may say the same.
            try schedule(.suggestSong, target.record.id.rawValue)
        }
        if !isLeaving, changed.record.answer != nil { try schedule(.spreadAnswer, id.rawValue) }
    }
}
