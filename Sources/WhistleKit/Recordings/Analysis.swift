import FoundationEssentials

/// What one pass over a recording finds: its measurements, and the melody in it.
package struct Analysis: Sendable {
    package let audio: AudioMeasurement
    let contour: Contour
    let melody: Melody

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
    }
}

extension Melody {
    /// For a recording that is only to be searched for. Decoding stops once a `Query` would use no more of it.
    init(ofQuery file: File, limits: Limits, _ cancellation: Cancellation) throws {
        struct HeardEnough: Error {}
        var listener = PitchListener()
        let decoder: AudioDecoder = try AudioDecoder(file) { layout, seconds in
            try cancellation.check()
            try limits.check(layout, secondsSoFar: seconds, of: file.name)
            if listener.tracker.pitchedSeconds > Query.mostPitchedSeconds { throw HeardEnough() }
        }
        func newListener() -> PitchListener {
            listener = PitchListener()
            return listener
        }
        do {
            let layout = StreamLayout(sampleRate: PitchTracker.sampleRate, channels: 1)
            try limits.checkWorthKeeping(decoder.measure(alsoTo: newListener, as: layout).0, name: file.name)
        } catch is HeardEnough {}
        self = listener.tracker.finish().melody
    }
}

extension Analysis: Codable {
    private enum CodingKeys: CodingKey { case audio, contour, melody }

    package init(from decoder: any Decoder) throws {
        let values: KeyedDecodingContainer<CodingKeys> = try decoder.container(keyedBy: CodingKeys.self)
        audio = try values.decode(AudioMeasurement.self, forKey: .audio)
        contour = Contour(bytes: Array(try values.decode(Data.self, forKey: .contour)))
        melody = Melody(bytes: Array(try values.decode(Data.self, forKey: .melody)))
    }

    package func encode(to encoder: any Encoder) throws {
        var values: KeyedEncodingContainer<CodingKeys> = encoder.container(keyedBy: CodingKeys.self)
        try values.encode(audio, forKey: .audio)
        try values.encode(Data(contour.bytes), forKey: .contour)
        try values.encode(Data(melody.bytes), forKey: .melody)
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
