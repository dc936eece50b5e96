import Glibc

/// One frame of a record's spectrum, in bands a third of a semitone apart.
struct Bands {
    private static let count: Int = 246
    private static let narrow: [Filter] = (0..<count).map { Filter(band: $0, leastWidth: 1) }
    private static let wide: [Filter] = (0..<count).map { Filter(band: $0, leastWidth: 12) }
    /// Frames each way over which a band's usual level is taken.
    private static let nearby: Int = 24

    /// What the two channels share, where a singer usually is.
    private let middle: [Float]
    private let surroundings: [Float]
    private let side: [Float]

    /// From power spectra.
    init(middle: [Float], side: [Float]) {
        let shared: [Float] = middle.map { $0.squareRoot() }
        let different: [Float] = side.map { $0.squareRoot() }
        self.middle = Bands.narrow.map { $0.mean(of: shared) }
        surroundings = Bands.wide.map { $0.mean(of: shared) }
        self.side = Bands.narrow.map { $0.mean(of: different) }
    }

    /// What the network reads of each band: its level, how far it stands above its usual level and its surroundings,
    /// and how wide it is in stereo. None depends on the record's loudness.
    static func features(of frames: [Bands]) -> Grid {
        let grid = Grid(frames: frames.count, places: MelodyNetwork.bandsRead, channels: 4)
        for (index, frame) in frames.enumerated() {
            var usual: [Float] = Array(repeating: 0, count: count)
            for other in index - nearby...index + nearby {
                let levels: [Float] = frames[min(frames.count - 1, max(0, other))].middle
                for band in 0..<count { usual[band] += levels[band] * (1 / Float(2 * nearby + 1)) }
            }
            let floor: Float = 0.004 * (usual.max() ?? 0) + 1e-6
            let row: Grid.Row = grid[index]
            for band in 0..<count {
                let level: Float = frame.middle[band] + floor
                row[4 * band] = log(level / floor) / 3
                row[4 * band + 1] = log(level / (usual[band] + floor))
                row[4 * band + 2] = log(level / (frame.surroundings[band] + floor))
                row[4 * band + 3] = 2 * frame.side[band] / (level + frame.side[band])
            }
        }
        return grid
    }
}

/// A triangle of weights over the bins of a spectrum.
private struct Filter {
    private let firstBin: Int
    private let weights: [Float]

    init(band: Int, leastWidth: Float) {
        let pitch: Float = MelodyNetwork.lowestPitch - 12 + Float(band) / 3
        let centre: Float = 440 * exp2((pitch - 69) / 12) / SpectrumAnalyser.hertzPerBin
        let width: Float = max(leastWidth, centre * 0.02)
        let bins: Range<Int> = (Int(centre - width)..<Int(centre + width) + 1)
            .clamped(to: 0..<SpectrumAnalyser.binCount)
        let heights: [Float] = bins.map { max(0, 1 - abs(Float($0) - centre) / width) }
        let total: Float = heights.reduce(0, +)
        firstBin = bins.lowerBound
        weights = heights.map { $0 / total }
    }

    func mean(of spectrum: [Float]) -> Float {
        var sum: Float = 0
        for index in weights.indices { sum += weights[index] * spectrum[firstBin &+ index] }
        return sum
    }
}
