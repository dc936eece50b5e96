import FoundationEssentials

/// When a recording was made, by its tags or else its name.
package struct RecordingDate {
    private let date: Date
    /// How finely it was written: four for a year, six for a month, eight for a day, and more for a time.
    private let digits: Int

    private static let dateTags: [String] = [
        "date", "com.apple.quicktime.creationdate", "recordingdate", "date_recorded", "recordingtime", "creation_time",
        "creation_date", "year", "wm/year", "originaldate",
    ]
    /// Recorders with no clock write the start of an epoch.
    private static let epochs: [String] = [
        "1970-01-01", "1904-01-01", "1601-01-01", "2000-01-01T00:0", "2000-01-01 00:0",
    ]

    /// `utcOffset` is that of the clock on which a time is read if neither it nor the name has a zone; nil for this machine's.
    package static func find(tags: [String: String], fileName: String?, utcOffset: Int? = nil) -> Date? {
        let tagged: [String] = dateTags.flatMap { tags[$0]?.split(separator: ";").map(\.trimmed) ?? [] }
        let named: (text: String, utcOffset: Int?)? = fileName.flatMap(DatedName.date)
        let all: [RecordingDate] = (tagged + [named?.text ?? ""]).filter { !epochs.contains(where: $0.hasPrefix) }
            .compactMap { RecordingDate($0, utcOffset: named?.utcOffset ?? utcOffset) }
        guard let first: RecordingDate = all.first else { return nil }
        // A year, a month or a day gives way to a finer time within it.
        return all.reduce(first) { $1.digits > $0.digits && $0.holds($1) ? $1 : $0 }.date
    }

    private func holds(_ other: RecordingDate) -> Bool {
        if digits > 8 { return false }
        // A bare day is its noon.
        if digits > 6 { return abs(other.date.timeIntervalSince(date)) <= 43200 }
        return other.date.isoText.hasPrefix((date + 86400).isoText.prefix(digits == 4 ? 4 : 7))
    }

    private init?(_ text: String, utcOffset: Int?) {
        let readings: [DateOrder: Date] = TypedDate.readings(of: text, utcOffset: utcOffset)
        let isPlain: Bool = Set(readings.values).count == 1 || TypedDate.isDotted(text)
        let plain: Date? = isPlain ? readings[.dayFirst] ?? readings.values.first : nil
        if let date: Date = Date(yearFirst: text, utcOffset: utcOffset).flatMap({ $0 < Date() + 86400 * 366 ? $0 : nil }
        ) ?? plain {
            let numbers: Int = text.split { !$0.isNumber }.count + (text.contains(where: \.isLetter) ? 1 : 0)
            self.date = date
            digits = max(text.count(where: \.isNumber), 2 + 2 * numbers)
        } else if case let years = Set(readings.values.map { $0.isoText.prefix(4) }), years.count == 1,
            let date = Date(yearFirst: years.joined(), utcOffset: utcOffset)
        {
            // Of 03/04/2019, only the year is certain.
            self.date = date
            digits = 4
        } else {
            return nil
        }
    }
}
