/// Has the matcher listen again to the caller's own whistle, and suggest its song if it is sure.
public struct SuggestSong: Request {
    /// The whistle as it was before the matcher ran.
    public typealias Response = Whistle
    public let whistle: Whistle.ID

    public init(for whistle: Whistle.ID) { self.whistle = whistle }
}

extension SuggestSong: WriteOperation {
    func run(in context: Context) throws -> Whistle {
        let own: Whistle = try context.whistles.owned([whistle], to: "ask the matcher for a suggestion")[0].record
        try context.schedule(.suggestSong, whistle.rawValue)
        return own
    }
}

/// Suggestions that the matcher makes unasked, and takes back when their grounds go.
extension Library {
    /// Suggests the songs that an open whistle confidently matches: the best tune's, and those of solved whistles.
    func suggestSong(for id: Whistle.ID) throws {
        let songs: [[MelodySearch.Reference]] = try confidentSongs(for: id, tunes: .all)
        let bestTune: Int? = songs.firstIndex { $0.contains { $0.whistle == nil } }
        // A suggestion from a tune stays, while one from a whistle goes with that whistle's answer.
        let found: [MelodySearch.Reference] = songs.enumerated().compactMap { index, references in
            references.first { ($0.whistle == nil) == (index == bestTune) }
        }
        try suggest(found, on: id)
    }

    /// Offers a solved whistle's answer to the open whistles that sound like it.
    func spreadAnswer(of id: Whistle.ID) throws {
        var (asked, misses): (Set<Whistle.ID>, Int) = ([], 0)
        // The search from the answer only says whom to ask, best first. Each is judged by its own melody.
        while misses < 5, case let similar = try openWhistles(like: id).filter({ !asked.contains($0) }),
            !similar.isEmpty
        {
            for target in similar where misses < 5 {
                asked.insert(target)
                let found: [MelodySearch.Reference] = try confidentSongs(for: target, tunes: .none).joined().filter {
                    $0.whistle?.record.id == id
                }
                try suggest(found, on: target, announcedAs: "answer of \(id)")
                misses = found.isEmpty ? misses + 1 : 0
            }
        }
    }

    /// What is suggested for a new upload is shown with it, and needs no notice.
    private func suggest(_ references: [MelodySearch.Reference], on id: Whistle.ID, announcedAs occasion: String? = nil)
        throws
    {
        if references.isEmpty { return }
        try writeUnsigned { context in
            for reference in references {
                guard let added: StoredSuggestion = try context.addAutomaticSuggestion(on: id, from: reference),
                    let occasion
                else { continue }
                context.occasion = occasion
                try context.notifier.announce(suggestion: added.seq, on: added.whistle)
            }
        }
    }

    private func confidentSongs(for id: Whistle.ID, tunes: MelodySearch.Tunes) throws -> [[MelodySearch.Reference]] {
        try search(from: "w.id = \(id) AND answer.id IS NULL", tunes: tunes) {
            "\(Access.wholeAudienceMayList(of: $0)) AND \(WhistleTable.isSolved)"
        }.filter(\.match.isConfident).map { $0.places.map(\.reference) }
    }

    /// One shortlist of those that do not have the answer yet.
    private func openWhistles(like id: Whistle.ID) throws -> [Whistle.ID] {
        try search(from: "w.id = \(id) AND answer.id IS NOT NULL", tunes: .none) { source in
            """
            \(Access.mightAllList(source)) AND NOT \(WhistleTable.isSolved) AND NOT EXISTS
            (SELECT 1 FROM suggestion WHERE whistle = w.seq AND title_key = \(SongName.key(source.record.answer?.title ?? "")))
            """
        }.flatMap(\.places).compactMap(\.reference.whistle?.record.id)
    }

    /// Searches with a whistle's melody, on nobody's behalf: `recordings` must take its condition from `Access`.
    private func search(from condition: SQL, tunes: MelodySearch.Tunes, recordings: (StoredWhistle) -> SQL) throws
        -> [MelodySearch.Found]
    {
        guard let asset: AssetID = try read({ try $0.whistles.all(where: condition).first?.asset }) else { return [] }
        try retrackStaleRecordings(only: asset, Cancellation())
        return try read { context in
            guard let whistle: StoredWhistle = try context.whistles.all(where: condition).first,
                let query: Query = Query(try context.melodies.melody(of: asset))
            else { return [] }
            return try MelodySearch(context: context, tunes: tunes, recordings: recordings(whistle)).matches(for: query)
        }
    }
}

extension Context {
    /// The search ran outside this transaction, so its grounds are checked again.
    fileprivate func addAutomaticSuggestion(on id: Whistle.ID, from reference: MelodySearch.Reference) throws
        -> StoredSuggestion?
    {
        guard let target: StoredWhistle = try whistles.all(where: "w.id = \(id) AND answer.id IS NULL").first else {
            return nil
        }
        switch reference {
        case .tune(let seq, let tune):
            guard try transaction.exists("SELECT 1 FROM tune WHERE seq = \(seq)") else { return nil }
            return try suggestions.insertAutomatic(
                title: tune.title, artist: tune.credit, on: target.seq, tune: seq, answer: nil)
        case .whistle(let source):
            guard let answer: Whistle.Answer = source.record.answer,
                let seq: Int = try transaction.value(
                    """
                    SELECT s.seq FROM \(SuggestionTable.tables)
                    WHERE s.id = \(answer.suggestion) AND s.state = 'accepted' AND \(Access.wholeAudienceMayList(of: target))
                    """)
            else { return nil }
            return try suggestions.insertAutomatic(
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
        // One that outlived its grounds because it was the answer goes once it is not.
        for orphan in try suggestions.all(where: "s.whistle = \(changed.seq) AND s.has_lost_grounds = 1") {
            try suggestions.removeGrounds(of: orphan)
        }
        if !isLeaving, spreadsAnswers, changed.record.answer != nil { try schedule(.spreadAnswer, id.rawValue) }
    }
}
