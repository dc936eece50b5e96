/// A mark that sends the player elsewhere in a score, or that shows where to.
/// Signs on one bar line are obeyed in this order.
enum JumpSign: CaseIterable {
    case fine
    case toCoda
    case daCapo
    case dalSegno
    /// It stands both where the player leaves for the coda and where the coda starts.
    case coda
    case segno

    /// Reads "D.C. al Fine", "To Coda" and the like. Nil for other words, such as the chord "D/C".
    init?(words: some Collection<Character>) {
        let text: String = String(words.prefix(40).filter { !$0.isWhitespace && !"^_<>(".contains($0) }).lowercased()
        switch text.filter({ !".)".contains($0) }) {
        case "fine": self = .fine
        case "segno": self = .segno
        case "coda": self = .coda
        case "dc": self = .daCapo
        case "ds": self = .dalSegno
        case _ where ["tocoda", "alcoda", "dacoda"].contains(where: text.hasPrefix): self = .toCoda
        case _ where ["d.c", "dcal", "dacapo"].contains(where: text.hasPrefix): self = .daCapo
        case _ where ["d.s", "dsal", "dalsegno"].contains(where: text.hasPrefix): self = .dalSegno
        default: return nil
        }
    }

    var leadsBack: Bool { self == .daCapo || self == .dalSegno }

    /// Words are written over the last notes that they follow, whereas a symbol stands at its place.
    var waitsForBarLine: Bool { self != .segno && self != .coda }
}
