// Times the scan's kernels beside one another, and the pitch tracker, on synthetic input.
import Glibc
import WhistleMelody
import WhistleSystem

/// Twenty seconds of a random walk.
func randomTune() -> [Note] {
    var pitch: Float = 66
    return (0..<50).map { index in
        pitch = min(84, max(52, pitch + Float(Int.random(in: -4...4))))
        return Note(pitch: pitch, start: Float(index) * 0.4, length: 0.4)
    }
}

func medianSeconds(runs: Int, _ work: () -> Void) -> Double {
    (0..<runs).map { _ in ContinuousClock().measure(work) / .seconds(1) }.sorted()[runs / 2]
}

let outlines: [[Int16]] = (0..<10_000).map { _ in Line(Melody(notes: randomTune())).outline }
let query: Line = Line(Melody(notes: Array(randomTune().prefix(20))))
var scalarSeconds: Double = 0
for kernel in Kernel.supported {
    let seconds: Double = medianSeconds(runs: 5) {
        _ = Scan.shortlist(query, among: outlines, count: 100, kernel: kernel)
    }
    if kernel == .scalar { scalarSeconds = seconds }
    print(
        "scan, \(kernel): \((seconds * 1000).text(decimals: 1)) ms, \((scalarSeconds / seconds).text(decimals: 1)) times scalar"
    )
}

for (name, hertz, harmonics) in [("whistle", 1200.0, 1), ("voice", 140.0, 12)] {
    var phase: Double = 0
    let minute: [Float] = (0..<60 * PitchTracker.sampleRate).map { index in
        phase += 2 * .pi * hertz * pow(2, Double(index / 4000 * 5 % 12) / 12) / Double(PitchTracker.sampleRate)
        return (1...harmonics).reduce(Float.random(in: -0.01...0.01)) {
            $0 + Float(0.3 * sin(phase * Double($1)) / Double($1))
        }
    }
    let seconds: Double = medianSeconds(runs: 9) {
        let tracker = PitchTracker()
        minute.withUnsafeBufferPointer { samples in
            for start in stride(from: 0, to: samples.count, by: 1000) {
                tracker.take(.init(rebasing: samples[start..<start + 1000]))
            }
        }
        _ = tracker.finish().melody
    }
    print("pitch tracking, \(name): \((60 / seconds).text(decimals: 0)) times real time on one core")
}
