import Glibc

/// Reads a date that starts with its year. The toolchain's ISO 8601 parser cannot: it needs the seconds and a zone,
/// knows no local time without ICU, and takes 31 February and "+02:99".
struct DateReader {
    var rest: Substring
    /// Minutes east of Greenwich, for a time with no zone; nil for this machine's clock.
    let utcOffset: Int?

    mutating func read() -> Int? {
        guard let year: Int32 = number(digits: 4, after: ""), year > 0 else { return nil }
        var parts: tm = tm()
        parts.tm_year = year - 1900
        parts.tm_mon = (number(digits: 2, after: "-/.:") ?? 1) - 1
        parts.tm_mday = number(digits: 2, after: "-/.:") ?? 1
        let hour: Int32? = number(digits: 2, after: "T _")
        // A bare day means its noon, which is the same day in nearly every zone.
        parts.tm_hour = hour ?? 12
        parts.tm_min = number(digits: 2, after: ":-.") ?? 0
        parts.tm_sec = number(digits: 2, after: ":-.") ?? 0
        let fraction: Int = readFraction()
        let zone: Int? = (hour == nil ? nil : readZone()) ?? utcOffset.map { 60 * $0 }

        var normalised: tm = parts
        let universal: time_t = timegm(&normalised)
        guard rest.isEmpty, normalised.tm_mon == parts.tm_mon, normalised.tm_mday == parts.tm_mday,
            normalised.tm_min == parts.tm_min
        else { return nil }
        parts.tm_isdst = -1
        return (zone.map { universal - $0 } ?? mktime(&parts)) * 1000 + fraction
    }

    /// A number after one of the separators, where leading zeros are optional, or after none, where they are not.
    private mutating func number(digits: Int, after separators: String) -> Int32? {
        let isSeparated: Bool = rest.first.map(separators.contains) ?? false
        let found: Substring = rest.dropFirst(isSeparated ? 1 : 0).prefix(digits).prefix { $0.isASCII && $0.isNumber }
        guard found.count == digits || isSeparated, let value: Int32 = Int32(found) else { return nil }
        rest = rest[found.endIndex...]
        return value
    }

    private mutating func readFraction() -> Int {
        guard rest.first == "." else { return 0 }
        let digits: Substring = rest.dropFirst().prefix { $0.isASCII && $0.isNumber }
        rest = rest[digits.endIndex...]
        return Int((digits + "000").prefix(3)) ?? 0
    }

    /// Seconds east of Greenwich.
    private mutating func readZone() -> Int? {
        rest = rest.drop { $0 == " " }
        if rest == "Z" || rest == "UTC" {
            rest = ""
            return 0
        }
        let sign: Int = rest.first == "-" ? -1 : 1
        let whole: Substring = rest
        guard let hours: Int32 = number(digits: 2, after: "+-") else { return nil }
        let minutes: Int32 = number(digits: 2, after: ":") ?? 0
        guard hours < 24, minutes < 60 else {
            // Left unread, it spoils the whole date.
            rest = whole
            return nil
        }
        return sign * Int(hours * 3600 + minutes * 60)
    }
}
