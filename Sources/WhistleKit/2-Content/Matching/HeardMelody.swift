/// What the pitch tracker heard in a recording.
public struct HeardMelody: Codable, Hashable, Sendable {
    public let notes: [Note]
    /// The pitch on MIDI's scale at even steps from start to end, and nil where there is none.
    /// There are 40 steps a second, or 2,000 in all for a long recording.
    public let pitches: [Float?]

    init(_ contour: Contour, _ melody: Melody) {
        func rounded(_ pitch: Float) -> Float { (pitch * 100).rounded() / 100 }
        let count: Int = min(2000, contour.frames.count)
        notes = melody.notes.map { Note(pitch: rounded($0.pitch), start: $0.start, length: $0.length) }
        pitches = (0..<count).map { contour.frames[$0 * contour.frames.count / count].pitch }.map {
            $0 > 0 ? rounded($0) : nil
        }
    }
}

/// Gets the notes and pitches that were heard in a whistle.
public struct GetMelody: Request {
    public typealias Response = HeardMelody
    public let whistle: Whistle.ID

    public init(of whistle: Whistle.ID) { self.whistle = whistle }
}

extension GetMelody: ReadOperation {
    func prepare(in library: Library, _ cancellation: Cancellation) throws {
        try library.retrackStaleRecordings(
            only: library.read { try $0.whistles.requireVisible(whistle).asset }, cancellation)
    }

    func run(in context: Context) throws -> HeardMelody {
        let asset: AssetID = try context.whistles.requireVisible(whistle).asset
        let contour: [UInt8] =
            try context.transaction.value("SELECT contour FROM asset_melody WHERE asset = \(asset)") ?? []
        return HeardMelody(Contour(bytes: contour), try context.melodies.melody(of: asset))
    }
}
