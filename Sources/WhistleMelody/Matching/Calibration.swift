import Glibc

/// The constants that turn an alignment into a score, and scores into a certainty.
/// `scripts/training/fit-certainty` prints the fitted ones, and docs/internals/accuracy.md says how.
enum Calibration {
    /// For `Evidence.terms`. Fitted.
    static let weightsOfTerms: [Float] = [
        -3.53, -7.77, -0.43, -0.75, -6.8, -0.75, -2.31, -0.07, 0.43, -1.8, -1.88, -2.83, -5.06, -5.77, 23.37,
    ]
    /// The log odds of a song that has no lead over its rivals, among 400 references. Fitted.
    private static let oddsWithNoLead: [Matcher.Kind: Float] = [.score: -4.37, .record: -2.7, .hum: -3.71]
    /// For a lead on twelve notes, and for each time that there are e times as many notes or references. Fitted.
    private static let weightOfLead: Float = 0.82
    private static let weightOfNotes: Float = 0.28
    private static let weightOfSize: Float = -0.07

    /// The song in this place shows how well a wrong one fits.
    static let rankOfChance: Int = 6
    /// How much of a second reference's lead over chance is added to its song's score.
    static let secondReferenceShare: Float = 0.5
    /// In semitones, between the notes that a query meets in two references.
    static let distanceOfAnotherSong: Float = 0.6
    /// The most log odds that a song can have while its best rival is level with it.
    static let oddsWhenLevel: Float = 1.5
    /// Once the certainty is this low, the songs that follow are not worth judging.
    static let negligibleCertainty: Float = 0.001

    /// A lead counts for more, the more notes it rests on.
    static func logOdds(ofLead lead: Float, onNotes notes: Float, of kind: Matcher.Kind, among references: Int) -> Float
    {
        let weight: Float = max(0, weightOfLead + weightOfNotes * log(max(1, notes) / 12))
        return lead * weight + oddsWithNoLead[kind, default: 0] + weightOfSize * log(Float(max(1, references)) / 400)
    }
}
