/// Changes the number of channels and applies a gain.
final class ChannelMixer: AudioSink {
    /// For each output channel, how much of each input channel it takes.
    private let weights: [[Float]]
    private let inputs: Int
    private let next: any AudioSink
    private var mixed: [Float] = []

    init(from inputs: Int, to outputs: Int, keeping only: Int?, gain: Float, next: any AudioSink) {
        self.inputs = inputs
        self.next = next
        weights = (0..<outputs).map { output in
            let row: [Float] = (0..<inputs).map { input in
                if inputs == outputs { return input == output ? 1 : 0 }
                if outputs == 1 || inputs == 1 { return only == nil || only == input ? 1 : 0 }
                // Left and right stay on their sides; centre and surround channels go to both.
                if input >= 2 { return 0.5 }
                return input == output ? 1 : 0
            }
            let total: Float = row.reduce(0, +)
            return row.map { $0 * gain / total }
        }
    }

    func take(_ samples: UnsafeBufferPointer<Float>) throws {
        let frames: Int = samples.count / inputs
        let outputs: Int = weights.count
        mixed.removeAll(keepingCapacity: true)
        mixed.append(contentsOf: repeatElement(0, count: frames * outputs))
        mixed.withUnsafeMutableBufferPointer { mixed in
            for (output, row) in weights.enumerated() {
                for (input, weight) in row.enumerated() where weight != 0 {
                    for frame in 0..<frames {
                        mixed[frame &* outputs &+ output] += weight * samples[frame &* inputs &+ input]
                    }
                }
            }
        }
        try mixed.withUnsafeBufferPointer(next.take)
    }
}
