import Glibc

/// The constants that turn scores into a certainty. docs/internals/accuracy.md says how they were chosen.
enum Calibration {
    /// The song in this place shows how well a wrong one fits.
    static let rankOfChance: Int = 6
    /// How much of a second reference's lead over chance is added to its song's score.
    static let secondReferenceShare: Float = 0.5
    /// In semitones, between the notes that a query meets in two references.
    static let distanceOfAnotherSong: Float = 0.6
    static let rivalCount: Int = 10
    /// The log odds against a song that has no lead over its rivals.
    static let priorOddsAgainst: Float = 4.23
    /// The most log odds that a song can have while its best rival is level with it.
    static let oddsWhenLevel: Float = 1.5
    /// Once the certainty is this low, the songs that follow are not worth judging.
    static let negligibleCertainty: Float = 0.001

    /// A lead counts for more, the more notes it rests on.
    static func weightOfLead(onNotes count: Float) -> Float { max(0, 0.39 * log(max(1, count)) - 0.15) }
}
