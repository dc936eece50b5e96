import Glibc

/// A song, or an unsolved recording, that a search has found, and how sure it is.
struct Finding {
    enum Source: Sendable {
        case tune(Tune)
        case whistle(StoredWhistle)

        var tune: Tune? { if case .tune(let tune) = self { tune } else { nil } }
        var whistle: StoredWhistle? { if case .whistle(let whistle) = self { whistle } else { nil } }

        var id: String {
            switch self {
            case .tune(let tune): tune.id.rawValue
            case .whistle(let stored): stored.record.id.rawValue
            }
        }

        /// The main one first. An unsolved whistle has only its own, if that.
        var titles: [String] {
            switch self {
            case .tune(let tune): [tune.title] + (tune.otherTitles ?? [])
            case .whistle(let stored): [stored.record.answer?.title ?? stored.record.title].compactMap { $0 }
            }
        }

        /// None for an unsolved whistle.
        var names: [SongName] {
            whistle != nil && whistle?.record.answer == nil ? [] : titles.map { SongName($0, by: artist) }
        }

        var artist: String? {
            switch self {
            case .tune(let tune): tune.credit
            case .whistle(let stored): stored.record.answer?.artist
            }
        }
    }

    struct Place {
        let source: Source
        let offsetSeconds: Double
    }

    /// The log odds of a song for which a search has no evidence.
    private static let priorLogOdds: Double = -4.23

    /// Best first.
    private(set) var places: [Place]
    /// Each way in which it was found, the strongest first, with the log odds that this alone gives.
    private(set) var evidence: [(way: Match.Way, logOdds: Double)]
    /// An estimate, from 0 to 1, of the chance that this is the song.
    private(set) var certainty: Double
    /// The words that matched.
    var line: LyricLine?
    /// Those of its sources whose sound is only one loop or drone.
    var monotonousIDs: [String] = []
    private var names: SongKeys

    var hasName: Bool { !names.isEmpty }
    var isConfident: Bool { certainty >= Matcher.leastConfident }
    var isLikely: Bool { certainty >= Matcher.leastLikely }

    init(_ match: Matcher.Match<[Source]>) {
        places = match.places.flatMap { place in
            place.item.map { Place(source: $0, offsetSeconds: place.offsetSeconds) }
        }
        names = match.names
        certainty = match.certainty
        // A hum is never so sure that it outweighs the very sound of a record.
        let bounded: Double = min(max(certainty, 1e-9), 0.999)
        evidence = [(.melody, log(bounded / (1 - bounded)))]
    }

    init(_ reference: SongSearch.Reference, at offsetSeconds: Double, by way: Match.Way, logOdds: Float) {
        places = reference.item.map { Place(source: $0, offsetSeconds: offsetSeconds) }
        names = reference.names
        certainty = 1 / (1 + exp(-Double(logOdds)))
        evidence = [(way, Double(logOdds))]
    }

    /// Makes one of all that are of one song, adds up its evidence, and weighs that against the others'. Best first.
    static func combining(_ findings: [Finding]) -> [Finding] {
        let credited: [Finding] = joining(findings, by: { $0.names.credits + $0.places.map { "id " + $0.source.id } }) {
            _, _ in true
        }
        let songs: [Finding] = joining(credited, by: { Array($0.names.titles) }) { $0.isBorneOut(byNamesake: $1) }
        return songs.indices.map { index in
            var song: Finding = songs[index]
            let rival: Int? = songs.indices.first { $0 != index && song.isContradicted(by: songs[$0]) }
            let rivalLogOdds: Double = rival.map { songs[$0].logOdds } ?? -.infinity
            song.certainty = 1 / (1 + exp(-song.logOdds) + exp(rivalLogOdds - song.logOdds))
            let isOnlyALoop: Bool =
                song.line == nil && song.places.allSatisfy { song.monotonousIDs.contains($0.source.id) }
            if isOnlyALoop { song.certainty = min(song.certainty, 0.5) }
            return song
        }
    }

    /// Best first. Each goes with the strongest that shares a key with it, if `agree` says so.
    private static func joining(
        _ findings: [Finding], by keys: (Finding) -> [String], if agree: (Finding, Finding) -> Bool
    ) -> [Finding] {
        var songs: [Finding] = []
        var songByKey: [String: Int] = [:]
        for finding in findings.sorted(by: { $0.logOdds > $1.logOdds }) {
            let song: Int =
                keys(finding).compactMap { songByKey[$0] }.filter { agree(songs[$0], finding) }.min() ?? songs.count
            if song == songs.count { songs.append(finding) } else { songs[song].absorb(finding) }
            for key in keys(finding) where songByKey[key] == nil { songByKey[key] = song }
        }
        return songs.sorted { $0.logOdds > $1.logOdds }
    }

    /// A title alone is enough where different ways point to it, or where both have the words or the very sound.
    private func isBorneOut(byNamesake other: Finding) -> Bool {
        other.evidence.allSatisfy { theirs in
            guard evidence.contains(where: { $0.way == theirs.way }) else { return true }
            return theirs.way == .words ? other.isLikely : other.isConfident && !names.hasOtherArtist(than: other.names)
        }
    }

    /// What each way adds to the prior is independent of the others. A way that found little takes nothing away.
    private var logOdds: Double {
        evidence.dropFirst().reduce(evidence[0].logOdds) { $0 + max(0, $1.logOdds - Finding.priorLogOdds) }
    }

    /// The other is no stronger than this.
    private mutating func absorb(_ other: Finding) {
        line = line ?? other.line
        // One that fits no better than chance may be another song of the same name.
        guard other.logOdds > Finding.priorLogOdds else { return }
        // Where the clip was heard is more use than where its words are.
        let leads: Bool = other.isLikely && evidence.map(\.way) == [.words] && other.evidence[0].way != .words
        var seen: Set<String> = []
        places = (leads ? other.places + places : places + other.places).filter { seen.insert($0.source.id).inserted }
        names.formUnion(other.names)
        monotonousIDs += other.monotonousIDs
        let ways: [Match.Way] = evidence.map(\.way)
        evidence += other.evidence.filter { !ways.contains($0.way) }
    }

    /// Each way has already weighed its own songs against each other. An unsolved whistle may be of any song, and
    /// one person's wrong answer must not hide a tune.
    private func isContradicted(by other: Finding) -> Bool {
        let isSameWay: Bool = evidence[0].way == other.evidence[0].way
        return hasName && other.places.first?.source.tune != nil
            && (!isSameWay || (evidence[0].way != .excerpt && other.evidence.count > 1))
    }
}
