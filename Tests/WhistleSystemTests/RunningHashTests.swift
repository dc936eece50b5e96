import TestSupport
import Testing
import WhistleSystem

@Suite(.bounded)
struct RunningHashTests {
    func hash(_ blocks: [Float]...) -> UInt64 {
        var hash = RunningHash()
        for block in blocks { block.withUnsafeBufferPointer { hash.add($0) } }
        return hash.value
    }

    /// Libraries store it, to know a memo or a record again.
    @Test func everySampleCountsAndTheHashIsAlwaysTheSame() {
        let samples = (0..<11).map { Float($0) / 16 }
        let altered = samples.indices.map { place in hash(samples.indices.map { samples[$0] + ($0 == place ? 1 : 0) }) }
        #expect(Set(altered + [hash(samples)]).count == 12)
        #expect(hash(Array(samples[..<8]), Array(samples[8...])) == hash(samples))
        #expect(hash(samples) == 0x9194_ADC9_D131_D52C)
    }
}
