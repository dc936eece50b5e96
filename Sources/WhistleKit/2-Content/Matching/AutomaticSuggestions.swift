/// Has the matcher listen again to the caller's own whistle, and suggest its song if it is sure.
public struct SuggestSong: Request {
    /// The whistle as it was before the matcher ran.
    public typealias Response = Whistle
    public let whistle: Whistle.ID

    public init(for whistle: Whistle.ID) { self.whistle = whistle }
}

extension SuggestSong: WriteOperation {
    func run(in context: Context) throws -> Whistle {
        let own: Whistle = try context.whistles.requireOwned([whistle], to: "ask the matcher for a suggestion")[0]
            .record
        try context.jobs.schedule(.suggestSong, whistle.rawValue, isAwaited: true)
        return own
    }
}

/// Suggestions that the matcher makes unasked.
extension Library {
    /// Suggests the songs that an open whistle confidently matches: the best tune's, and those of solved whistles.
    func suggestSong(for id: Whistle.ID) throws {
        let songs: [[Finding.Place]] = try confidentSongs(for: id, tunes: .all)
        let bestTune: Int? = songs.firstIndex { $0.contains { $0.source.whistle == nil } }
        // A suggestion from a tune stays, while one from a whistle goes with that whistle's answer.
        let found: [Finding.Place] = songs.enumerated().compactMap { index, places in
            places.first { ($0.source.whistle == nil) == (index == bestTune) }
        }
        try suggest(found, on: id)
    }

    /// Offers a solved whistle's answer to the open whistles that sound like it.
    func spreadAnswer(of id: Whistle.ID) throws {
        var asked: Set<Whistle.ID> = []
        var misses: Int = 0
        // The search from the answer only says whom to ask, best first. Each is judged by its own sound.
        while misses < 5, case let similar = try openWhistles(like: id).filter({ !asked.contains($0) }),
            !similar.isEmpty
        {
            for target in similar where misses < 5 {
                asked.insert(target)
                let found: [Finding.Place] = try confidentSongs(for: target, tunes: .none).joined().filter {
                    $0.source.whistle?.record.id == id
                }
                try suggest(found, on: target, announcedAs: "answer of \(id)")
                misses = found.isEmpty ? misses + 1 : 0
            }
        }
    }

    /// What is suggested for a new upload is shown with it, and needs no notice.
    private func suggest(_ places: [Finding.Place], on id: Whistle.ID, announcedAs occasion: String? = nil) throws {
        if places.isEmpty { return }
        try writeUnsigned { context in
            if let occasion { context.occasion = occasion }
            for place in places {
                try context.addAutomaticSuggestion(on: id, from: place, isAnnounced: occasion != nil)
            }
        }
    }

    private func confidentSongs(for id: Whistle.ID, tunes: SongSearch.Tunes) throws -> [[Finding.Place]] {
        try search(from: "w.id = \(id) AND answer.id IS NULL", tunes: tunes, amongSolved: true) {
            Access.wholeAudienceMayList(of: $0)
        }.filter(\.isConfident).map { $0.places.filter { $0.source.names.first?.isPlaceholder != true } }
    }

    /// One shortlist of those that do not have the answer yet.
    private func openWhistles(like id: Whistle.ID) throws -> [Whistle.ID] {
        try search(from: "w.id = \(id) AND answer.id IS NOT NULL", tunes: .none, amongSolved: false) { source in
            let answer = SongName(source.record.answer?.title ?? "", by: source.record.answer?.artist)
            return """
                \(Access.mightAllList(source)) AND NOT EXISTS (SELECT 1 FROM suggestion WHERE whistle = w.seq
                AND title_key = \(answer.key) AND coalesce(artist, '') IN ('', \(source.record.answer?.artist ?? "")))
                """
        }.flatMap(\.places).compactMap(\.source.whistle?.record.id)
    }

    /// Searches with a whistle's sound and words, on nobody's behalf: `recordings` must take its condition from `Access`.
    private func search(
        from condition: SQL, tunes: SongSearch.Tunes, amongSolved: Bool, recordings: (StoredWhistle) -> SQL
    ) throws -> [Finding] {
        guard let asset: AssetID = try read({ try $0.whistles.all(where: condition).first?.asset }) else { return [] }
        try retrackStaleRecordings(only: asset, Cancellation())
        try findPeaks(of: asset, Cancellation())
        try prepareToSearch(tunes: tunes != .none, recordings: true, Cancellation())
        return try read { context in
            guard let whistle: StoredWhistle = try context.whistles.all(where: condition).first else { return [] }
            return try SongSearch(
                context: context, tunes: tunes, recordings: recordings(whistle), solvedStates: [amongSolved]
            )
            .findings(for: Clues(of: whistle, in: context))
        }
    }
}

extension Context {
    /// The search ran outside this transaction, so its grounds are checked again.
    fileprivate func addAutomaticSuggestion(
        on id: Whistle.ID, from place: Finding.Place, isAnnounced: Bool
    ) throws {
        guard let target: StoredWhistle = try whistles.all(where: "w.id = \(id) AND answer.id IS NULL").first,
            let new: SuggestionTable.New = try suggestion(from: place, for: target),
            try !suggestions.hasConsidered(tunes.name(new.title, by: new.artist), on: target.seq)
        else { return }
        try suggestions.insert(new, on: target.seq, isAnnounced: isAnnounced)
    }

    private func suggestion(from place: Finding.Place, for target: StoredWhistle) throws -> SuggestionTable.New? {
        switch place.source {
        case .tune(let tune):
            guard let seq: Int = try transaction.value("SELECT seq FROM tune WHERE id = \(tune.id)") else { return nil }
            return SuggestionTable.New(
                title: tune.title, artist: tune.credit, writtenBy: nil, isAutomatic: true, fromTune: seq,
                offsetSeconds: place.offsetSeconds)
        case .whistle(let source):
            let answer: Row? = try transaction.rows(
                """
                SELECT s.* FROM \(SuggestionTable.tables) WHERE s.id = \(source.record.answer?.suggestion)
                AND s.state = 'accepted' AND NOT \(SuggestionTable.isByTheBanned) AND \(Access.wholeAudienceMayList(of: target))
                """
            ).first
            return try answer.map {
                try SuggestionTable.New(
                    title: $0["title"], artist: $0["artist"], writtenBy: $0["written_by"], isAutomatic: true,
                    fromAnswer: $0["seq"], offsetSeconds: place.offsetSeconds)
            }
        }
    }
}
