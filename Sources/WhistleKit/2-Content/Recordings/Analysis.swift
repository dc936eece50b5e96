import FoundationEssentials

/// What one pass over a recording finds: its measurements, and the melody in it.
package struct Analysis: Sendable {
    package let audio: AudioMeasurement
    let contour: Contour
    let melody: Melody
    /// Only for a record.
    private(set) var peaks: Peaks?

    init(_ decoder: AudioDecoder) throws {
        let (audio, listener): (AudioMeasurement, PitchListener) = try decoder.measure(
            alsoTo: PitchListener.init, as: StreamLayout(sampleRate: PitchTracker.sampleRate, channels: 1))
        self.audio = audio
        contour = listener.tracker.finish()
        melody = contour.melody
    }

    /// For a record, in which the melody has a band behind it.
    init(ofRecord decoder: AudioDecoder) throws {
        let (audio, listener): (AudioMeasurement, RecordListener) = try decoder.measure(
            alsoTo: RecordListener.init, as: StreamLayout(sampleRate: MelodyExtractor.sampleRate, channels: 2))
        self.audio = audio
        contour = Contour(bytes: [])
        melody = listener.extractor.finish()
        peaks = listener.extractor.peakFinder.finish().reference
    }
}

extension Analysis: Codable {
    private enum CodingKeys: CodingKey { case audio, contour, melody, peaks }

    package init(from decoder: any Decoder) throws {
        let values: KeyedDecodingContainer<CodingKeys> = try decoder.container(keyedBy: CodingKeys.self)
        audio = try values.decode(AudioMeasurement.self, forKey: .audio)
        contour = Contour(bytes: Array(try values.decode(Data.self, forKey: .contour)))
        melody = Melody(bytes: Array(try values.decode(Data.self, forKey: .melody)))
        peaks = try values.decodeIfPresent(Peaks.self, forKey: .peaks)
    }

    package func encode(to encoder: any Encoder) throws {
        var values: KeyedEncodingContainer<CodingKeys> = encoder.container(keyedBy: CodingKeys.self)
        try values.encode(audio, forKey: .audio)
        try values.encode(Data(contour.bytes), forKey: .contour)
        try values.encode(Data(melody.bytes), forKey: .melody)
        try values.encodeIfPresent(peaks, forKey: .peaks)
    }
}

private final class PitchListener: AudioSink {
    let tracker: PitchTracker = PitchTracker()

    func take(_ samples: UnsafeBufferPointer<Float>) { tracker.take(samples) }
}

private final class RecordListener: AudioSink {
    let extractor: MelodyExtractor = MelodyExtractor()

    func take(_ samples: UnsafeBufferPointer<Float>) { extractor.take(samples) }
}
