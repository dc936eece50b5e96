/// Plays written symbols in order, through parts, repeats, endings and ties.
struct ABCPerformance {
    private var played: [Note] = []
    private var time: Double = 0
    private var tiedPitch: Int?
    /// Symbols visited. A tune of nothing but repeat signs must end too.
    private(set) var effort: Int = 0

    mutating func notes(of symbols: [ABCSymbol], partOrder: [Character]?) throws(TuneFault) -> [Note] {
        var parts: [(name: Character?, symbols: [ABCSymbol])] = [(nil, [])]
        for symbol in symbols {
            if case .part(let name) = symbol {
                parts.append((name, []))
            } else {
                parts[parts.count - 1].symbols.append(symbol)
            }
        }
        let named: [Character?: [ABCSymbol]] = parts.reduce(into: [:]) { $0[$1.name, default: []] += $1.symbols }
        let ordered: [[ABCSymbol]] = (partOrder ?? []).compactMap { named[$0] }
        for part in ordered.isEmpty ? [symbols] : [parts[0].symbols] + ordered { try play(part) }
        return played
    }

    private mutating func play(_ symbols: [ABCSymbol]) throws(TuneFault) {
        // Where a repeat sign goes back to. Many tunes leave out the |: after an earlier repeat.
        var (start, pass, index): (Int, Int, Int) = (0, 1, 0)
        var ending: Set<Int>?
        while index < symbols.count {
            effort += 1
            guard effort <= 10 * Melody.mostNotes, time <= Melody.mostSeconds else { throw Melody.tooLong }
            let symbol: ABCSymbol = symbols[index]
            index += 1
            let isSkipping: Bool = ending?.contains(pass) == false
            switch symbol {
            case .note(let pitch, let seconds, let isTied):
                if !isSkipping { sound(pitch, seconds: seconds, isTied: isTied) }
            case .ending(let passes): ending = passes
            case .repeatStart: (start, pass, ending) = (index, 1, nil)
            case .doubleBar: if ending != nil, pass > 1, !isSkipping { (start, pass, ending) = (index, 1, nil) }
            case .repeatEnd where isSkipping:
                ending = nil
                if !hasEnding(symbols[index...]) { (start, pass) = (index, 1) }
            case .repeatEnd:
                let goesAgain: Bool =
                    pass == 1 || ending?.contains(pass + 1) == true || (ending != nil && hasEnding(symbols[index...]))
                if goesAgain { (index, pass) = (start, pass + 1) } else { (start, pass) = (index, 1) }
                ending = nil
            // With no order of parts a label is only a label, but after a double bar it shows where a section starts.
            case .part:
                if index >= 2, case .doubleBar = symbols[index - 2], ending == nil { (start, pass) = (index, 1) }
            }
        }
    }

    /// Whether a numbered ending comes next.
    private func hasEnding(_ symbols: ArraySlice<ABCSymbol>) -> Bool {
        if case .ending = symbols.first { true } else { false }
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
