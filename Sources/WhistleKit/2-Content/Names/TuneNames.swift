/// What a tune is called, and by whom it is. Its keys are a stored format, so whatever is added must be optional.
struct TuneNames: Codable, Hashable, Sendable {
    var title: String
    var otherTitles: [String]?
    var composer: String?
    var artist: String?
    var album: String?

    /// Whom the song is known by, but never a placeholder such as "Unknown Artist".
    var credit: String? { [artist, composer].compactMap { $0 }.first { !ArtistName.isPlaceholder($0) } }

    /// With what it lacks taken from other names.
    func completed(by other: TuneNames) -> TuneNames {
        TuneNames(
            title: title, otherTitles: otherTitles ?? other.otherTitles, composer: composer ?? other.composer,
            artist: artist ?? other.artist, album: album ?? other.album)
    }

    /// With each name that someone changed, when they made `corrected` out of `original`.
    func keeping(_ corrected: TuneNames, madeOf original: TuneNames) -> TuneNames {
        func choose<Name: Equatable>(_ name: KeyPath<TuneNames, Name>) -> Name {
            (corrected[keyPath: name] == original[keyPath: name] ? self : corrected)[keyPath: name]
        }
        return TuneNames(
            title: choose(\.title), otherTitles: choose(\.otherTitles), composer: choose(\.composer),
            artist: choose(\.artist), album: choose(\.album))
    }
}
