import WhistleSystem

enum ABCFields {
    /// "3/8" as a number of whole notes.
    static func fraction(_ text: some StringProtocol) -> Double? {
        let parts: [Int?] = text.split(separator: "/").map { Int($0.trimmed) }
        guard let top: Int = parts.first ?? nil, let bottom: Int = parts.count == 1 ? 1 : parts[1], top > 0, bottom > 0
        else { return nil }
        return Double(top) / Double(bottom)
    }

    /// Reads "6/8", "C|" or "(2+3)/8". Nil for free metre.
    static func metre(_ text: String) -> (beats: Int, unit: Int)? {
        if text.hasPrefix("C") { return text.hasPrefix("C|") ? (2, 2) : (4, 4) }
        guard let (top, bottom) = text.splitOnce(at: "/"), let unit: Int = Int(bottom.prefix(while: \.isNumber)),
            unit > 0
        else { return nil }
        let beats: Int = top.split { !$0.isNumber }.compactMap { UInt8($0) }.reduce(0) { $0 + Int($1) }
        return beats > 0 ? (beats, unit) : nil
    }

    /// Seconds for a whole note, from "1/4=120", "\"Lively\" 3/8=100" or an old-style "120". Nil for words alone.
    static func tempo(_ text: String, unit: Double) -> Double? {
        let bare: String = text.split(separator: "\"", omittingEmptySubsequences: false).enumerated()
            .filter { $0.offset.isMultiple(of: 2) }.map(\.element).joined().trimmed
        let (beats, rate): (String, String) = bare.splitOnce(at: "=") ?? ("", bare)
        let beat: Double = beats.split(separator: " ").compactMap(fraction).reduce(0, +)
        guard let perMinute: Int = Int(rate.prefix(while: \.isNumber)), perMinute > 0 else { return nil }
        // By the standard a bare number counts unit notes, but people who write one below 200 nearly always mean quarters.
        let assumed: Double =
            beats.isEmpty && perMinute <= 200 ? max(unit, 0.25) : unit * (Double(beats.dropFirst()) ?? 1)
        let seconds: Double = 60 / (Double(perMinute) * (beat > 0 ? beat : assumed))
        return (0.05...60).contains(seconds) ? seconds : nil
    }

    /// Spells out an order of parts: "A2(BC)2" is AABCBC. Nil when the field is only a remark.
    static func partOrder(_ text: String) throws(TuneFault) -> [Character]? {
        var groups: [[Character]] = [[]]
        var last: [Character] = []
        var rest = Substring(text)
        while let character: Character = rest.popFirst() {
            switch character {
            case "A"..."Z": last = [character]
            case "(":
                guard groups.count <= 20 else { throw TuneFault("Its parts are nested more than 20 deep.") }
                groups.append([])
                continue
            case ")" where groups.count > 1: last = groups.removeLast()
            case "1"..."9":
                let digits: Substring = rest.prefix(while: \.isNumber)
                rest = rest[digits.endIndex...]
                last = Array(
                    repeatElement(last, count: min(1001, Int(String(character) + digits) ?? 1001) - 1).joined())
            case " ", ".": continue
            default: return nil
            }
            groups[groups.count - 1] += last
            guard groups[groups.count - 1].count <= 1000 else {
                throw TuneFault("Its parts repeat more than 1000 times.")
            }
        }
        return groups[0].isEmpty ? nil : groups[0]
    }
}
