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
            #/[-_ ,t(日]*(?:(?:at|um|a|a las?|as|alle|om|kl\.?) )?(?<hour>[0-2]\d|\d(?=[-_.:h時]))[-_.:h時]?(?<minute>[0-5]\d)(?:[-_.:m]?(?<second>[0-5]\d)(?:\d{3})?)?(?!\d) ?(?:(?<half>[ap])\.? ?m\b)?/#
    private nonisolated(unsafe) static let unixTime: Regex<(Substring, seconds: Substring)> =
        #/(?:^|final|\D(?=\d{13}))(?<seconds>1[2-9]\d{8})(?:\d{3})?(?!\d)/#

    /// In a form that `Date(yearFirst:)` reads. It has a zone only if the name's maker is known to use UTC.
    static func date(in fileName: String) -> String? {
        let name = String(
            String(LocalPath(fileName).stem.prefix(255)).folded.map { $0.isWhitespace ? " " : $0 })
        guard name.count(where: \.isNumber) >= 5 else { return nil }
        // The first, since "23.04.2019 10.05" holds "2019 10.05" too.
        let found: [Pattern.RegexOutput] = days.compactMap { name.firstMatch(of: $0)?.output }.filter {
            !readings(of: $0.day).isEmpty
        }
        if let (_, typed, rest) = found.min(by: { $0.day.startIndex < $1.day.startIndex }) {
            guard let day: String = day(typed, in: name) else { return nil }
            guard let time: String = time(rest, isAfterShortDay: typed.count == 6) else { return day }
            let isUTC: Bool =
                name.hasPrefix("gmt") || name.hasPrefix("pxl_") || (rest.hasPrefix("t") && rest.hasSuffix("z"))
            return "\(day) \(time)\(isUTC ? "Z" : "")"
        }
        let moment: Date? = name.firstMatch(of: unixTime).flatMap { Double($0.seconds) }.map(
            Date.init(timeIntervalSince1970:))
        return moment.flatMap { $0 < Date() ? $0.isoText : nil }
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
