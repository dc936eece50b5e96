/// The peaks of a recording over time, in fixed memory however long it turns out to be.
struct Envelope {
    static let levelCount: Int = 200
    private var peaks: [Float] = []
    private var framesPerPeak: Int = 16
    private var current: Float = 0
    private var framesInCurrent: Int = 0

    mutating func add(_ block: UnsafeBufferPointer<Float>, channels: Int) {
        var index: Int = 0
        while index < block.count {
            let frames: Int = min(framesPerPeak - framesInCurrent, (block.count - index) / channels)
            // Magnitudes order as their bit patterns do, and integer comparisons vectorise.
            var largest: UInt32 = current.bitPattern
            for place in index..<index + frames * channels {
                largest = max(largest, block[place].bitPattern & 0x7FFF_FFFF)
            }
            current = Float(bitPattern: largest)
            index += frames * channels
            framesInCurrent += frames
            if framesInCurrent == framesPerPeak { closePeak() }
        }
    }

    /// Evenly spaced peaks, scaled so that the largest is 255.
    var levels: [UInt8] {
        let all: [Float] = peaks + (framesInCurrent > 0 ? [current] : [])
        guard let top: Float = all.max(), top > 0 else { return Array(repeating: 0, count: Envelope.levelCount) }
        return (0..<Envelope.levelCount).map { level in
            let start: Int = level * all.count / Envelope.levelCount
            let end: Int = max(start + 1, (level + 1) * all.count / Envelope.levelCount)
            return UInt8(((all[start..<end].max() ?? 0) / top * 255).rounded())
        }
    }

    private mutating func closePeak() {
        peaks.append(current)
        current = 0
        framesInCurrent = 0
        guard peaks.count == 16 * Envelope.levelCount else { return }
        peaks = stride(from: 0, to: peaks.count, by: 2).map { max(peaks[$0], peaks[$0 + 1]) }
        framesPerPeak *= 2
    }
}
