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
        symbols[index...].prefix(JumpSign.allCases.count + 1).first { $0.jumpSign == nil }?.endingPasses != nil
    }

    /// Obeys the next symbol, and returns it unless it is passed over. Each symbol looked at adds one to `effort`.
    mutating func advance(effort: inout Int) -> ScoreSymbol? {
        let symbol: ScoreSymbol = symbols[index]
        let isSkipping: Bool = ending?.contains(pass) == false
        index += 1
        effort += 1
        switch symbol {
        case .note, .movementStart: break
        case .ending(let passes) where isReplaying: chooseEnding(from: passes, effort: &effort)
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
        case .sign(let sign, let label): if !isSkipping { obey(sign, label: label, effort: &effort) }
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

    /// A replay takes the last ending, unless the way out stands in an earlier one.
    private mutating func chooseEnding(from passes: Set<Int>, effort: inout Int) {
        // A first ending with no second is passed over.
        ending = passes == [1] ? passes : nil
        pass = 2
        var isInEnding: Bool = true
        var isPastRepeat: Bool = false
        for place in index..<symbols.count {
            effort += 1
            switch symbols[place] {
            case .repeatStart: return
            case .ending(let passes):
                if passes.contains(1) { return }
                startSection(at: place + 1)
                isInEnding = true
                isPastRepeat = false
            case .repeatEnd: isPastRepeat = true
            // Signs on the bar line of its repeat are still part of an ending.
            case .note: isInEnding = !isPastRepeat
            case .sign(let sign, _) where isInEnding && place < replayEnd && [.fine, .toCoda, .coda].contains(sign):
                ending = nil
                return
            default: break
            }
        }
    }

    private mutating func obey(_ sign: JumpSign, label: String, effort: inout Int) {
        switch sign {
        // What is written after the jump is another section or piece, which a Fine does not cancel.
        case .fine where isReplaying: startSection(at: replayEnd)
        case .toCoda where isReplaying, .coda where isReplaying:
            effort += symbols.count - replayEnd
            startSection(at: place(of: .coda, labelled: label, in: symbols[replayEnd...]) ?? replayEnd)
        case .daCapo where !isReplaying, .dalSegno where !isReplaying:
            // Of "D.S." and "D.C." on one bar line, or one written twice, only the first counts.
            replayEnd = index + symbols[index...].prefix { $0.jumpSign?.leadsBack == true }.count
            effort += replayEnd
            startSection(at: sign == .dalSegno ? place(of: .segno, labelled: label, in: symbols[..<index]) ?? 0 : 0)
        case .daCapo, .dalSegno: startSection(at: index)
        default: break
        }
    }

    /// Editors do not always give a jump and its target the same label, and then the first target serves.
    private func place(of sign: JumpSign, labelled label: String, in stretch: ArraySlice<ScoreSymbol>) -> Int? {
        stretch.firstIndex(of: .sign(sign, label: label)) ?? stretch.firstIndex { $0.jumpSign == sign }
    }
}
