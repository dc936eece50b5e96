import WhistleSystem

extension AudioDecoder {
    /// Writes the recording in another format, and returns what it measured of the source.
    /// It decodes twice, since the gain and the mix depend on the whole recording, and once more to level it.
    @discardableResult
    package func convert(
        to format: AudioFormat, sampleRate: Int? = nil, channels: Int? = nil, levelled: Bool = false, into target: File
    ) throws -> AudioMeasurement {
        if format == .mp4 { return try makeVideo(sampleRate: sampleRate, channels: channels, into: target) }
        let source: AudioMeasurement = try measure()
        try checkPart(isWithin: source.seconds)
        let plan = try EncodingPlan(format, sampleRate: sampleRate, channels: channels, source: source)
        var gain: Float = source.peak > 1 ? 0.99 / source.peak : 1
        if levelled {
            gain = try play(source, as: plan.layout, gain: 1) { try LoudnessMeter(layout: plan.layout) }?.gain ?? gain
        }
        var encoder: AudioEncoder?
        try play(source, as: plan.layout, gain: gain) {
            // An abandoned attempt must write its last bytes before the file is emptied for the next.
            try encoder?.finish()
            let next = try AudioEncoder(plan, into: target)
            encoder = next
            return next
        }?.finish()
        return source
    }

    /// Mixes and resamples the whole recording into a sink, and returns the one that got all of it.
    private func play<Sink: AudioSink>(
        _ source: AudioMeasurement, as output: StreamLayout, gain: Float, into makeSink: () throws -> Sink
    ) throws -> Sink? {
        var stages: (resampler: Resampler, sink: Sink)?
        _ = try decode { layout -> ChannelMixer in
            let sink: Sink = try makeSink()
            let resampler = try Resampler(
                from: layout.sampleRate, to: output.sampleRate, channels: output.channels, next: sink)
            stages = (resampler, sink)
            return ChannelMixer(
                from: layout.channels, to: output.channels, keeping: source.channelToKeep, gain: gain, next: resampler)
        }
        try stages?.resampler.finish()
        return stages?.sink
    }
}

/// Writes blocks of mono samples as a WAV file.
package func writeWAV(_ blocks: some Sequence<[Float]>, sampleRate: Int, into target: File) throws {
    let encoder = try AudioEncoder(EncodingPlan(wavAt: sampleRate), into: target)
    for block in blocks where !block.isEmpty { try block.withUnsafeBufferPointer(encoder.take) }
    try encoder.finish()
}
