/// What one pass over a recording finds: its measurements, and the melody in it.
struct Analysis: Sendable {
    let audio: AudioMeasurement
    let contour: Contour
    let melody: Melody

    init(_ decoder: AudioDecoder) throws {
        let (audio, listener): (AudioMeasurement, PitchListener) = try decoder.measure(
            alsoTo: PitchListener.init, at: PitchTracker.sampleRate)
        self.audio = audio
        contour = listener.tracker.finish()
        melody = contour.melody
    }
}

private final class PitchListener: AudioSink {
    let tracker: PitchTracker = PitchTracker()

    func take(_ samples: UnsafeBufferPointer<Float>) { tracker.take(samples) }
}
