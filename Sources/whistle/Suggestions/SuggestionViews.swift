import WhistleKit

extension Suggestion {
    var song: String { songText(title, artist, alsoCalled: otherTitles) }

    /// A heading, then what its author and backers added. The label is the ID unless another is given.
    func lines(label: String? = nil, width: Int) -> [Text] {
        let verdict: Text =
            switch state {
            case .accepted: "  \("✓ the answer", .green)"
            case .rejected: "  \("✗ ruled out", .red)"
            default: ""
            }
        let origin: String? = automatic ? "automatic" : author.map { "from " + $0 }
        let place: [Text] = [source].compactMap { $0 }.map {
            "    \("At \(TimeSpan.clock($0.offsetSeconds)) in \($0.kind) \($0.id), which `whistle hear` plays.", .dim)"
        }
        let credit: String =
            ([
                origin, counted(votes, "vote"), corrected == true ? "corrected" : nil,
                unverified ? "as its owner imported it" : nil,
            ].compactMap { $0 }).joined(
                separator: ", ")
        let heading: Text =
            "\(label ?? id.rawValue, .cyan)  \(song, state == .rejected ? .dim : .bold)  \("(\(credit))", .dim)\(verdict)"
        let remarks: [(name: String?, parts: [String?])] =
            [(author, [withheld == true ? "(private)" : nil, note, link])]
            + backers.map { ($0.name, [$0.withheld == true ? "(private)" : nil, $0.note, $0.link]) }
        return [heading] + place
            + remarks.flatMap { name, parts -> [Text] in
                guard let name, let remark: String = parts.compactMap({ $0 }).joined(separator: " ").nonEmpty else {
                    return []
                }
                return Text.wrap("\(name): \(remark)", to: width - 4).map { "    \($0)" }
            }
    }

    /// What `suggest` or `vote` did.
    var confirmation: Text {
        let tally: String = counted(votes, "vote")
        return yours
            ? "\(id, .cyan)  You suggested \(song, .bold)\(votes > 1 ? ", which has \(tally)" : "")."
            : "\(id, .cyan)  \(song, .bold) was already suggested. With your vote it has \(tally)."
    }
}
