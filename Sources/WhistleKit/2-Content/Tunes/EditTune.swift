/// Corrects a tune's names. A scan leaves alone each that differs from its file's. For administrators.
/// Nil leaves a name as it is, and empty text clears it.
public struct EditTune: Request {
    public typealias Response = Tune
    public let id: Tune.ID
    public var title: String?
    public var otherTitles: [String]?
    public var composer: String?
    public var artist: String?
    public var album: String?
    /// First goes back to the names that its file gave.
    public var reset: Bool?

    public init(_ id: Tune.ID, title: String? = nil, artist: String? = nil) {
        self.id = id
        self.title = title
        self.artist = artist
    }
}

extension EditTune: WriteOperation {
    func run(in context: Context) throws -> Tune {
        try context.access.requireAdministrator(to: "change tunebooks")
        guard let old: TuneTable.Saved = try context.tunes.saved(where: "t.id = \(id)") else {
            throw Problem.noTune(id.rawValue)
        }
        try StarterBook.refuseChanges(to: old.tune.book)
        let before: TuneNames = (reset == true ? old.uncorrected : nil) ?? old.tune.names
        let typed: TuneNames = TuneNames(
            title: title ?? before.title, otherTitles: otherTitles, composer: composer, artist: artist, album: album
        )
        .completed(by: before)
        try context.tunes.correct(old, to: NewTune(typed, source: "", notes: []).checked(against: context.limits).names)
        let tune: Tune = try context.tunes.tune(id).tune
        try context.suggestions.rename(after: tune)
        return tune
    }
}
