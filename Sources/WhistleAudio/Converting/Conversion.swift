import WhistleSystem

extension AudioDecoder {
    /// Writes the recording in another format, and returns what it measured of the source.
    /// It decodes twice, since the gain and the mix depend on the whole recording.
    @discardableResult
    package func convert(to format: AudioFormat, sampleRate: Int? = nil, channels: Int? = nil, into target: File) throws
        -> AudioMeasurement
    {
        let source: AudioMeasurement = try measure()
        let plan: EncodingPlan = try EncodingPlan(format, sampleRate: sampleRate, channels: channels, source: source)
        var stages: (resampler: Resampler, encoder: AudioEncoder)?
        _ = try decode { layout -> ChannelMixer in
            // An abandoned attempt must write its last bytes before the file is emptied for the next.
            try stages?.encoder.finish()
            let encoder: AudioEncoder = try AudioEncoder(plan, into: target)
            let resampler: Resampler = try Resampler(
                from: layout.sampleRate, to: plan.layout.sampleRate, channels: plan.layout.channels, next: encoder)
            stages = (resampler, encoder)
            return ChannelMixer(
                from: layout.channels, to: plan.layout.channels, keeping: source.channelToKeep,
                gain: source.peak > 1 ? 0.99 / source.peak : 1, next: resampler)
        }
        try stages?.resampler.finish()
        try stages?.encoder.finish()
        return source
    }
}

/// Writes blocks of mono samples as a WAV file.
package func writeWAV(_ blocks: some Sequence<[Float]>, sampleRate: Int, into target: File) throws {
    let encoder: AudioEncoder = try AudioEncoder(EncodingPlan(wavAt: sampleRate), into: target)
    for block in blocks where !block.isEmpty { try block.withUnsafeBufferPointer(encoder.take) }
    try encoder.finish()
}
