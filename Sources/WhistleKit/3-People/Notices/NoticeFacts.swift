/// What a notice is worded from. All but the count is of its newest subject.
struct NoticeFacts {
    let actor: String?
    let count: Int
    let genre: String?
    let song: String?
    let channel: String?
    let whistle: Whistle.ID?
    /// The whistle's owner; nil for the reader.
    let asker: String?
    /// The whistle's title, or else its comment.
    let label: String?

    func message(_ kind: Notice.Kind) -> String {
        let who: String = actor ?? People.matcher
        let song: String = song ?? ""
        let channel: String = channel ?? ""
        let named: String = "\(asker.map { $0 + "'s" } ?? "your") whistle\(quotation)"
        switch (kind, count, genre) {
        case (.newWhistle, 1, let genre?): return "There's a new whistle in the \(genre) genre"
        case (.newWhistle, _, let genre?): return "There are \(count) new whistles in the \(genre) genre"
        case (.newWhistle, 1, nil): return "\(who) posted a new whistle\(quotation)"
        case (.newWhistle, _, nil): return "\(who) posted \(count) new whistles"
        case (.suggested, 1, _): return "\(who) guessed \(song) for \(named)"
        case (.suggested, _, _): return "\(who) guessed songs for \(count) whistles, such as \(song)"
        case (.accepted, 1, _): return "Your answer was accepted: \(named) is \(song)"
        case (.accepted, _, _): return "\(count) of your answers were accepted, such as \(song)"
        case (.commented, 1, _): return "\(who) commented on \(named)"
        case (.commented, _, _): return "\(who) commented on \(count) whistles that you follow"
        case (.shared, 1, _): return "\(who) shared a whistle\(quotation) with you"
        case (.shared, _, _): return "\(who) shared \(count) whistles with you"
        case (.posted, 1, _): return "\(who) \(whistle == nil ? "wrote" : "posted a whistle") in \(channel)"
        case (.posted, _, _): return "\(count) new messages in \(channel)"
        case (.invited, _, _): return "\(who) invited you to \(channel)"
        case (.reminder, 1, _): return "Guesses on \(named) are waiting for your verdict"
        case (.reminder, _, _): return "Guesses on \(count) of your whistles are waiting for your verdict"
        case (_, 1, _): return "Solved: \(named) is \(song)"
        default: return "\(count) whistles that you follow were solved, such as \(song)"
        }
    }

    /// The start of the label, on one line.
    private var quotation: String {
        let words: [String] = (label ?? "").unicodeScalars.split { $0.properties.isWhitespace || $0.steersTerminal }
            .map { String($0) }
        guard let line: String = words.joined(separator: " ").nonEmpty else { return "" }
        return " “\(line.count > 40 ? line.prefix(39).trimmed + "…" : line)”"
    }
}
