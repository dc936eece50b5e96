import FoundationEssentials
import Glibc

extension Date {
    /// Now, to the millisecond, which is as finely as times are stored.
    package static var timestamp: Date { Date(milliseconds: Date().milliseconds) }

    package init(milliseconds: Int) { self.init(timeIntervalSince1970: Double(milliseconds) / 1000) }

    /// Since 1970, held within the years 1 to 9999 so that it can always be written as text.
    package var milliseconds: Int {
        Int((Double.minimum(Double.maximum(timeIntervalSince1970, -62_135_596_800), 253_402_300_799) * 1000).rounded())
    }

    /// "2026-03-01T09:30:00.000Z".
    package var isoText: String {
        // Foundation's formatter is slower, and its calendar is Julian before 1582.
        var seconds: time_t = wholeSeconds
        var parts: tm = tm()
        gmtime_r(&seconds, &parts)
        let fraction: String = (milliseconds - 1000 * seconds).padded(to: 3)
        return "\(parts.day)T\(parts.clock):\(Int(parts.tm_sec).padded(to: 2)).\(fraction)Z"
    }

    /// "2026-03-01 09:30" on this machine's clock.
    package var localText: String {
        let parts: tm = localParts
        return "\(parts.day) \(parts.clock)"
    }

    /// "2026-03-01T10:30:00.000+01:00": the moment, as this machine's clock shows it.
    package var zonedText: String {
        let minutes: Int = utcOffset
        let clock: Substring = Date(milliseconds: milliseconds + minutes * 60_000).isoText.dropLast()
        return
            "\(clock)\(minutes < 0 ? "-" : "+")\((abs(minutes) / 60).padded(to: 2)):\((abs(minutes) % 60).padded(to: 2))"
    }

    /// Reads a date that starts with its year, from "2019" to "2019-04-12T18:30:05.25+02:00".
    /// With no zone, it is on this machine's clock. Nothing that could be read two ways is accepted.
    package init?(yearFirst text: String) { self.init(yearFirst: text, utcOffset: nil) }

    /// `utcOffset` is another clock's, in minutes east of Greenwich.
    package init?(yearFirst text: String, utcOffset: Int?) {
        var reader = DateReader(rest: Substring(text.trimmed), utcOffset: utcOffset)
        guard let milliseconds: Int = reader.read() else { return nil }
        self.init(milliseconds: milliseconds)
    }

    /// How many minutes this machine's clock was east of Greenwich then.
    package var utcOffset: Int { localParts.tm_gmtoff / 60 }

    private var wholeSeconds: time_t { time_t((Double(milliseconds) / 1000).rounded(.down)) }

    private var localParts: tm {
        var seconds: time_t = wholeSeconds
        var parts: tm = tm()
        localtime_r(&seconds, &parts)
        return parts
    }
}

extension tm {
    fileprivate var day: String {
        "\(Int(tm_year + 1900).padded(to: 4))-\(Int(tm_mon + 1).padded(to: 2))-\(Int(tm_mday).padded(to: 2))"
    }

    fileprivate var clock: String { "\(Int(tm_hour).padded(to: 2)):\(Int(tm_min).padded(to: 2))" }
}
