import WhistleKit

extension HeardMelody {
    /// The pitch over time, drawn in Braille dots, and the notes heard.
    func lines(width: Int) -> [Text] {
        guard let low: Float = notes.map(\.pitch).min(), let high: Float = notes.map(\.pitch).max() else {
            return ["", "No notes were heard."]
        }
        let columns: Int = max(1, min(64, width - 5))
        let rows: Int = 5
        var cells: [[UInt32]] = Array(repeating: Array(repeating: 0, count: columns), count: rows)
        for (index, pitch) in pitches.enumerated() {
            guard let pitch, (low - 1...high + 1).contains(pitch) else { continue }
            let x: Int = index * 2 * columns / pitches.count
            let y: Int = min(4 * rows - 1, Int((high + 1 - pitch) / (high - low + 2) * Float(4 * rows)))
            cells[y / 4][x / 2] |= [[1, 2, 4, 64], [8, 16, 32, 128]][x % 2][y % 4]
        }
        let picture: [Text] = cells.enumerated().map { row, dots in
            let drawn = String(
                String.UnicodeScalarView(dots.map { $0 == 0 ? " " : Unicode.Scalar(0x2800 + $0) ?? " " }))
            let label: String =
                row == 0 || row == rows - 1 ? Note(pitch: row == 0 ? high : low, start: 0, length: 0).name : ""
            return "\(drawn, .cyan) \(label, .dim)"
        }
        return [""] + picture + Text.labelled([("Notes heard", notes.names)], width: width)
    }
}

extension [Note] {
    /// The first sixty by name. A singer between two keys is moved to the nearer, so that the intervals come out right.
    var names: String {
        func error(_ shift: Float) -> Float { reduce(0) { $0 + abs($1.pitch + shift - ($1.pitch + shift).rounded()) } }
        let shift: Float = [0, -0.1, 0.1, -0.2, 0.2, -0.3, 0.3, -0.4, 0.4, 0.5].min { error($0) < error($1) } ?? 0
        let shown: [String] = prefix(60).map { Note(pitch: $0.pitch + shift, start: 0, length: 0).name }
        return shown.joined(separator: " ") + (count > 60 ? " and \(count - 60) more" : "")
    }
}
