/// The numbers that start the names of one folder's records. Only its neighbours show that "10 Harbour Lights" has a
/// track's number, and that "99 Lanterns" has none.
struct TrackNumbering: Sendable {
    private var numbers: Set<Int> = []
    private var hasLeadingZero: Bool = false
    private var isEveryNameNumbered: Bool = true

    private static let mostTracksOnADisc: Int = 40

    // Matching changes nothing in a pattern.
    private nonisolated(unsafe) static let pattern =
        #/(?<bracket>[(\[])?(?<disc>\d[-.](?=\d\d)|[A-D](?=\d\d?\D))?(?<number>\d{1,3})(?<gap>[)\].]?[ .-]+|[)\]])(?<title>.+)/#

    init(among names: [String]) {
        for name in names {
            // Some shops put the number after the artist and the album.
            let places: [Substring] = [name[...], name.split(separator: " - ").last ?? ""]
            guard
                let digits: Substring = places.lazy.compactMap({ $0.wholeMatch(of: TrackNumbering.pattern)?.number })
                    .first
            else {
                isEveryNameNumbered = false
                continue
            }
            numbers.insert(Int(digits) ?? 0)
            hasLeadingZero = hasLeadingZero || digits.hasPrefix("0")
        }
    }

    /// Drops "03 ", "3. ", "3 - ", "(3) " and "1-03 ", and any number that its tag or its neighbours vouch for.
    func withoutNumber(_ name: String, taggedAs track: Int?) -> String {
        guard let found = name.wholeMatch(of: TrackNumbering.pattern), let number = Int(found.number) else {
            return name
        }
        // As in "5-4-3-2-1" and "10.15 Saturday Night".
        if !found.gap.contains(" "), found.title.first?.isNumber == true { return name }
        let isMarked: Bool =
            found.number.hasPrefix("0") || found.bracket != nil || found.disc?.first?.isNumber == true
            || found.gap.count > 1
        // A "U2 - " or a "B52 - " would be lost.
        let isPlainlyATrack: Bool = isMarked && found.disc?.first?.isLetter != true
        return isPlainlyATrack || number == track || isInARun(number) ? String(found.title) : name
    }

    private func isInARun(_ number: Int) -> Bool {
        let hasNeighbour: Bool = numbers.contains(number - 1) || numbers.contains(number + 1)
        // Bands such as "3 Doors Down" may be neighbours by chance.
        let isOneOfThree: Bool = number >= 10 && (number - 2...number).contains { numbers.isSuperset(of: $0...$0 + 2) }
        let isOfAnAlbum: Bool = hasLeadingZero || numbers.contains(1) || numbers.contains(101)
        return isOneOfThree || (hasNeighbour && isOfAnAlbum)
            || (hasLeadingZero && isEveryNameNumbered && number <= TrackNumbering.mostTracksOnADisc)
    }
}
