/// Plays written symbols in order, through parts, repeats, endings, jumps and ties.
struct Performance {
    /// Symbols visited. A tune of nothing but repeat signs must end too.
    private(set) var effort: Int = 0
    private var played: [Note] = []
    private var time: Double = 0
    private var tiedPitch: Int?

    mutating func notes(of symbols: [ScoreSymbol], partOrder: [Character]? = nil) throws(TuneFault) -> [Note] {
        var parts: [(name: Character?, symbols: [ScoreSymbol])] = [(nil, [])]
        for symbol in symbols where partOrder != nil {
            switch symbol {
            case .part(let name): parts.append((name, []))
            // An order of parts already spells out the jumps.
            case .sign: break
            default: parts[parts.count - 1].symbols.append(symbol)
            }
        }
        let named: [Character?: [ScoreSymbol]] = parts.reduce(into: [:]) { $0[$1.name, default: []] += $1.symbols }
        let ordered: [[ScoreSymbol]] = (partOrder ?? []).compactMap { named[$0] }
        for part in ordered.isEmpty ? [symbols] : [parts[0].symbols] + ordered {
            for movement in part.split(separator: .movementStart) { try play(Array(movement).withEndingsInOrder) }
        }
        return played
    }

    private mutating func play(_ symbols: [ScoreSymbol]) throws(TuneFault) {
        var cursor = ScoreCursor(symbols)
        while !cursor.isFinished {
            guard effort < 10 * Melody.mostNotes, time <= Melody.mostSeconds else { throw Melody.tooLong }
            if case .note(let pitch, let seconds, let isTied) = cursor.advance(effort: &effort) {
                sound(pitch, seconds: seconds, isTied: isTied)
            }
        }
    }

    private mutating func sound(_ pitch: Int?, seconds: Double, isTied: Bool) {
        if let pitch, pitch == tiedPitch, !played.isEmpty {
            played[played.count - 1].length += Float(seconds)
        } else if let pitch, seconds > 0 {
            played.append(Note(pitch: Float(pitch), start: Float(time), length: Float(seconds)))
        }
        time += seconds
        tiedPitch = isTied ? pitch : nil
    }
}
