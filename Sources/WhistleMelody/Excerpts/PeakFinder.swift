import Glibc

/// Finds the peaks of a recording, holding only some seconds of it at a time.
package final class PeakFinder {
    private typealias Row = [Float]

    private static let stretchFrames: Int = 10 * Peak.rate
    private static let contextFrames: Int = Peak.rate
    /// The bins and the frames each way over which a usual level is taken.
    private static let reach: Int = 20
    /// How much of a bin's usual level is taken off, so that a held note yields to what is new.
    private static let shareOfUsual: Float = 0.4
    /// A peak is the highest within this many frames and bins.
    private static let clearance: Int = 2
    /// Above its surroundings.
    private static let leastDecibels: Float = 7

    private var samples: [Float] = SpectrumAnalyser.padding
    private var rows: [Row] = []
    /// The frame of the first row.
    private var firstFrame: Int = 0
    private var settledFrames: Int = 0
    private var peaks: [Peak] = []

    package init() {}

    /// How much it has been given.
    package var seconds: Double { Double(firstFrame + rows.count) / Double(Peak.rate) }

    /// Takes the next mono samples, at the pitch tracker's rate.
    package func take(_ block: UnsafeBufferPointer<Float>) {
        samples += block
        SpectrumAnalyser.takeSpectra(from: &samples, isLast: false).forEach(take(spectrum:))
    }

    /// For a caller that has the power spectra already.
    func take(spectrum: [Float]) {
        rows.append(PeakFinder.flattened(spectrum))
        let unsettled: Int = firstFrame + rows.count - settledFrames
        if unsettled == PeakFinder.stretchFrames + PeakFinder.contextFrames { settle(PeakFinder.stretchFrames) }
    }

    package func finish() -> Peaks {
        samples += SpectrumAnalyser.padding
        SpectrumAnalyser.takeSpectra(from: &samples, isLast: true).forEach(take(spectrum:))
        settle(firstFrame + rows.count - settledFrames)
        return Peaks(peaks)
    }

    /// Each bin in decibels above its neighbours, which takes out the colour of a loudspeaker or a microphone.
    private static func flattened(_ power: [Float]) -> Row {
        let floor: Float = 1e-5 * power[Peak.bins].reduce(0, max) + 1e-11
        let levels: Row = power.map { 10 / Float(M_LN10) * log($0 + floor) }
        var sums: Row = Array(repeating: 0, count: levels.count + 1)
        for bin in levels.indices { sums[bin + 1] = sums[bin] + levels[bin] }
        return levels.indices.map { bin in
            let start: Int = max(0, bin - reach)
            let end: Int = min(levels.count, bin + reach + 1)
            return levels[bin] - (sums[end] - sums[start]) / Float(end - start)
        }
    }

    private func whitened() -> [Row] {
        var sum: Row = Array(repeating: 0, count: SpectrumAnalyser.binCount)
        func add(_ row: Row, times factor: Float) { for bin in sum.indices { sum[bin] += factor * row[bin] } }
        for row in rows.prefix(PeakFinder.reach) { add(row, times: 1) }
        return rows.indices.map { index in
            let near: Range<Int> = index - PeakFinder.reach..<index + PeakFinder.reach + 1
            if near.upperBound <= rows.count { add(rows[near.upperBound - 1], times: 1) }
            if near.lowerBound > 0 { add(rows[near.lowerBound - 1], times: -1) }
            let share: Float = PeakFinder.shareOfUsual / Float(near.clamped(to: rows.indices).count)
            var row: Row = rows[index]
            for bin in row.indices { row[bin] -= share * sum[bin] }
            return row
        }
    }

    private func settle(_ count: Int) {
        let levels: [Row] = whitened()
        var found: [Peak] = []
        for frame in settledFrames..<settledFrames + count {
            let index: Int = frame - firstFrame
            let row: Row = levels[index]
            let near: ArraySlice<Row> = levels[
                max(0, index - PeakFinder.clearance)...min(levels.count - 1, index + PeakFinder.clearance)]
            for bin in Peak.bins
            where row[bin] > PeakFinder.leastDecibels && row[bin] > row[bin - 1] && row[bin] >= row[bin + 1] {
                let around: ClosedRange<Int> = bin - PeakFinder.clearance...bin + PeakFinder.clearance
                if near.allSatisfy({ other in around.allSatisfy { other[$0] <= row[bin] } }) {
                    found.append(PeakFinder.peak(at: bin, of: row, frame: frame))
                }
            }
        }
        peaks += found.strongest(perSecond: Peaks.mostPerSecond)
        settledFrames += count
        rows.removeFirst(max(0, settledFrames - PeakFinder.contextFrames - firstFrame))
        firstFrame = max(firstFrame, settledFrames - PeakFinder.contextFrames)
    }

    /// The top of the parabola through three bins gives the frequency more finely than the bin does.
    private static func peak(at bin: Int, of row: Row, frame: Int) -> Peak {
        let rise: Float = row[bin] - row[bin - 1]
        let fall: Float = row[bin] - row[bin + 1]
        let pitch: Int = Peak.pitch(ofBin: Float(bin) + 0.5 * (rise - fall) / (rise + fall))
        let steps = UInt8(min(Float(Peak.strengths.upperBound), (row[bin] - leastDecibels) / 2))
        return Peak(frame: Int32(frame), pitch: Int16(max(0, pitch)), strength: max(Peak.strengths.lowerBound, steps))
    }
}
