/// Says what can be played to check a suggestion: what the matcher found it in, or else a tune of its name.
public struct GetSuggestionSource: Request {
    public typealias Response = Suggestion.Source
    public let id: Suggestion.ID

    public init(_ id: Suggestion.ID) { self.id = id }
}

extension GetSuggestionSource: ReadOperation {
    private static let tunesCompared: Int = 50

    func run(in context: Context) throws -> Suggestion.Source {
        let guess: Suggestion = try context.suggestions.requireVisible(id).record
        if let source: Suggestion.Source = guess.source { return source }
        let namesakes: [Tune] = try tunes(namedLike: guess, in: context).filter { $0.preview != .nothing }
        guard let best: Tune = namesakes.first(where: { $0.preview == .record }) ?? namesakes.first else {
            throw Problem(
                .notFound, "Suggestion \(id) has nothing to play.",
                hint: "The library does not know that song. Try its link or a search.")
        }
        // Nothing has matched, so it starts where the melody does.
        let start: Float = try context.tunes.tune(best.id).melody.notes.first?.start ?? 0
        return Suggestion.Source(best, at: Double(start).rounded(.down))
    }

    /// Any version of the song, unless both name an artist and those differ.
    private func tunes(namedLike guess: Suggestion, in context: Context) throws -> [Tune] {
        let song: SongName = try context.tunes.name(guess.title, by: guess.artist)
        let hasTitle: SQL = song.readings.map { SongName.isTitle($0.title) }.joined(" OR ")
        return try context.transaction.rows(
            "SELECT \(TuneTable.columns) FROM \(TuneTable.tables) WHERE \(hasTitle) ORDER BY t.title_key LIMIT \(Self.tunesCompared)"
        ).map(context.tunes.tune).filter { SongName($0.title, by: $0.artist).mayBe(song) }
    }
}

extension Suggestion.Source {
    init(_ tune: Tune, at seconds: Double) {
        self.init(kind: .tune, id: tune.id.rawValue, book: tune.book, offsetSeconds: seconds, preview: tune.preview)
    }
}
