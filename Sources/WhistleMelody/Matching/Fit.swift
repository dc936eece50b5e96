/// How well one reference holds a query.
struct Fit<Item: Sendable>: Sendable {
    let item: Item
    let names: SongKeys
    let kind: Matcher.Kind
    let alignment: Alignment
    let terms: [Float]
    /// A song adds what its other references say.
    var score: Float

    /// Nil when the line is too short to hold anything.
    init?(
        _ item: Item, names: SongKeys = SongKeys(titles: []), kind: Matcher.Kind, of line: Line, by aligner: Aligner,
        near hit: Scan.Hit
    ) {
        guard let alignment: Alignment = aligner.align(with: line, near: hit) else { return nil }
        self.item = item
        self.names = names
        self.kind = kind
        self.alignment = alignment
        terms = Evidence.terms(of: alignment, near: hit)
        score = Evidence.score(terms)
    }

    /// How many of the excerpt's notes lie within the reference.
    func notes(of excerpt: Line) -> Float {
        Float(excerpt.stepCount * alignment.rows.count) / Float(alignment.path.count)
    }
}

/// The fits that show how well a query fits by chance, best first.
struct Field<Item: Sendable> {
    private static var rivalCount: Int { 10 }
    /// Two performances of one melody are this near, in semitones, and so are some different melodies.
    private static var distanceOfPerformances: Float { 0.75 }
    /// A different melody is hardly ever this far above the ordinary fits.
    private static var leadOfPerformances: Float { 8 }

    private let fits: [Fit<Item>]
    private let ordinaryScore: Float

    init(_ fits: [Fit<Item>]) {
        self.fits = fits
        ordinaryScore = fits.prefix(60).map(\.score).quantile(0.25) ?? 0
    }

    /// The scores of the best that have another melody, whatever they are called.
    func rivals(of fit: Fit<Item>) -> [Float] {
        var rivals: [Float] = []
        for other in fits where rivals.count < Self.rivalCount && !other.alignment.meetsSameNotes(as: fit.alignment) {
            let isPerformance: Bool =
                (fit.kind != .score || other.kind != .score) && other.score - ordinaryScore > Self.leadOfPerformances
            if isPerformance, other.alignment.distance(to: fit.alignment) < Self.distanceOfPerformances { continue }
            rivals.append(other.score)
        }
        return rivals
    }
}
