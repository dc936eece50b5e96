extension [ScoreSymbol] {
    /// With each set of endings numbered so that a player reaches all of them. Wrong numbers would skip the music after.
    var withEndingsInOrder: [ScoreSymbol] {
        var mended: [ScoreSymbol?] = map { $0 }
        for set in endingSets {
            let passes: [Int] = set.flatMap(\.passes).sorted()
            if set.count == 1, !set[0].isRepeated {
                // With nothing to choose between, the bracket is only ink.
                mended[set[0].place] = nil
            } else if !set[0].passes.contains(1) || !passes.elementsEqual(1...Swift.max(1, passes.count)) {
                var next: Int = 1
                for ending in set {
                    let numbers: Range<Int> = next..<next + ending.passes.count
                    mended[ending.place] = .ending(Set(numbers.map { Swift.min($0, ScoreSymbol.mostPasses) }))
                    next = numbers.upperBound
                }
            }
        }
        return mended.compactMap { $0 }
    }

    /// The endings that belong to each repeat. No set is empty.
    private var endingSets: [[Ending]] {
        var sets: [[Ending]] = []
        var open: [Ending] = []
        var used: Set<Int> = []
        var followsItsRepeat: Bool = false
        func closeSet() {
            if !open.isEmpty { sets.append(open) }
            open = []
            used = []
        }
        for (place, symbol) in enumerated() {
            switch symbol {
            case .ending(let passes):
                if !followsItsRepeat, passes.contains(1) || !passes.isDisjoint(with: used) { closeSet() }
                open.append(Ending(place: place, passes: passes))
                used.formUnion(passes)
                followsItsRepeat = false
            case .repeatEnd where open.last?.isRepeated == false:
                open[open.count - 1].isRepeated = true
                followsItsRepeat = true
            case .repeatStart, .repeatEnd: closeSet()
            case .note: followsItsRepeat = false
            default: break
            }
        }
        closeSet()
        return sets
    }
}

private struct Ending {
    let place: Int
    let passes: Set<Int>
    /// Whether a repeat sign closes it.
    var isRepeated: Bool = false
}
