/// What a search takes from a recording. The sound cannot be made again from it.
package struct HeardClip: Codable, Sendable {
    package let notes: [Note]
    package let peaks: Peaks

    /// Far more than a search uses, and few enough to send to a server.
    private static let mostNotes: Int = 2000

    /// Decoding stops once a search would use no more, or at the limit on length.
    init(
        _ file: File, part: Range<Double>? = nil, tracksPitch: Bool = true, mostSeconds: Double = Peaks.mostClipSeconds,
        limits: Limits? = nil, _ cancellation: Cancellation
    ) throws {
        struct HeardEnough: Error {}
        var listener = ClipListener(tracksPitch: tracksPitch, mostSeconds: mostSeconds)
        let decoder: AudioDecoder = try AudioDecoder(file, part: part, cancellation: cancellation) { layout, seconds in
            let isSatisfied: Bool = !listener.needsPitch && !listener.needsPeaks
            if isSatisfied || seconds > limits?.maximumSeconds ?? .infinity { throw HeardEnough() }
            try limits?.check(layout, secondsSoFar: seconds, of: file.name)
        }
        func newListener() -> ClipListener {
            listener = ClipListener(tracksPitch: tracksPitch, mostSeconds: mostSeconds)
            return listener
        }
        do {
            let layout = StreamLayout(sampleRate: PitchTracker.sampleRate, channels: 1)
            let audio: AudioMeasurement = try decoder.measure(alsoTo: newListener, as: layout).0
            try decoder.checkPart(isWithin: audio.seconds)
            try limits?.checkWorthKeeping(audio, name: file.name)
        } catch is HeardEnough {}
        let contour: Contour? = listener.tracker?.finish()
        notes = contour.map { Array(HeardMelody($0, $0.melody).notes.prefix(HeardClip.mostNotes)) } ?? []
        peaks = listener.finder.finish()
    }
}

private final class ClipListener: AudioSink {
    let tracker: PitchTracker?
    let finder: PeakFinder = PeakFinder()
    private let mostSeconds: Double

    init(tracksPitch: Bool, mostSeconds: Double) {
        tracker = tracksPitch ? PitchTracker() : nil
        self.mostSeconds = mostSeconds
    }

    var needsPitch: Bool { tracker?.pitchedSeconds ?? .infinity <= Query.mostPitchedSeconds }
    var needsPeaks: Bool { finder.seconds < mostSeconds }

    func take(_ samples: UnsafeBufferPointer<Float>) {
        if needsPitch { tracker?.take(samples) }
        if needsPeaks { finder.take(samples) }
    }
}
