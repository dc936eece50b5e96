import CConvolution

/// A small convolutional network that tells a melody from its accompaniment. `scripts/training/network.py` is its twin, and
/// a build plugin compiles the weights in `Media/Networks` into `embeddedFiles`.
enum MelodyNetwork {
    /// On MIDI's scale. Pitches are a third of a semitone apart.
    static let lowestPitch: Float = 38 - 1 / 3
    static let pitchCount: Int = 144
    /// How many bands above the lowest each harmonic lies: 1/2, 1, 3/2, 2, 5/2, and the whole numbers from 3 to 13.
    private static let harmonics: [Int] = [0, 36, 57, 72, 84, 93, 108, 120, 129, 137, 144, 150, 156, 161, 165, 169]
    /// The last harmonic of the highest pitch.
    static let bandsRead: Int = 169 + pitchCount
    private static let strides: [Int] = [1, 2, 4, 8, 16]

    private static let arrays: [[Float]] = embeddedFiles[0].text.description.split(separator: "\n").map { line in
        line.utf8.split(separator: UInt8(ascii: " ")).compactMap { Float(Substring($0)) }
    }

    /// The log odds of a melody's being at each pitch, and of there being none.
    struct Odds {
        fileprivate let pitches: Grid
        fileprivate let silence: Grid

        var frames: Int { pitches.frames }

        func of(_ leader: Leader, in frame: Int) -> (pitches: [Float], silence: Float) {
            let row: Grid.Row = pitches[frame]
            return (
                (0..<pitchCount).map { row[$0 / 3 * pitches.channels + $0 % 3 * 2 + leader.rawValue] },
                silence[frame][leader.rawValue]
            )
        }
    }

    enum Leader: Int {
        case voice, instrument
    }

    static func odds(in bands: Grid) -> Odds {
        var layers = Layers(arrays: arrays.dropFirst())
        let semitones: Int = pitchCount / 3
        var state: Grid = layers.next(bands, taps: harmonics.map { (0, $0) }, places: pitchCount)
        state = layers.next(state, taps: (-1...1).flatMap { frame in (-1...1).map { (frame, $0) } })
        state = arrays[0].withUnsafeBufferPointer { register in
            layers.next(state, places: semitones, adding: { _ in register })
        }
        for stride in strides {
            let overall: Grid = layers.next(state.strongest, least: -.infinity)
            let seen: Grid = layers.next(state, taps: [(-stride, 0), (0, 0), (stride, 0)], shiftedBy: overall)
            state = layers.next(seen, taps: [(0, -1), (0, 0), (0, 1)], adding: { UnsafeBufferPointer(state[$0]) })
        }
        return Odds(
            pitches: layers.next(state, least: -.infinity), silence: layers.next(state.strongest, least: -.infinity))
    }
}

/// The weights and biases of the layers that have yet to run.
private struct Layers {
    var arrays: ArraySlice<[Float]>

    /// Runs the next layer. Its weights say how many channels it reads at each tap.
    mutating func next(
        _ input: Grid, taps: [(frames: Int, places: Int)] = [(0, 0)], places: Int? = nil, least: Float = 0,
        shiftedBy shifts: Grid? = nil, adding addend: (Int) -> UnsafeBufferPointer<Float>? = { _ in nil }
    ) -> Grid {
        let weights: [Float] = arrays.removeFirst()
        let biases: [Float] = arrays.removeFirst()
        let output = Grid(frames: input.frames, places: places ?? input.places, channels: biases.count)
        let offsets: [Int] = taps.map { $0.frames * input.frameStep + $0.places * input.channels }
        var shifted: [Float] = biases
        for frame in 0..<input.frames {
            if let shift: Grid.Row = shifts?[frame] {
                for channel in biases.indices { shifted[channel] = biases[channel] + shift[channel] }
            }
            convolve(
                input[frame].baseAddress, Int32(weights.count / biases.count / taps.count), offsets, Int32(taps.count),
                weights, shifted, Int32(biases.count), addend(frame)?.baseAddress, least, output[frame].baseAddress,
                Int32(output.places))
        }
        return output
    }
}
