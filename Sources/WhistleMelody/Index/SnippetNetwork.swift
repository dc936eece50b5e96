import CConvolution
import CMelodyScan
import FoundationEssentials

/// A small network that turns four seconds of melody into a direction, which is alike for a tune and a hum of it.
/// `scripts/training/train_index.py` makes its weights, and `scripts/training/snippets.py` has the twin of its inputs.
enum SnippetNetwork {
    /// The frames of a snippet, which begins where a note does. One at the end of a line has fewer.
    typealias Snippet = [Line.Frame]

    static let samples: Int = 40
    /// A shorter snippet says too little, unless it is all that there is.
    static let leastSamples: Int = 24
    static let dimensions: Int = Int(SNIPPET_DIMENSIONS)
    /// Directions are filed in cells, each under the nearest of this many centres.
    static let cellCount: Int = 4096
    /// The length of a direction, as it is stored.
    static let unit: Float = 127

    /// Three for the network, and then one that scores each centre.
    private static let layers: [Layer] = embeddedFiles[1].text.description.utf8.split(separator: UInt8(ascii: "\n"))
        .map(Layer.init)

    /// Calls `visit` with each snippet's place, its direction, and how near that is to each centre.
    static func describe(_ snippets: [Snippet], visit: (Int, [Int8], UnsafeBufferPointer<Float>) -> Void) {
        // Few enough that their scores stay in the processor's cache.
        let batchSize: Int = 12
        for first in stride(from: 0, to: snippets.count, by: batchSize) {
            let batch: ArraySlice<Snippet> = snippets[first...].prefix(batchSize)
            let hidden: [Float] = layers[1].run(layers[0].run(inputs(of: batch), least: 0), least: 0)
            let directions: [Float] = normalised(layers[2].run(hidden))
            layers[3].run(directions).withUnsafeBufferPointer { scores in
                for row in 0..<batch.count {
                    visit(
                        first + row,
                        directions[(row * dimensions)...].prefix(dimensions).map { Int8(($0 * unit).rounded()) },
                        UnsafeBufferPointer(rebasing: scores[(row * layers[3].outputs)...].prefix(cellCount)))
                }
            }
        }
    }

    /// For each snippet: its pitches less their mean, the steps between them, and where its notes begin.
    private static func inputs(of snippets: ArraySlice<Snippet>) -> [Float] {
        var inputs: [Float] = Array(repeating: 0, count: snippets.count * 3 * samples)
        for (row, snippet) in snippets.enumerated() {
            let pitches: Int = row * 3 * samples
            let steps: Int = pitches + samples
            let onsets: Int = steps + samples
            let mean: Float = snippet.reduce(0) { $0 + $1.pitch } / Float(snippet.count)
            for (place, frame) in snippet.enumerated() {
                inputs[pitches + place] = min(4, max(-4, (frame.pitch - mean) / 3))
                inputs[steps + place] = min(1.5, max(-1.5, (frame.pitch - snippet[max(0, place - 1)].pitch) / 2))
                inputs[onsets + place] = frame.beginning == .none ? 0 : 1
            }
            for place in snippet.count..<samples { inputs[onsets + place] = -1 }
        }
        return inputs
    }

    private static func normalised(_ rows: [Float]) -> [Float] {
        var rows: [Float] = rows
        for first in stride(from: 0, to: rows.count, by: dimensions) {
            let length: Float = rows[first..<first + dimensions].reduce(1e-9) { $0 + $1 * $1 }.squareRoot()
            for place in first..<first + dimensions { rows[place] /= length }
        }
        return rows
    }
}

/// A layer in which every output reads every input.
private struct Layer {
    private let inputs: Int
    /// With any padding, which follows each row's real outputs.
    let outputs: Int
    /// A row for each input, and then one of biases.
    private let weights: [Float]

    /// Reads the number of outputs, a scale, and the weights as signed bytes in base 64.
    init(_ line: String.UTF8View.SubSequence) {
        let words: [String] = line.split(separator: UInt8(ascii: " ")).map { String(decoding: $0, as: UTF8.self) }
        guard let width: Int = Int(words[0]), let scale: Float = Float(words[1]),
            let bytes = Data(base64Encoded: words[2])
        else { preconditionFailure("The program was built with damaged weights.") }
        // Rows that are whole pages apart compete for one place in the processor's cache, at half the speed.
        let padding: [Float] = Array(repeating: 0, count: width.isMultiple(of: 1024) ? 16 : 0)
        let values: [Float] = [UInt8](bytes).map { Float(Int8(bitPattern: $0)) * scale }
        weights = stride(from: 0, to: values.count, by: width).reduce(into: []) {
            $0 += values[$1..<$1 + width] + padding
        }
        outputs = width + padding.count
        inputs = values.count / width - 1
    }

    /// Results are raised to `least`.
    func run(_ rows: [Float], least: Float = -.infinity) -> [Float] {
        let count: Int = rows.count / inputs
        return Array(unsafeUninitializedCapacity: count * outputs) { results, filled in
            weights.withUnsafeBufferPointer { weights in
                convolve(
                    rows, Int32(inputs), [0], 1, weights.baseAddress,
                    weights.baseAddress?.advanced(by: inputs * outputs),
                    Int32(outputs), nil, least, results.baseAddress, Int32(count))
            }
            filled = count * outputs
        }
    }
}

extension Line {
    /// The frames at which notes begin.
    var noteStarts: [Int] { frames.indices.filter { frames[$0].beginning != .none } }

    /// Takes one sample for every `step` frames.
    func snippet(from start: Int, step: Float) -> SnippetNetwork.Snippet {
        let end: Int = min(frames.count, start + Int((step * Float(SnippetNetwork.samples)).rounded(.up)))
        return sampled(every: step, in: start..<end)
    }
}
