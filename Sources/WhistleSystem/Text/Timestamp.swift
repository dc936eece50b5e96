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
        let fraction: Int = (milliseconds % 1000 + 1000) % 1000
        let time: tm = parts(using: gmtime_r)
        // Byte by byte, since a page of records holds a hundred of these.
        return String(unsafeUninitializedCapacity: 24) { text in
            var end: Int = 0
            func put(_ number: Int32, digits: Int, then separator: Unicode.Scalar) {
                var rest: Int32 = number
                for place in (0..<digits).reversed() {
                    text[end + place] = UInt8(ascii: "0") + UInt8(rest % 10)
                    rest /= 10
                }
                text[end + digits] = UInt8(ascii: separator)
                end += digits + 1
            }
            put(time.tm_year + 1900, digits: 4, then: "-")
            put(time.tm_mon + 1, digits: 2, then: "-")
            put(time.tm_mday, digits: 2, then: "T")
            put(time.tm_hour, digits: 2, then: ":")
            put(time.tm_min, digits: 2, then: ":")
            put(time.tm_sec, digits: 2, then: ".")
            put(Int32(fraction), digits: 3, then: "Z")
            return end
        }
    }

    /// "2026-03-01 09:30" on this machine's clock.
    package var localText: String {
        let time: tm = parts(using: localtime_r)
        let two: (Int32) -> String = { Int($0).padded(to: 2) }
        return
            "\(Int(time.tm_year + 1900).padded(to: 4))-\(two(time.tm_mon + 1))-\(two(time.tm_mday)) \(two(time.tm_hour)):\(two(time.tm_min))"
    }

    /// "2026-03-01T10:30:00.000+01:00": the moment, as this machine's clock shows it.
    package var zonedText: String {
        let minutes: Int = parts(using: localtime_r).tm_gmtoff / 60
        let clock: Substring = Date(milliseconds: milliseconds + minutes * 60_000).isoText.dropLast()
        return
            "\(clock)\(minutes < 0 ? "-" : "+")\((abs(minutes) / 60).padded(to: 2)):\((abs(minutes) % 60).padded(to: 2))"
    }

    /// Reads a date that starts with its year, from "2019" to "2019-04-12T18:30:05.25+02:00".
    /// With no zone, it is on this machine's clock. Nothing that could be read two ways is accepted.
    package init?(yearFirst text: String) {
        var reader: DateReader = DateReader(rest: Substring(text.trimmed))
        guard let milliseconds: Int = reader.read() else { return nil }
        self.init(milliseconds: milliseconds)
    }

    private func parts(
        using convert: (UnsafePointer<time_t>?, UnsafeMutablePointer<tm>?) -> UnsafeMutablePointer<tm>?
    ) -> tm {
        var seconds: time_t = time_t((Double(milliseconds) / 1000).rounded(.down))
        var parts: tm = tm()
        _ = convert(&seconds, &parts)
        return parts
    }
}
