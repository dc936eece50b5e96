import CSndfile
import Glibc
import WhistleSystem

/// Writes audio with libsndfile, with no tags.
final class AudioEncoder: AudioSink {
    private let sound: SoundFile
    private let plan: EncodingPlan
    private let file: WatchedOutput
    private let channelOrder: [Int]?

    init(_ plan: EncodingPlan, into target: File) throws {
        var info = SF_INFO()
        info.samplerate = Int32(plan.layout.sampleRate)
        info.channels = Int32(plan.layout.channels)
        info.format = Int32(plan.code)
        try target.empty()
        file = WatchedOutput(target)
        do {
            sound = try SoundFile(writing: file, info: info)
        } catch let failure as SoundFile.OpenFailure {
            throw file.failure
                ?? Problem(
                    .invalidInput, "Cannot write '\(target.name)': \(failure.reason)",
                    hint: "Choose another format or rate.")
        }
        self.plan = plan
        channelOrder = sound.oggChannelOrder
    }

    func take(_ samples: UnsafeBufferPointer<Float>) throws {
        let channels: Int = plan.layout.channels
        let frames = Int64(samples.count / channels)
        let written: Int64
        if let bits: Int = plan.bits {
            written = sf_writef_int(sound.handle, AudioEncoder.quantize(samples, bits: bits), frames)
        } else if let channelOrder {
            let ordered: [Float] = samples.indices.map { samples[$0 - $0 % channels + channelOrder[$0 % channels]] }
            written = sf_writef_float(sound.handle, ordered, frames)
        } else {
            written = sf_writef_float(sound.handle, samples.baseAddress, frames)
        }
        try check(written == frames)
    }

    func finish() throws { try check(sound.close()) }

    private func check(_ succeeded: Bool) throws {
        if let failure: Problem = file.failure { throw failure }
        guard succeeded else {
            throw Problem(.system, "The encoder failed while writing '\(file.name)'.", hint: "Try another format.")
        }
    }

    /// Left to libsndfile, floats beyond full scale wrap around, and 16-bit samples do not come back exactly.
    private static func quantize(_ samples: UnsafeBufferPointer<Float>, bits: Int) -> [Int32] {
        let scale = Float(1 << (bits - 1))
        let shift = Int32(32 - bits)
        return samples.map { Int32(truncatingIfNeeded: lrintf(min(max($0 * scale, -scale), scale - 1))) &<< shift }
    }
}
