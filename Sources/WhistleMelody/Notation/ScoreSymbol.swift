/// What one voice of a score says, in the order written.
enum ScoreSymbol: Equatable {
    /// A nil pitch is a rest.
    case note(pitch: Int?, seconds: Double, isTied: Bool)
    case repeatStart
    case repeatEnd(passes: Int)
    case doubleBar
    /// What follows is played on these passes only.
    case ending(Set<Int>)
    /// Where an ending's bracket closes with no repeat sign. Writers often close a first ending a bar early.
    case endingStop
    case part(Character)
    /// A label tells one segno or coda from another, and says which of them a jump leads to.
    case sign(JumpSign, label: String = "")
    /// No repeat or jump leads across it.
    case movementStart

    /// Bounds the work of one repeat.
    static let mostPasses: Int = 16

    var jumpSign: JumpSign? {
        if case .sign(let sign, _) = self { sign } else { nil }
    }

    /// The passes that an ending is played on.
    var endingPasses: Set<Int>? {
        if case .ending(let passes) = self { passes } else { nil }
    }
}
