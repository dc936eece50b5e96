/// A quick hash that is the same in every run. It tells things apart, but not against someone who wants two alike.
package struct RunningHash {
    package private(set) var value: UInt64 = 0xCBF2_9CE4_8422_2325

    package init() {}

    package mutating func add(_ word: UInt64) {
        let product: UInt64 = (value ^ word) &* 0x9E37_79B9_7F4A_7C15
        value = product << 31 | product >> 33
    }

    /// Four samples go in at a time, so every block but the last must be a multiple of that.
    package mutating func add(_ samples: UnsafeBufferPointer<Float>) {
        let bytes = UnsafeRawBufferPointer(samples)
        var hash: RunningHash = self
        for group in 0..<samples.count / 4 {
            let words: SIMD2<UInt64> = bytes.loadUnaligned(fromByteOffset: group &* 16, as: SIMD2<UInt64>.self)
            // This product does not wait for the running value, which is what makes it quick.
            let mixed: (high: UInt64, low: UInt64) = words.y.multipliedFullWidth(by: 0xE703_7ED1_A0B4_28DB)
            hash.add(words.x ^ mixed.high ^ mixed.low)
        }
        for sample in samples.suffix(samples.count % 4) { hash.add(UInt64(sample.bitPattern)) }
        self = hash
    }
}
