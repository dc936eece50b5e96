/// An order for a list of whistles.
public struct WhistleOrder: OpenSet, ListedSet {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    /// The last to be added first.
    public static let newest: WhistleOrder = WhistleOrder(rawValue: "newest")
    /// The last to be recorded first. With no recording date, a whistle counts from when it was added.
    public static let date: WhistleOrder = WhistleOrder(rawValue: "date")
    /// The longest first.
    public static let length: WhistleOrder = WhistleOrder(rawValue: "length")
    /// From A to Z, with the untitled last. The caller's own untitled whistles go by their file names.
    public static let title: WhistleOrder = WhistleOrder(rawValue: "title")
    /// The most suggestions first.
    public static let suggestions: WhistleOrder = WhistleOrder(rawValue: "suggestions")
    public static let all: [WhistleOrder] = [.newest, .date, .length, .title, .suggestions]

    func keyset(reversed: Bool, in context: Context) throws -> Keyset {
        try require(among: WhistleOrder.all, called: "sort order")
        let key: SQL =
            switch self {
            case .date: "coalesce(w.recorded_at, w.created_at)"
            case .length: "w.milliseconds"
            case .suggestions: "w.suggestion_count"
            case .title: "w.title_key"
            default: "w.seq"
            }
        return Keyset(
            name: rawValue, key: key, tiebreak: "w.seq", isDescending: (self != .title) != reversed,
            kinds: self == .title ? try WhistleOrder.kindsOfTitle(in: context) : [])
    }

    private static func kindsOfTitle(in context: Context) throws -> [(condition: SQL, key: SQL)] {
        let untitled: SQL = "w.title IS NULL AND w.owner"
        let caller: SQL = context.access.caller
        // Finding that there are none in the list's order would step over all of a collector's own.
        let othersHaveSome: Bool = try ["<", ">"].contains { (side: SQL) in
            try context.transaction.exists("SELECT 1 FROM whistle w WHERE \(untitled) \(side) \(caller)")
        }
        return [("w.title IS NOT NULL", "w.title_key"), ("\(untitled) = \(caller)", "w.file_name_key")]
            + (othersHaveSome ? [("\(untitled) <> \(caller)", "w.title_key")] : [])
    }

    /// Text that sorts as bytes the way people expect: without case or accents, and "take 2" before "take 10".
    static func titleKey(_ title: String?) -> String {
        guard let title else { return "\u{10FFFD}" }
        var key: String = ""
        var rest = Substring(title.folded)
        while !rest.isEmpty {
            let digits: Substring = rest.prefix { $0.isASCII && $0.isNumber }
            key += digits.isEmpty ? rest.prefix(1) : String(repeating: "0", count: max(0, 8 - digits.count)) + digits
            rest = rest.dropFirst(max(1, digits.count))
        }
        return key
    }
}
