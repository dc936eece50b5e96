import FoundationEssentials

/// The dates that chat apps and recorders put in the names of files.
enum DatedName {
    private typealias Pattern = Regex<(Substring, day: Substring, rest: Substring)>

    // Matching changes nothing in a pattern.
    private nonisolated(unsafe) static let days: [Pattern] = [
        #/(?:^|\D)(?<day>(?:19|20)\d\d[-_.年]\d\d?[-_.月]\d\d?)(?!\d)(?<rest>.*)/#,
        #/^(?<day>20\d\d \d\d \d\d)(?!\d)(?<rest>.*)/#,
        #/(?:^|[^a-f\d]|rec|[g-z][a-f]+)(?<day>(?:199|20\d)\d[01]\d[0-3]\d)(?<rest>(?:\D|[0-2]\d[0-5]\d(?:[0-5]\d(?:\d{3})?)?(?!\d)|$).*)/#,
        #/(?:^|[^v\d])(?<day>\d\d?[-_.]\d\d?[-_.](?:19|20)\d\d)(?!\d)(?<rest>.*)/#,
        #/^(?<day>\d\d\.\d\d\.\d\d)(?<rest>(?: .*)?)$/#,
        // In another century, or after a dash, the number is a track's and the rest a title.
        #/(?:^|[^a-z\d])(?<day>(?:\d\d?[-_.]? ?[a-z]{3,9}|[a-z]{3,9}[-_. ]*\d\d?)[-_., ]+20\d\d)(?!\d)(?<rest>.*)/#,
        // Six digits alone could be any number, so they need a recorder's pattern around them.
        #/(?:^|_|[a-z ])(?<day>\d\d[01]\d[0-3]\d)(?<rest>[-_](?:\d{6}|\d{3,4})(?!\d).*)/#,
        #/ \d{3}_(?<day>\d\d[01]\d[0-3]\d)(?<rest>)$/#,
    ]
    private nonisolated(unsafe) static let clock:
        Regex<(Substring, hour: Substring, minute: Substring, second: Substring?, half: Substring?)> =
            #/
            [-_\ ,t(日]* (?:(?:at|um|a|a\ las?|as|alle|om|kl\.?)\ )?
            (?<hour>[0-2]\d|\d(?=[-_.:h時])) [-_.:h時]? (?<minute>[0-5]\d)
            (?:[-_.:m]? (?<second>[0-5]\d) (?:\d{3})?)? (?!\d)
            \ ? (?:(?<half>[ap])\.?\ ?m\b)?
            /#
    private nonisolated(unsafe) static let zone:
        Regex<(Substring, name: Substring?, sign: Substring?, hours: Substring?, minutes: Substring?)> =
            #/
            (?:[.,]\d{1,6})? [-_\ (]?? (?:(?<name>z|utc|gmt|[a-z]{2,3}t)(?![a-z]))?
            \ ? (?:(?<sign>[-+]) (?<hours>0\d|1[0-4]|\d(?!\d)) [:_.-]? (?<minutes>00|30|45)?)? (?![a-z\d])
            /#
    /// In minutes east of Greenwich. Those that mean several zones are left out.
    private static let zoneNames: [Substring: Int] = [
        "z": 0, "utc": 0, "gmt": 0, "west": 60, "bst": 60, "cet": 60, "cest": 120, "eet": 120, "eest": 180, "sast": 120,
        "jst": 540,
        "kst": 540, "awst": 480, "aest": 600, "aedt": 660, "nzst": 720, "nzdt": 780, "est": -300, "edt": -240,
        "cdt": -300, "mst": -420,
        "mdt": -360, "pst": -480, "pdt": -420, "akst": -540, "akdt": -480, "hst": -600,
    ]
    private nonisolated(unsafe) static let unixTime: Regex<(Substring, seconds: Substring)> =
        #/(?:^|final|\D(?=\d{13}))(?<seconds>1[2-9]\d{8})(?:\d{3})?(?!\d)/#

    /// The text is in a form that `Date(yearFirst:)` reads. The offset is that of a zone that follows the time.
    static func date(in fileName: String) -> (text: String, utcOffset: Int?)? {
        let name = String(
            String(LocalPath(fileName).stem.prefix(255)).folded.map { $0.isWhitespace ? " " : $0 })
        guard name.count(where: \.isNumber) >= 5 else { return nil }
        // The first, since "23.04.2019 10.05" holds "2019 10.05" too.
        let found: [Pattern.RegexOutput] = days.compactMap { name.firstMatch(of: $0)?.output }.filter {
            !readings(of: $0.day).isEmpty
        }
        if let (_, typed, rest) = found.min(by: { $0.day.startIndex < $1.day.startIndex }) {
            guard let day: String = day(typed, in: name) else { return nil }
            guard let time: String = time(rest, isAfterShortDay: typed.count == 6) else { return (day, nil) }
            let isUTC: Bool = name.hasPrefix("gmt") || name.hasPrefix("pxl_")
            return ("\(day) \(time)\(isUTC ? "Z" : "")", utcOffset(after: rest, in: fileName))
        }
        let moment: Date? = name.firstMatch(of: unixTime).flatMap { Double($0.seconds) }.map(
            Date.init(timeIntervalSince1970:))
        return moment.flatMap { $0 < Date() ? ($0.isoText, nil) : nil }
    }

    /// "West" is a place and "-01" a take's number, so a zone's name needs capitals, and a bare minus its minutes.
    private static func utcOffset(after time: Substring, in fileName: String) -> Int? {
        guard let end: Substring.Index = time.prefixMatch(of: clock)?.range.upperBound else { return nil }
        let matches: [Substring] = [time[end...], time[end...].drop(while: "-_ (".contains)]
        for (_, name, sign, hours, minutes) in matches.compactMap({ $0.prefixMatch(of: zone)?.output }) {
            let named: Int? = name.flatMap {
                zoneNames[$0] == 0 || fileName.includes($0.uppercased()) ? zoneNames[$0] : nil
            }
            let distance: Int = (hours.flatMap { Int($0) } ?? 0) * 60 + (minutes.flatMap { Int($0) } ?? 0)
            let isCounted: Bool = sign == "-" && minutes == nil && (name == nil || name == "z" || hours?.count == 2)
            if sign != nil, !isCounted, name == nil || named == 0 { return sign == "-" ? -distance : distance }
            if let named { return named }
        }
        return nil
    }

    private static func readings(of typed: Substring) -> [DateOrder: Date] {
        let isShort: Bool = typed.count == 6 && typed.allSatisfy(\.isNumber)
        return TypedDate.readings(of: (isShort ? "20" : "") + typed.map { "_ ".contains($0) ? "-" : $0 }, utcOffset: 0)
    }

    /// Nil for one that is still to come, or can be read in two ways.
    private static func day(_ typed: Substring, in name: String) -> String? {
        let readings: [DateOrder: Date] = readings(of: typed)
        // Telegram's exports have the day first.
        let isDayFirst: Bool = TypedDate.isDotted(String(typed)) || name.includes("@" + typed)
        let isAmbiguous: Bool = Set(readings.values).count != 1
        if isAmbiguous && !isDayFirst { return nil }
        let date: Date? = isAmbiguous ? readings[.dayFirst] : readings.values.first
        return date.flatMap { $0 < Date() + 2 * 86400 ? String($0.isoText.prefix(10)) : nil }
    }

    private static func time(_ rest: Substring, isAfterShortDay: Bool) -> String? {
        guard let (_, hour, minute, second, half) = rest.prefixMatch(of: clock)?.output, let number: Int = Int(hour),
            number < 24
        else { return nil }
        // 190423_0012 is a twelfth take, and 190423_1805 a time.
        if second == nil, number < 5, isAfterShortDay || rest.dropFirst().prefix(4).allSatisfy(\.isNumber) {
            return nil
        }
        return "\(half.map { number % 12 + ($0 == "p" ? 12 : 0) } ?? number):\(minute):\(second ?? "00")"
    }
}
