extension [Note] {
    /// Those that sound within these seconds, cut to fit.
    package func within(_ part: Range<Double>?) -> [Note] {
        guard let part else { return self }
        return compactMap { note in
            let start: Float = Swift.max(note.start, Float(part.lowerBound))
            let end: Float = Swift.min(note.end, Float(part.upperBound))
            return start < end ? Note(pitch: note.pitch, start: start, length: end - start) : nil
        }
    }
}

extension Range<Double> {
    /// The seconds between two typed times, either of which may be left out; nil if both are.
    package init?(from: String?, to: String?) throws {
        func seconds(_ text: String) throws -> Double {
            guard let seconds: Double = TimeSpan.parse(text) else {
                throw Problem(
                    .invalidInput, "'\(text)' is not a time.",
                    hint: "Give seconds, such as 12.5, or a time such as 1:30.")
            }
            return seconds
        }
        if from == nil, to == nil { return nil }
        let start: Double = try from.map(seconds) ?? 0
        let end: Double = try to.map(seconds) ?? .greatestFiniteMagnitude
        guard start < end else {
            throw Problem(
                .invalidInput, "The part does not end after it starts.",
                hint: "Both times count from the recording's start.")
        }
        self = start..<end
    }
}
