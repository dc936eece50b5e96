import WhistleKit

extension Session {
    func show(_ response: Identify.Response, to request: Identify, typedAs query: String) throws {
        if console.printsJSON { return try console.print(json: [JSONWithExtraKeys(response, ["query": query])]) }
        let verdict: Text = response.matches.first.map(verdict) ?? excuse(for: response, to: request)
        try console.print(input.operands.count > 1 ? "\(query): \(verdict)" : verdict)
        let hasLines: Bool = response.matches.contains { $0.line != nil }
        var table = Table([
            .init(title: "ID"), .init(title: "SONG", leastWidth: 20), .init(title: "SURE", alignsRight: true),
            .init(title: "BY", dropOrder: 2), .init(title: "AT", alignsRight: true, dropOrder: 1),
            hasLines ? .init(title: "LINE", leastWidth: 24) : .init(title: "FROM", leastWidth: 16, dropOrder: 3),
        ])
        try table.print(
            response.matches.map { $0.cells + [hasLines ? "\($0.line?.text ?? "")" : $0.origin] }, on: console)
    }

    private func excuse(for response: Identify.Response, to request: Identify) -> Text {
        if request.words != nil, !response.heardMelody {
            return "No song here has those words. Words come with lyrics tags, .lrc files, charts and scores."
        }
        return response.heardMelody
            ? "There are no recordings to search."
            : "No melody was heard, and no record that is known here. Whistle or hum a few seconds, close to the microphone."
    }

    private func verdict(on best: Match) -> Text {
        guard best.confident else { return "No sure match. These are the closest:" }
        let way: Match.Way = best.foundBy?.first ?? .melody
        let opening: String = [.excerpt: "It is", .words: "The words are from"][way] ?? "It sounds like"
        guard best.kind == .whistle else {
            let from: String = best.offsetSeconds < 2 ? "" : " --from \(TimeSpan.clock(best.offsetSeconds))"
            let canSuggestPlaying: Bool = best.preview != .nothing && input.values["play"] == nil
            let hearing: String = canSuggestPlaying ? " To hear it: \(suggested("play \(best.id)\(from)"))" : ""
            return "\(opening) \(best.name, .green).\(hearing)"
        }
        let place: Text = "\(TimeSpan.clock(best.offsetSeconds)) in whistle \(best.id, .cyan)"
        return best.namesSong
            ? "\(opening) \(best.name, .green), as heard at \(place)."
            : "The same \(way == .excerpt ? "sound" : "melody") is at \(place), which is unsolved."
    }
}

extension Match {
    fileprivate var name: String { songText(title ?? source ?? "an unsolved whistle", artist, alsoCalled: otherTitles) }

    fileprivate var cells: [Text] {
        let isTimeUnknown: Bool = line != nil && line?.start == nil && offsetSeconds == 0
        return [
            "\(id, .cyan)", "\(name, confident ? .bold : .plain)", "\(min(99, Int(certainty * 100)))%",
            "\((foundBy ?? [.melody]).map(\.rawValue).joined(separator: ", "))",
            "\(isTimeUnknown ? "" : TimeSpan.clock(offsetSeconds))",
        ]
    }

    fileprivate var origin: Text {
        let place: String = book.map { "book " + $0 } ?? source ?? "a recording"
        return "\(place + (others.map { " and \($0.count) more" } ?? ""), .dim)"
    }
}
