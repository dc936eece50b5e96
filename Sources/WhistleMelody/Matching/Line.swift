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

    /// Frames a second.
    static let rate: Int = 40
    /// Frames to one of an outline's.
    static let outlineStep: Int = 4
    private static let longestRest: Int = 24
    private static let longestNote: Int = 8 * rate

    let frames: [Frame]

    init(frames: [Frame]) { self.frames = frames }

    package init(_ melody: Melody) {
        func frame(_ seconds: Float) -> Int { Int((seconds * Float(Line.rate)).rounded()) }
        let notes: [(pitch: Float, span: Range<Int>)] = melody.notes.compactMap {
            frame($0.start) < frame($0.end) ? ($0.pitch, frame($0.start)..<frame($0.end)) : nil
        }
        let usualSpacing: Float =
            zip(notes, notes.dropFirst()).map { Float($1.span.lowerBound - $0.span.lowerBound) }.quantile(0.5) ?? 0
        var frames: [Frame] = []
        var beginning: Beginning = .song
        for (index, (pitch, span)) in notes.enumerated() {
            let next: Int = index + 1 < notes.count ? notes[index + 1].span.lowerBound : span.upperBound
            let length: Int = min(next - span.lowerBound, min(span.count, Line.longestNote) + Line.longestRest)
            for offset in 0..<max(1, length) {
                frames.append(
                    Frame(
                        pitch: pitch, isSounding: offset < span.count, origin: Int32(span.lowerBound + offset),
                        beginning: offset == 0 ? beginning : .none))
            }
            let rest: Int = next - span.upperBound
            let endsPhrase: Bool = rest > Line.rate / 4 || Float(next - span.lowerBound) > 1.8 * usualSpacing
            beginning = rest > 2 * Line.rate ? .song : endsPhrase ? .phrase : .note
        }
        self.frames = frames
    }

    /// One frame for every `step` of these, each with its span's middle pitch and strongest beginning.
    func sampled(every step: Float, in range: Range<Int>? = nil) -> [Frame] {
        let range: Range<Int> = range ?? frames.indices
        func place(_ index: Int) -> Int { range.lowerBound + Int(Double(index) * Double(step)) }
        return (0..<Int(Double(range.count) / Double(step))).map { index in
            let (start, end): (Int, Int) = (
                place(index), min(range.upperBound, max(place(index) + 1, place(index + 1)))
            )
            var frame: Frame = frames[(start + end) / 2]
            for other in start..<end { frame.beginning = max(frame.beginning, frames[other].beginning) }
            return frame
        }
    }

    /// How many notes it has, counting repeats of one pitch as one.
    var stepCount: Int { zip(frames, frames.dropFirst()).count { abs($0.pitch - $1.pitch) > 0.7 } + 1 }

    /// What the scan reads.
    package var outline: [Int16] { sampled(every: Float(Line.outlineStep)).map(\.packed) }
}
