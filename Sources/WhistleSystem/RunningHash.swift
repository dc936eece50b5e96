/// A quick hash that is the same in every run. It tells things apart, but not against someone who wants two alike.
package struct RunningHash {
    package private(set) var value: UInt64 = 0xCBF2_9CE4_8422_2325

    package init() {}

    package mutating func add(_ word: UInt64) {
        let product: UInt64 = (value ^ word) &* 0x9E37_79B9_7F4A_7C15
        value = product << 31 | product >> 33
    }

    package mutating func add(_ samples: UnsafeBufferPointer<Float>) {
        var hash: RunningHash = self
        for sample in samples { hash.add(UInt64(sample.bitPattern)) }
        self = hash
    }
}
