/// A melody as the matcher sees it, whether sung or written: a pitch for every frame, with rests filled by the note
/// before and long ones shortened.
package struct Line: Sendable {
    struct Frame {
        let pitch: Float
        /// False in a rest.
        let isSounding: Bool
        /// Where the frame was before rests were shortened, in frames.
        let origin: Int32
        var beginning: Beginning = .none

        /// The pitch in 128ths of a semitone, with the beginning in the two lowest bits.
        var packed: Int16 { Int16(pitch * 32) << 2 | beginning.rawValue }
    }

    /// What starts at a frame. People tend to begin at the start of a song, or at least of a phrase.
    enum Beginning: Int16, Comparable {
        case none, note, phrase, song

        static func < (left: Beginning, right: Beginning) -> Bool { left.rawValue < right.rawValue }
    }

    /// A note, held through the rest that follows it.
    private struct HeldNote {
        let pitch: Float
        /// The frames in which it sounds, before rests are shortened.
        let span: Range<Int>
        /// Its frames in the line.
        let length: Int
        let beginning: Beginning
    }

    /// Frames a second.
    static let rate: Int = 40
    /// Frames to one of an outline's.
    static let outlineStep: Int = 4
    private static let longestRest: Int = 24
    private static let longestNote: Int = 8 * rate
    private static let restThatEndsAPhrase: Int = rate / 4
    private static let restThatEndsASong: Int = 2 * rate
    /// A note also ends a phrase when the next is this many times further off than is usual.
    private static let spacingThatEndsAPhrase: Float = 1.8
    /// Pitches that are closer than this, in semitones, are one note repeated.
    static let leastStep: Float = 0.7

    let frames: [Frame]

    init(frames: [Frame]) { self.frames = frames }

    package init(_ melody: Melody) {
        var frames: [Frame] = []
        frames.reserveCapacity(Int(min(melody.seconds, 600)) * Line.rate)
        Line.forEachNote(in: melody) { note in
            for offset in 0..<note.length {
                frames.append(
                    Frame(
                        pitch: note.pitch, isSounding: offset < note.span.count,
                        origin: Int32(note.span.lowerBound + offset), beginning: offset == 0 ? note.beginning : .none))
            }
        }
        self.frames = frames
    }

    /// The same as `Line(melody).outline`, without making the frames.
    package static func outline(of melody: Melody) -> [Int16] {
        var outline: [Int16] = []
        var frameCount: Int = 0
        var beginnings: [(place: Int, kind: Beginning)] = []
        forEachNote(in: melody) { note in
            beginnings.append((frameCount / outlineStep, note.beginning))
            frameCount += note.length
            // Each place has the pitch of its middle frame.
            let placesReached: Int = (frameCount + outlineStep / 2 - 1) / outlineStep
            let pitch: Int16 = Frame(pitch: note.pitch, isSounding: true, origin: 0).packed
            while outline.count < placesReached { outline.append(pitch) }
        }
        outline.removeLast(outline.count - frameCount / outlineStep)
        for (place, kind) in beginnings where place < outline.count {
            outline[place] = max(outline[place], outline[place] & ~3 | kind.rawValue)
        }
        return outline
    }

    private static func forEachNote(in melody: Melody, _ visit: (HeldNote) -> Void) {
        func frame(_ seconds: Float) -> Int { Int((seconds * Float(rate)).rounded()) }
        let notes: [(pitch: Float, span: Range<Int>)] = melody.notes.compactMap { note in
            let start: Int = frame(note.start)
            let end: Int = frame(note.end)
            return start < end ? (note.pitch, start..<end) : nil
        }
        let usualSpacing: Float =
            zip(notes, notes.dropFirst()).map { Float($1.span.lowerBound - $0.span.lowerBound) }.quantile(0.5) ?? 0
        var beginning: Beginning = .song
        for (index, (pitch, span)) in notes.enumerated() {
            let next: Int = index + 1 < notes.count ? notes[index + 1].span.lowerBound : span.upperBound
            let length: Int = min(next - span.lowerBound, min(span.count, longestNote) + longestRest)
            visit(HeldNote(pitch: pitch, span: span, length: max(1, length), beginning: beginning))
            let rest: Int = next - span.upperBound
            let endsPhrase: Bool =
                rest > restThatEndsAPhrase || Float(next - span.lowerBound) > spacingThatEndsAPhrase * usualSpacing
            beginning = endsPhrase ? .phrase : .note
            if rest > restThatEndsASong { beginning = .song }
        }
    }

    /// One frame for every `step` of these, each with its span's middle pitch and strongest beginning.
    func sampled(every step: Float, in range: Range<Int>? = nil) -> [Frame] {
        let range: Range<Int> = range ?? frames.indices
        func place(_ index: Int) -> Int { range.lowerBound + Int(Double(index) * Double(step)) }
        return (0..<Int(Double(range.count) / Double(step))).map { index in
            let start: Int = place(index)
            let end: Int = min(range.upperBound, max(place(index) + 1, place(index + 1)))
            var frame: Frame = frames[(start + end) / 2]
            for other in start..<end { frame.beginning = max(frame.beginning, frames[other].beginning) }
            return frame
        }
    }

    /// How many notes it has, counting repeats of one pitch as one.
    var stepCount: Int { zip(frames, frames.dropFirst()).count { abs($0.pitch - $1.pitch) > Line.leastStep } + 1 }

    /// What the scan reads.
    package var outline: [Int16] { sampled(every: Float(Line.outlineStep)).map(\.packed) }
}
