import CLoudness
import Glibc
import WhistleSystem

/// Integrated loudness, as EBU R 128 defines it.
final class LoudnessMeter: AudioSink {
    /// About what podcasts are made to, in LUFS.
    static let target: Double = -18

    private var state: UnsafeMutablePointer<ebur128_state>?
    private let channels: Int

    init(layout: StreamLayout) throws {
        channels = layout.channels
        // The histogram keeps memory fixed, however long the recording.
        let mode: UInt32 = EBUR128_MODE_I.rawValue | EBUR128_MODE_HISTOGRAM.rawValue | EBUR128_MODE_SAMPLE_PEAK.rawValue
        state = ebur128_init(UInt32(channels), UInt(layout.sampleRate), Int32(mode))
        guard state != nil else { throw LoudnessMeter.failure }
        // A mono file is played through both speakers.
        if channels == 1 { ebur128_set_channel(state, 0, Int32(EBUR128_DUAL_MONO.rawValue)) }
    }

    deinit { if state != nil { ebur128_destroy(&state) } }

    func take(_ samples: UnsafeBufferPointer<Float>) throws {
        guard ebur128_add_frames_float(state, samples.baseAddress, samples.count / channels) == 0 else {
            throw LoudnessMeter.failure
        }
    }

    /// The gain that reaches the target, or as near as leaves the peak 1 dB below full scale.
    var gain: Float {
        var loudness: Double = -.infinity
        ebur128_loudness_global(state, &loudness)
        let peak: Double = (0..<channels).reduce(1e-6) { highest, channel in
            var peak: Double = 0
            ebur128_sample_peak(state, UInt32(channel), &peak)
            return max(highest, peak)
        }
        // Below the meter's gate there is no figure. A steady tone's peak is then the best guide.
        let wanted: Double = loudness.isFinite ? loudness : 20 * log10(peak)
        return Float(min(pow(10, (LoudnessMeter.target - wanted) / 20), 0.89 / peak))
    }

    private static let failure: Problem = Problem(
        .system, "The recording's loudness could not be measured.", hint: "Free some memory, then try again.")
}
