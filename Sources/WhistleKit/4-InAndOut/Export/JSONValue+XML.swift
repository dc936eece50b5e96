extension String {
    /// With a replacement for each character that XML 1.0 cannot hold, even escaped.
    package var fitForXML: String {
        let isAllowed: (UInt32) -> Bool = { $0 >= 0x20 ? !(0xFFFE...0xFFFF).contains($0) : [9, 10, 13].contains($0) }
        return String(UnicodeScalarView(unicodeScalars.map { isAllowed($0.value) ? $0 : "\u{FFFD}" }))
    }
}

extension JSONValue {
    var fitForXML: JSONValue {
        switch self {
        case .text(let text): .text(text.fitForXML)
        case .list(let items): .list(items.map(\.fitForXML))
        case .object(let members):
            .object(Dictionary(members.map { ($0.fitForXML, $1.fitForXML) }) { first, _ in first })
        default: self
        }
    }

    /// A list's items are named in the singular. Keys that people choose go in an attribute, where any text may stand.
    func xml(named name: String, key: String? = nil, indent: String = "") -> String {
        let start: String = "\(indent)<\(name)\(key.map { " name=\"\(JSONValue.escaped($0))\"" } ?? "")>"
        let item = String(name.dropLast())
        let deeper: String = indent + "  "
        let children: [String]
        switch self {
        case .list(let items): children = items.map { $0.xml(named: item, indent: deeper) }
        case .object(let members):
            let hasFreeKeys: Bool = ["fields", "tags", "notes"].contains(name)
            children = members.sorted { $0.key < $1.key }.map {
                $1.xml(named: hasFreeKeys ? item : $0, key: hasFreeKeys ? $0 : nil, indent: deeper)
            }
        case .text(let text): return "\(start)\(JSONValue.escaped(text))</\(name)>\n"
        case .integer(let number): return "\(start)\(number)</\(name)>\n"
        case .number(let number): return "\(start)\(number)</\(name)>\n"
        case .flag(let flag): return "\(start)\(flag)</\(name)>\n"
        case .null: return ""
        }
        return "\(start)\(children.isEmpty ? "" : "\n" + children.joined() + indent)</\(name)>\n"
    }

    private static func escaped(_ text: String) -> String {
        text.unicodeScalars.map { $0 < " " || "&<>\"".unicodeScalars.contains($0) ? "&#\($0.value);" : String($0) }
            .joined()
    }
}
