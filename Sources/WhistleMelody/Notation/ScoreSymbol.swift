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
    case sign(JumpSign)

    /// Bounds the work of one repeat.
    static let mostPasses: Int = 16

    /// The passes that an ending is played on.
    var endingPasses: Set<Int>? {
        if case .ending(let passes) = self { passes } else { nil }
    }
}
