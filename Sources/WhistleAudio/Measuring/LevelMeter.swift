import WhistleSystem

/// Measures how loud a recording is: overall, by channel and over time. It also hashes the samples.
final class LevelMeter: AudioSink {
    let layout: StreamLayout
    private var lowest: [Float]
    private var highest: [Float]
    private var channelEnergy: [Double]
    private var mixEnergy: Double = 0
    private var samples: Int = 0
    private var clippedSamples: Int = 0
    private var envelope: Envelope = Envelope()
    private var hash: RunningHash = RunningHash()

    init(layout: StreamLayout) {
        self.layout = layout
        lowest = Array(repeating: .infinity, count: layout.channels)
        highest = Array(repeating: -.infinity, count: layout.channels)
        channelEnergy = Array(repeating: 0, count: layout.channels)
    }

    /// The largest sample, where 1 is full scale.
    var peak: Float { (lowest + highest).filter(\.isFinite).map(abs).max() ?? 0 }

    /// Half the widest swing. Unlike the peak, it is zero for a dead microphone with a constant offset.
    var amplitude: Float { zip(lowest, highest).map { max(0, ($1 - $0) / 2) }.max() ?? 0 }

    var isClipped: Bool { clippedSamples > max(8, samples / 1000) }

    var waveform: [UInt8] { envelope.levels }

    var sound: String { "\(String(hash.value, radix: 16))-\(samples)-\(layout.sampleRate)" }

    /// The channel to keep when mixing would cancel the sound, as stereo in opposite phase does.
    var channelToKeep: Int? {
        guard layout.channels > 1, let loudest: Double = channelEnergy.max(), mixEnergy < loudest / 4 else {
            return nil
        }
        return channelEnergy.firstIndex(of: loudest)
    }

    func take(_ block: UnsafeBufferPointer<Float>) {
        samples += block.count
        hash.add(block)
        let done: Int = 4.isMultiple(of: layout.channels) ? measureInLanes(block) : 0
        for channel in 0..<layout.channels { measure(block, channel: channel, from: done) }
        if layout.channels > 1 { measureMix(block) }
        if peak >= 0.98 { countClipping(block) }
        envelope.add(block, channels: layout.channels)
    }

    /// Four samples at a time, where each lane stays with one channel. Returns how many it took.
    private func measureInLanes(_ block: UnsafeBufferPointer<Float>) -> Int {
        var low: SIMD4<Float> = .init(repeating: .infinity)
        var high: SIMD4<Float> = .init(repeating: -.infinity)
        var energy: SIMD4<Float> = .zero
        let bytes = UnsafeRawBufferPointer(block)
        for group in 0..<block.count / 4 {
            let samples: SIMD4<Float> = bytes.loadUnaligned(fromByteOffset: group &* 16, as: SIMD4<Float>.self)
            low.replace(with: samples, where: samples .< low)
            high.replace(with: samples, where: samples .> high)
            energy += samples * samples
        }
        for lane in 0..<4 {
            let channel: Int = lane % layout.channels
            lowest[channel] = min(lowest[channel], low[lane])
            highest[channel] = max(highest[channel], high[lane])
            channelEnergy[channel] += Double(energy[lane])
        }
        return block.count / 4 * 4
    }

    private func measure(_ block: UnsafeBufferPointer<Float>, channel: Int, from start: Int) {
        var low: Float = lowest[channel]
        var high: Float = highest[channel]
        var energy: Float = 0
        var index: Int = start + channel
        while index < block.count {
            let sample: Float = block[index]
            low = sample < low ? sample : low
            high = sample > high ? sample : high
            energy += sample * sample
            index += layout.channels
        }
        lowest[channel] = low
        highest[channel] = high
        channelEnergy[channel] += Double(energy)
    }

    private func measureMix(_ block: UnsafeBufferPointer<Float>) {
        var energy: Float = 0
        var index: Int = 0
        while index < block.count {
            var sum: Float = 0
            let end: Int = index + layout.channels
            while index < end {
                sum += block[index]
                index += 1
            }
            energy += sum * sum
        }
        mixEnergy += Double(energy)
    }

    /// Counts samples beyond full scale or on a flat top. Merely touching full scale is what normalising does.
    private func countClipping(_ block: UnsafeBufferPointer<Float>) {
        for index in stride(from: layout.channels, to: block.count, by: 1) where abs(block[index]) >= 0.98 {
            if abs(block[index]) > 1 || block[index] == block[index - layout.channels] { clippedSamples += 1 }
        }
    }
}
