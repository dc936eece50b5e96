/// Everything that one pass over a recording finds.
package struct AudioMeasurement: Codable, Sendable {
    package let format: String
    package let layout: StreamLayout
    package let frames: Int
    package let tags: [String: String]
    package let hasUnreadableTags: Bool
    package let waveform: [UInt8]
    /// The same for two files with the very same samples, whatever their tags and containers.
    package let sound: String
    /// Half the widest swing of any channel, where 1 is full scale.
    package let amplitude: Float
    package let isClipped: Bool
    package let isIncomplete: Bool
    package let spoiledSamples: Int
    let peak: Float
    let channelToKeep: Int?
    let isHighResolution: Bool

    package var seconds: Double { Double(frames) / Double(layout.sampleRate) }

    fileprivate init(_ meter: LevelMeter, _ report: DecodeReport, tags: Tags.Reading) {
        format = report.format
        frames = report.frames
        self.tags = tags.tags
        hasUnreadableTags = !tags.isWhole
        isIncomplete = report.isIncomplete
        spoiledSamples = report.spoiledSamples
        isHighResolution = report.isHighResolution
        layout = meter.layout
        waveform = meter.waveform
        sound = meter.sound
        amplitude = meter.amplitude
        isClipped = meter.isClipped
        peak = meter.peak
        channelToKeep = meter.channelToKeep
    }
}

extension AudioDecoder {
    package func measure() throws -> AudioMeasurement {
        let (meter, report): (LevelMeter, DecodeReport) = try decode(into: LevelMeter.init)
        return AudioMeasurement(meter, report, tags: try tags(besides: report.tags))
    }

    /// Measures, and in the same pass plays the recording to a listener, in mono or stereo, at the rate that it needs.
    package func measure<Listener: AudioSink>(alsoTo makeListener: () -> Listener, as layout: StreamLayout) throws -> (
        AudioMeasurement, Listener
    ) {
        let (tap, report): (Tap<Listener>, DecodeReport) = try decode {
            try Tap($0, listener: makeListener(), hearing: layout)
        }
        try tap.resampler.finish()
        return (AudioMeasurement(tap.meter, report, tags: try tags(besides: report.tags)), tap.listener)
    }
}

private final class Tap<Listener: AudioSink>: AudioSink {
    let meter: LevelMeter
    let listener: Listener
    let resampler: Resampler
    private let channels: Int
    private var mixer: ChannelMixer?
    private var keptChannel: Int?

    init(_ layout: StreamLayout, listener: Listener, hearing output: StreamLayout) throws {
        meter = LevelMeter(layout: layout)
        self.listener = listener
        channels = output.channels
        resampler = try Resampler(
            from: layout.sampleRate, to: output.sampleRate, channels: channels, isForListening: false, next: listener)
    }

    func take(_ samples: UnsafeBufferPointer<Float>) throws {
        meter.take(samples)
        if meter.layout.channels == channels { return try resampler.take(samples) }
        // With one pass, whether the mix cancels can only be judged from what has been heard so far.
        if mixer == nil || keptChannel != meter.channelToKeep {
            keptChannel = meter.channelToKeep
            mixer = ChannelMixer(
                from: meter.layout.channels, to: channels, keeping: keptChannel, gain: 1, next: resampler)
        }
        try mixer?.take(samples)
    }
}
