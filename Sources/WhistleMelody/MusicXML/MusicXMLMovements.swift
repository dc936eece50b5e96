extension [MusicXMLMeasure] {
    /// The measures at which a later movement starts. No repeat or jump leads out of its own movement.
    var movementStarts: Set<Int> {
        var nextSigns: [Set<JumpSign>] = map { $0.signs.subtracting([.coda]) }
        for index in indices.dropLast().reversed() where nextSigns[index].isEmpty {
            nextSigns[index] = nextSigns[index + 1]
        }
        var starts: Set<Int> = []
        // The signs that no D.C. or D.S. has used yet.
        var waiting: Set<JumpSign> = []
        var isInRepeat: Bool = false
        for (index, next) in indices.dropLast().map({ ($0, self[$0 + 1]) }) {
            let measure: MusicXMLMeasure = self[index]
            waiting = measure.signs.contains(where: \.leadsBack) ? [] : waiting.union(measure.signs)
            isInRepeat = (isInRepeat || measure.startsRepeat) && measure.repeatPasses == nil
            guard measure.hasFinalBarLine, next.ending.isEmpty, !next.signs.contains(.coda) else { continue }
            // A final bar line also stands at a Fine, and a trio's D.C. leads back across one.
            let coming: Set<JumpSign> = nextSigns[index + 1]
            let isCrossed: Bool =
                waiting.isEmpty
                ? !coming.isEmpty && coming.allSatisfy(\.leadsBack)
                : !coming.isEmpty && coming.isDisjoint(with: waiting)
            let isAnnounced: Bool = next.isNumberedFirst || next.hasNumberedHeading
            if isAnnounced ? !isCrossed || waiting.isEmpty : !isCrossed && !isInRepeat && measure.repeatPasses == nil {
                starts.insert(index + 1)
                waiting = []
                isInRepeat = false
            }
        }
        return starts
    }
}
