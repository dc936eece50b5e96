import CSoxr
import WhistleSystem

/// Changes the sample rate with soxr. At an unchanged rate, samples pass through untouched.
final class Resampler: AudioSink {
    private let converter: soxr_t?
    private let channels: Int
    private let next: any AudioSink
    private let output: UnsafeMutableBufferPointer<Float>

    /// Analysis can do with a cheaper filter than ears can.
    init(from source: Int, to target: Int, channels: Int, isForListening: Bool = true, next: any AudioSink) throws {
        var failure: soxr_error_t?
        var quality: soxr_quality_spec_t = soxr_quality_spec(UInt(isForListening ? SOXR_HQ : SOXR_MQ), 0)
        converter =
            source == target
            ? nil : soxr_create(Double(source), Double(target), UInt32(channels), &failure, nil, &quality, nil)
        self.channels = channels
        self.next = next
        output = .allocate(capacity: StreamLayout.blockFrames * channels)
        try Resampler.check(failure)
    }

    deinit {
        soxr_delete(converter)
        output.deallocate()
    }

    func take(_ samples: UnsafeBufferPointer<Float>) throws {
        guard converter != nil else { return try next.take(samples) }
        var rest: UnsafeBufferPointer<Float> = samples
        while !rest.isEmpty { rest = UnsafeBufferPointer(rebasing: rest.dropFirst(try process(rest).used * channels)) }
    }

    /// Sends on the frames that the filter still holds.
    func finish() throws {
        while converter != nil, try process(nil).made > 0 {}
    }

    private func process(_ input: UnsafeBufferPointer<Float>?) throws -> (used: Int, made: Int) {
        var used: Int = 0
        var made: Int = 0
        try Resampler.check(
            soxr_process(
                converter, input?.baseAddress, (input?.count ?? 0) / channels, &used, output.baseAddress,
                StreamLayout.blockFrames, &made))
        if made > 0 { try next.take(UnsafeBufferPointer(rebasing: output[..<(made * channels)])) }
        return (used, made)
    }

    private static func check(_ failure: soxr_error_t?) throws {
        guard let failure else { return }
        throw Problem(.invalidInput, "Cannot resample: \(String(cString: failure)).", hint: "Choose another rate.")
    }
}
