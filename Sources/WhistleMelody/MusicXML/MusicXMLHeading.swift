import WhistleSystem

/// A score's names, from its fields and from the words printed on its first page.
struct MusicXMLHeading {
    private(set) var title: String?
    /// The cycle or suite that the piece is part of.
    private(set) var collection: String?
    let composer: String?

    init(_ root: XMLElement) {
        let creators: [XMLElement] = root["identification"]?.all("creator") ?? []
        let credits: [Credit] = root.all("credit").prefix(200).compactMap(Credit.init)
        composer =
            filled(creators.first { $0.attributes["type"] == "composer" }?.text)
            ?? credits.first { $0.kinds.contains("composer") }?.text
        let people: Set<String> = Set(creators.compactMap { filled($0.text)?.comparisonKey })
        let headings: [Credit] = credits.filter { $0.mayBeHeading && !people.contains($0.text.comparisonKey) }
        let printed: Credit? =
            credits.first { $0.kinds.contains("title") }
            ?? headings.filter(\.kinds.isEmpty).max { ($0.size, $0.height) < ($1.size, $1.height) }
        var work: String? = filled(root["work"]?["work-title"]?.text)
        var piece: String? = filled(root["movement-title"]?.text)
        if let text: String = piece, work != nil, ScoreWords.isRemark(text) || people.contains(text.comparisonKey) {
            piece = nil
        }
        // Fields are out of sight, so they are often left over from the score that this one was copied from.
        let fields: [String] = [piece, work].compactMap { $0 }
        if let printed, printed.isProminent || fields.isEmpty, !fields.contains(where: printed.agrees) {
            if piece.map(ScoreWords.needsItsWork) == true {
                work = printed.text
            } else if !headings.contains(where: { piece.map($0.agrees) == true }) {
                collection = work
                (work, piece) = (printed.text, nil)
            }
        }
        if piece == nil || piece?.comparisonKey == work?.comparisonKey {
            // A cycle's name is printed large, over the numbered title of its song.
            let song: Credit? = headings.first { ScoreWords.isNumberedHeading($0.text) && work.map($0.agrees) == false }
            piece = song?.text
        }
        guard let piece, let work else {
            title = piece ?? work
            return
        }
        title = ScoreWords.needsItsWork(piece) ? "\(work): \(piece)" : piece
        collection = work
    }
}

/// Words that are printed on the first page.
private struct Credit {
    let text: String
    let kinds: [String]
    /// In points, or zero if it is not given.
    let size: Double
    /// From the foot of the page.
    let height: Double
    private let isCentred: Bool

    /// Names and notices are set in about 12 points, and titles in 20 or more.
    private static let leastTitleSize: Double = 16

    init?(_ credit: XMLElement) {
        // A change of font starts a new run, and a run without a size keeps the one before.
        var runs: [(text: String, size: Double)] = []
        for words in credit.all("credit-words") {
            runs.append((words.exactText, words.attributes["font-size"].flatMap { Double($0) } ?? runs.last?.size ?? 0))
        }
        let largest: Double = runs.filter { !$0.text.trimmed.isEmpty }.map(\.size).max() ?? 0
        let large: String = runs.map { $0.size >= 0.8 * largest ? $0.text : " " }.joined()
        guard credit.attributes["page"] ?? "1" == "1", let text: String = filled(large) else { return nil }
        let style: [String: String] = credit["credit-words"]?.attributes ?? [:]
        self.text = text
        kinds = credit.all("credit-type").map(\.text)
        size = largest
        height = style["default-y"].flatMap { Double($0) } ?? 0
        isCentred = (style["halign"] ?? style["justify"]) == "center" && style["valign"] != "bottom"
    }

    var isProminent: Bool { kinds.contains("title") || size >= Credit.leastTitleSize }

    var mayBeHeading: Bool {
        kinds.allSatisfy { $0 == "title" || $0 == "subtitle" } && !ScoreWords.isRemark(text)
            && (isProminent || (isCentred && text.contains(where: \.isLetter)))
    }

    /// Whether it is that title, though spelt or shortened differently.
    func agrees(with title: String) -> Bool {
        let (own, other): (String, String) = (text.comparisonKey, title.comparisonKey)
        if own.includes(other) || other.includes(own) { return true }
        let words: [Set<String>] = [text, title].map { Set(ScoreWords.words(in: $0)) }
        return 2 * words[0].intersection(words[1]).count > min(words[0].count, words[1].count)
    }
}

/// On one line. Nil when it is empty or a placeholder.
private func filled(_ text: String?) -> String? {
    let line: String = (text ?? "").prefix(2000).split(whereSeparator: \.isWhitespace).joined(separator: " ")
    return ScoreWords.isPlaceholder(line) ? nil : line.composed.nonEmpty
}
