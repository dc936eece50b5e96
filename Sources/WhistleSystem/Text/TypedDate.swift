import FoundationEssentials

/// The order of the numbers in a date such as 01/02/03.
public struct DateOrder: OpenSet, ListedSet {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static let dayFirst: DateOrder = DateOrder(rawValue: "dmy")
    public static let monthFirst: DateOrder = DateOrder(rawValue: "mdy")
    public static let yearFirst: DateOrder = DateOrder(rawValue: "ymd")
    public static let all: [DateOrder] = [.dayFirst, .monthFirst, .yearFirst]
}

/// Dates as people and spreadsheets write them.
package enum TypedDate {
    private static let months: [String] = [
        "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
        "december",
    ]
    private static let weekdays: [String] = [
        "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
    ]

    /// What the text means in each order that gives it a meaning. One that says its own order means the same in all.
    package static func readings(of typed: String, utcOffset: Int? = nil) -> [DateOrder: Date] {
        func inEveryOrder(_ date: Date) -> [DateOrder: Date] { DateOrder.all.reduce(into: [:]) { $0[$1] = date } }
        let thisYear: Int = Int(Date().isoText.prefix(4)) ?? 0
        // From before sound was recorded, or the far future, it is some other number.
        func possible(_ text: String) -> Date? {
            Int(text.prefix(4)).flatMap {
                (1850...thisYear + 20).contains($0) ? Date(yearFirst: text, utcOffset: utcOffset) : nil
            }
        }
        if let date: Date = possible(typed.trimmed) { return inEveryOrder(date) }
        guard typed.utf8.count < 100, let (day, time) = splitOffTime(typed.folded),
            let (numbers, month) = parts(of: day)
        else { return [:] }
        func date(year: Substring, month: Substring, day: Substring) -> Date? {
            guard let short: Int = Int(year), [2, 4].contains(year.count), month.count <= 2, day.count <= 2 else {
                return nil
            }
            // A recording was made in the past.
            let whole: Int = year.count == 4 ? short : thisYear - (thisYear - short) % 100
            return possible("\(whole)-\(month)-\(day)\(time)")
        }
        var readings: [DateOrder: Date] = [:]
        switch (numbers.count, month.map { Substring(String($0)) }) {
        case (3, nil):
            readings[.dayFirst] = date(year: numbers[2], month: numbers[1], day: numbers[0])
            readings[.monthFirst] = date(year: numbers[2], month: numbers[0], day: numbers[1])
            readings[.yearFirst] = date(year: numbers[0], month: numbers[1], day: numbers[2])
            if numbers[0].count == 4 { return readings[.yearFirst].map(inEveryOrder) ?? [:] }
        case (2, let month?):
            readings[.dayFirst] = date(year: numbers[1], month: month, day: numbers[0])
            readings[.monthFirst] = readings[.dayFirst]
            readings[.yearFirst] = date(year: numbers[0], month: month, day: numbers[1])
            if numbers.contains(where: { $0.count == 4 }) { return readings.values.first.map(inEveryOrder) ?? [:] }
        case (2, nil) where numbers[1].count == 4:
            return date(year: numbers[1], month: numbers[0], day: "1").map(inEveryOrder) ?? [:]
        case (1, let month?) where numbers[0].count == 4:
            return date(year: numbers[0], month: month, day: "1").map(inEveryOrder) ?? [:]
        default: break
        }
        return readings
    }

    /// Whether it is written as 04.03.2025 is, which wherever that is usual means the day first.
    package static func isDotted(_ typed: String) -> Bool {
        typed.trimmed.prefix { $0.isNumber || ". ".contains($0) }.count { $0 == "." } >= 2
    }

    /// The first and last moments of the year, month or day that the text names, or the one moment if it has a time.
    package static func period(_ text: String) -> ClosedRange<Date>? {
        guard let moment: Date = Date(yearFirst: text) else { return nil }
        let day = String(moment.localText.prefix(10))
        let (first, lasts): (String, [String])
        switch (text.split { !$0.isNumber }.count, text.count(where: \.isNumber)) {
        case (1, 4):
            first = day
            lasts = [day.prefix(4) + "-12-31"]
        case (2, ...6), (1, 6):
            first = day
            lasts = (28...31).reversed().map { "\(day.prefix(7))-\($0)" }
        case (...3, ...8):
            first = day
            lasts = [day]
        default: return moment...moment
        }
        guard let start: Date = Date(yearFirst: first + " 00:00"),
            let end: Date = lasts.lazy.compactMap({ Date(yearFirst: $0 + " 23:59:59.999") }).first, start <= end
        else { return nil }
        return start...end
    }

    /// The time is given as `Date(yearFirst:)` reads it, with a space before it.
    private static func splitOffTime(_ text: String) -> (day: Substring, time: String)? {
        guard let colon: String.Index = text.firstIndex(of: ":") else { return (text[...], "") }
        let day: Substring = text[
            ..<(text[..<colon].lastIndex { !$0.isNumber }.map(text.index(after:)) ?? text.startIndex)]
        guard var hour: Int = Int(text[day.endIndex..<colon]) else { return nil }
        let minutes: Substring = text[colon...].prefix { $0.isNumber || $0 == ":" || $0 == "." }
        var rest: String = text[minutes.endIndex...].filter { $0 != "." && $0 != " " }
        if rest == "uhr" { rest = "" }
        if rest.hasPrefix("am") || rest.hasPrefix("pm") {
            guard (1...12).contains(hour) else { return nil }
            hour = hour % 12 + (rest.hasPrefix("pm") ? 12 : 0)
            rest.removeFirst(2)
        }
        // C's own format, which many recorders write, has the year last.
        if rest.count == 4, Int(rest) != nil, rest.allSatisfy(\.isNumber) { return (day + rest, " \(hour)\(minutes)") }
        return (day, " \(hour)\(minutes)\(rest == "gmt" ? "Z" : rest.uppercased())")
    }

    /// Nil when there is a word that has no place in a date.
    private static func parts(of text: Substring) -> (numbers: [Substring], month: Int?)? {
        var month: Int?
        for word in text.split(whereSeparator: { !$0.isLetter }) {
            if word.count >= 3, let index: Int = months.firstIndex(where: { $0.hasPrefix(word) }), month == nil {
                month = index + 1
            } else if !["st", "nd", "rd", "th", "of", "at", "t", "年", "月", "日"].contains(word),
                word.count < 3 || !weekdays.contains(where: { $0.hasPrefix(word) })
            {
                return nil
            }
        }
        return (text.split { !$0.isASCII || !$0.isNumber }, month)
    }
}
