import FoundationEssentials

/// When a recording was made, by its tags or else its name.
package struct RecordingDate {
    private let date: Date
    /// How many digits it was written with: four for a year, and more for a month, a day or a time.
    private let digits: Int

    private static let dateTags: [String] = [
        "date", "com.apple.quicktime.creationdate", "recordingdate", "date_recorded", "recordingtime", "creation_time",
        "creation_date", "year", "wm/year", "originaldate",
    ]
    /// Recorders with no clock write the start of an epoch.
    private static let epochs: [String] = ["1970-01-01", "1904-01-01", "1601-01-01"]

    /// `utcOffset` is that of the clock on which a time with no zone is read; nil for this machine's.
    package static func find(tags: [String: String], fileName: String?, utcOffset: Int? = nil) -> Date? {
        let tagged: [String] = dateTags.flatMap { tags[$0]?.split(separator: ";").map(\.trimmed) ?? [] }
        let named: String? = fileName.flatMap(DatedName.date)
        let all: [RecordingDate] = (tagged + [named ?? ""]).filter { !epochs.contains(where: $0.hasPrefix) }
            .compactMap { RecordingDate($0, utcOffset: utcOffset) }
        guard let first: RecordingDate = all.first else { return nil }
        // A bare year gives way to a day within it.
        let closer: RecordingDate? = all.first { $0.digits > 4 && $0.year == first.year }
        return (first.digits == 4 ? closer ?? first : first).date
    }

    private var year: Substring { date.isoText.prefix(4) }

    private init?(_ text: String, utcOffset: Int?) {
        let readings: [DateOrder: Date] = TypedDate.readings(of: text, utcOffset: utcOffset)
        let isPlain: Bool = Set(readings.values).count == 1 || TypedDate.isDotted(text)
        let plain: Date? = isPlain ? readings[.dayFirst] ?? readings.values.first : nil
        if let date: Date = Date(yearFirst: text, utcOffset: utcOffset).flatMap({ $0 < Date() + 86400 * 366 ? $0 : nil }
        ) ?? plain {
            (self.date, digits) = (date, text.count(where: \.isNumber))
        } else if case let years = Set(readings.values.map { $0.isoText.prefix(4) }), years.count == 1,
            let date: Date = Date(yearFirst: years.joined(), utcOffset: utcOffset)
        {
            // Of 03/04/2019, only the year is certain.
            (self.date, digits) = (date, 4)
        } else {
            return nil
        }
    }
}
