import WhistleSystem

extension AudioDecoder {
    /// Writes part of the recording as a WAV file, in mono.
    package func writeExcerpt(seconds: Range<Double>, into target: File) throws {
        let layout: StreamLayout = StreamLayout(sampleRate: 44_100, channels: 1)
        let (_, excerpt): (AudioMeasurement, Excerpt) = try measure(
            alsoTo: { Excerpt(seconds, rate: layout.sampleRate) }, as: layout)
        try writeWAV(excerpt.blocks, sampleRate: layout.sampleRate, into: target)
    }
}

private final class Excerpt: AudioSink {
    private let wanted: Range<Int>
    private var position: Int = 0
    private(set) var blocks: [[Float]] = []

    init(_ seconds: Range<Double>, rate: Int) {
        wanted = Int(seconds.lowerBound * Double(rate))..<Int(seconds.upperBound * Double(rate))
    }

    func take(_ samples: UnsafeBufferPointer<Float>) {
        let kept: Range<Int> = (wanted.lowerBound - position..<wanted.upperBound - position)
            .clamped(to: samples.indices)
        if !kept.isEmpty { blocks.append(samples[kept].map { max(-1, min(1, $0)) }) }
        position += samples.count
    }
}
