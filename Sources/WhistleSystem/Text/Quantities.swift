/// Sizes as people write them.
package enum ByteCount {
    private static let units: [String: Double] = [
        "": 1, "b": 1, "byte": 1, "bytes": 1, "k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9,
        "t": 1e12, "tb": 1e12, "kib": 0x1p10, "mib": 0x1p20, "gib": 0x1p30, "tib": 0x1p40,
    ]

    package static func text(_ bytes: Int) -> String {
        let scales: [(name: String, size: Double)] = [("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("KB", 1e3)]
        guard let scale = scales.first(where: { Double(bytes) >= $0.size }) else { return counted(bytes, "byte") }
        let value: Double = Double(bytes) / scale.size
        return "\(value.text(decimals: value < 100 ? 1 : 0)) \(scale.name)"
    }

    /// Reads "200MB", "1.5 GiB" or "4096".
    package static func parse(_ text: String) -> Int? {
        quantity(text, units: units).flatMap { Int(exactly: $0.rounded()) }
    }
}

/// Lengths of time as people write them.
package enum TimeSpan {
    private static let units: [String: Double] = [
        "": 1, "ms": 0.001, "s": 1, "sec": 1, "second": 1, "seconds": 1, "m": 60, "min": 60, "minute": 60,
        "minutes": 60, "h": 3600, "hour": 3600, "hours": 3600, "d": 86400, "day": 86400, "days": 86400,
    ]

    /// "0.5 s", "10 min" or "4 h".
    package static func text(_ seconds: Double) -> String {
        if seconds >= 2 * 86400 { return "\((seconds / 86400).text(decimals: 1)) days" }
        if seconds >= 3600 { return "\((seconds / 3600).text(decimals: 2)) h" }
        return seconds >= 120 ? "\((seconds / 60).text(decimals: 1)) min" : "\(seconds.text(decimals: 2)) s"
    }

    /// "0:07" or "1:02:03".
    package static func clock(_ seconds: Double) -> String {
        let whole: Int = Int(exactly: seconds.rounded()) ?? 0
        let rest: String = (whole % 60).padded(to: 2)
        return whole < 3600 ? "\(whole / 60):\(rest)" : "\(whole / 3600):\((whole / 60 % 60).padded(to: 2)):\(rest)"
    }

    /// Reads "90", "1.5min" or "1:30".
    package static func parse(_ text: String) -> Double? {
        let parts: [Double?] = text.split(separator: ":", omittingEmptySubsequences: false).map {
            quantity(String($0), units: ["": 1])
        }
        guard (2...3).contains(parts.count), !parts.contains(nil) else { return quantity(text, units: units) }
        return parts.reduce(0) { $0 * 60 + ($1 ?? 0) }
    }
}

private func quantity(_ text: String, units: [String: Double]) -> Double? {
    let text: String = text.trimmed.lowercased()
    let digits: Substring = text.prefix { $0.isASCII && ($0.isNumber || $0 == ".") }
    guard let number: Double = Double(digits), let unit: Double = units[text.dropFirst(digits.count).trimmed] else {
        return nil
    }
    return number * unit < 1e18 ? number * unit : nil
}

/// "1 file" or "2 files".
package func counted(_ count: Int, _ singular: String, _ plural: String? = nil) -> String {
    "\(count) \(count == 1 ? singular : plural ?? singular + "s")"
}

extension Double {
    /// Rounded, with no trailing zeros.
    package func text(decimals: Int) -> String {
        let scale: Double = (0..<decimals).reduce(1) { scale, _ in scale * 10 }
        let rounded: Double = (self * scale).rounded() / scale
        return Int(exactly: rounded).map(String.init) ?? String(rounded)
    }
}

extension Int {
    package func padded(to width: Int) -> String {
        let digits = String(self)
        return String(repeating: "0", count: Swift.max(0, width - digits.count)) + digits
    }
}
