/// A player's place in a score, which follows repeats, endings, D.C., D.S., Fine and codas.
struct ScoreCursor {
    private let symbols: [ScoreSymbol]
    /// Of the next symbol.
    private var index: Int = 0
    /// Where a repeat sign goes back to. Many tunes leave out the |: after an earlier repeat.
    private var sectionStart: Int = 0
    private var pass: Int = 1
    private var ending: Set<Int>?
    /// Just past the last D.C. or D.S. that was obeyed. Up to there the music is being replayed, without its repeats.
    private var replayEnd: Int = 0

    init(_ symbols: [ScoreSymbol]) { self.symbols = symbols }

    var isFinished: Bool { index >= symbols.count }

    private var isReplaying: Bool { index <= replayEnd }

    /// Whether a numbered ending comes next, past any signs on the same bar line.
    private var isAtEnding: Bool {
        symbols[index...].prefix(JumpSign.allCases.count + 1).first {
            if case .sign = $0 { false } else { true }
        }?.endingPasses != nil
    }

    /// Obeys the next symbol, and returns it unless it is passed over. Each symbol looked at adds one to `effort`.
    mutating func advance(effort: inout Int) -> ScoreSymbol? {
        let symbol: ScoreSymbol = symbols[index]
        let isSkipping: Bool = ending?.contains(pass) == false
        index += 1
        effort += 1
        switch symbol {
        case .note: break
        case .ending(let passes) where isReplaying: takeLastEnding(from: passes, effort: &effort)
        case .ending(let passes): ending = passes
        case .repeatStart: startSection(at: index)
        // A second ending that no repeat leads to must not swallow the rest of the score.
        case .endingStop where isSkipping && pass == 1: ending = nil
        case .doubleBar, .endingStop: if ending != nil, pass > 1, !isSkipping { startSection(at: index) }
        case .repeatEnd where isReplaying: startSection(at: index)
        case .repeatEnd where isSkipping: if isAtEnding { ending = nil } else { startSection(at: index) }
        case .repeatEnd(let passes): endPass(of: passes)
        // With no order of parts a label is only a label, but after a double bar it shows where a section starts.
        case .part: if index >= 2, symbols[index - 2] == .doubleBar, ending == nil { startSection(at: index) }
        case .sign(let sign): if !isSkipping { obey(sign, effort: &effort) }
        }
        return isSkipping ? nil : symbol
    }

    private mutating func startSection(at start: Int) {
        index = start
        sectionStart = start
        pass = 1
        ending = nil
    }

    private mutating func endPass(of passes: Int) {
        guard pass < passes || ending?.contains(pass + 1) == true || (ending != nil && isAtEnding) else {
            return startSection(at: index)
        }
        index = sectionStart
        pass += 1
        ending = nil
    }

    private mutating func takeLastEnding(from passes: Set<Int>, effort: inout Int) {
        // A first ending with no second is passed over.
        ending = passes == [1] ? passes : nil
        pass = 2
        for place in index..<symbols.count {
            effort += 1
            if symbols[place] == .repeatStart || symbols[place].endingPasses?.contains(1) == true { return }
            if symbols[place].endingPasses != nil { startSection(at: place + 1) }
        }
    }

    private mutating func obey(_ sign: JumpSign, effort: inout Int) {
        switch sign {
        case .fine where replayEnd > 0: index = symbols.count
        case .toCoda where isReplaying, .coda where isReplaying:
            let coda: Int? = symbols[replayEnd...].firstIndex(of: .sign(.coda))
            effort += (coda ?? symbols.count) - replayEnd
            startSection(at: coda ?? replayEnd)
        case .daCapo where !isReplaying, .dalSegno where !isReplaying:
            // Of "D.S." and "D.C." on one bar line, or one written twice, only the first counts.
            replayEnd = index + symbols[index...].prefix { $0 == .sign(.daCapo) || $0 == .sign(.dalSegno) }.count
            effort += replayEnd
            startSection(at: sign == .dalSegno ? symbols[..<index].firstIndex(of: .sign(.segno)) ?? 0 : 0)
        case .daCapo, .dalSegno: startSection(at: index)
        default: break
        }
    }
}
