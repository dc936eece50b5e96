/// Everything that one pass over a recording finds.
package struct AudioMeasurement: Sendable {
    package let format: String
    package let layout: StreamLayout
    package let frames: Int
    package let tags: [String: String]
    package let waveform: [UInt8]
    /// Half the widest swing of any channel, where 1 is full scale.
    package let amplitude: Float
    package let isClipped: Bool
    package let isIncomplete: Bool
    package let spoiledSamples: Int
    let peak: Float
    let channelToKeep: Int?
    let isHighResolution: Bool

    package var seconds: Double { Double(frames) / Double(layout.sampleRate) }
}

extension AudioDecoder {
    package func measure() throws -> AudioMeasurement {
        let (meter, report): (LevelMeter, DecodeReport) = try decode(into: LevelMeter.init)
        return AudioMeasurement(
            format: report.format, layout: meter.layout, frames: report.frames, tags: report.tags,
            waveform: meter.waveform, amplitude: meter.amplitude, isClipped: meter.isClipped,
            isIncomplete: report.isIncomplete, spoiledSamples: report.spoiledSamples, peak: meter.peak,
            channelToKeep: meter.channelToKeep, isHighResolution: report.isHighResolution)
    }
}
