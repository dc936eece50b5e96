import FoundationEssentials
import WhistleSystem

/// The times and frequencies at which a sound's spectrum peaks. They find the same sound again, but cannot be played.
/// In JSON they are one string, in base 64.
public struct Peaks: Hashable, Sendable {
    /// Two for each peak, low byte first: ten bits of pitch, three of strength, and three of frames since the last.
    /// A word with no strength is no peak, and its first ten bits are frames that pass.
    package let bytes: [UInt8]

    /// As many as a clip has. They are checked against a record's, of which fewer are kept.
    static let mostPerSecond: Int = 100
    private static let perSecondOfRecord: Int = 24
    private static let mostBytes: Int = 500_000
    private static let longestGap: Int32 = 7
    /// How much of a clip is listened to.
    package static let mostClipSeconds: Double = 600

    /// For bytes that this type made.
    package init(bytes: [UInt8]) { self.bytes = bytes }

    init(_ peaks: [Peak]) {
        var bytes: [UInt8] = []
        func append(_ word: Int32) { bytes += [UInt8(word & 0xFF), UInt8(word >> 8)] }
        var frame: Int32 = 0
        for peak in peaks {
            while peak.frame - frame > Peaks.longestGap {
                let skipped: Int32 = min(peak.frame - frame, Int32(Peak.pitchCount - 1))
                append(skipped)
                frame += skipped
            }
            append(Int32(peak.pitch) | Int32(peak.strength) << 10 | (peak.frame - frame) << 13)
            frame = peak.frame
        }
        self.bytes = bytes
    }

    /// For bytes from outside.
    package init(validating bytes: [UInt8]) throws {
        self.bytes = bytes
        let hint: String = "Send the peaks as Whistle made them, for one recording."
        guard bytes.count <= Peaks.mostBytes, seconds <= Melody.mostSeconds + 1 else {
            let limits: String = "\(ByteCount.text(Peaks.mostBytes)) or \(TimeSpan.text(Melody.mostSeconds))"
            throw Problem(.limitExceeded, "The peaks come to more than \(limits).", hint: hint)
        }
        guard bytes.count.isMultiple(of: 2), all.seconds.allSatisfy({ $0.count <= Peaks.mostPerSecond }) else {
            let fault: String = "are cut short, or have more than \(Peaks.mostPerSecond) in a second"
            throw Problem(.invalidInput, "The peaks \(fault).", hint: hint)
        }
    }

    var all: [Peak] { within(0..<Int.max) }

    /// Up to the last of them.
    package var seconds: Double { Double(all.last?.frame ?? 0) / Double(Peak.rate) }

    /// Those that are kept of a sound which others are to be found in.
    package var reference: Peaks { Peaks(all.thinned(toPerSecond: Peaks.perSecondOfRecord)) }

    func within(_ frames: Range<Int>) -> [Peak] {
        var peaks: [Peak] = []
        var frame: Int = 0
        bytes.withUnsafeBytes { bytes in
            for place in stride(from: 0, to: bytes.count - 1, by: 2) {
                let word = Int(bytes.loadUnaligned(fromByteOffset: place, as: UInt16.self).littleEndian)
                let strength: Int = word >> 10 & 7
                frame &+= strength == 0 ? word & 0x3FF : word >> 13
                guard frame >= frames.lowerBound, strength > 0 else { continue }
                guard frame < frames.upperBound else { return }
                peaks.append(Peak(frame: Int32(clamping: frame), pitch: Int16(word & 0x3FF), strength: UInt8(strength)))
            }
        }
        return peaks
    }
}

extension Peaks: Codable, Shaped {
    package static var shape: Shape { .text }
    package static var specimen: Peaks { Peaks(bytes: []) }

    /// Reads base 64, and refuses peaks that are past the limits.
    public init(from decoder: any Decoder) throws {
        guard let data = Data(base64Encoded: try String(from: decoder)) else {
            throw Problem(.invalidInput, "The peaks are not in base 64.", hint: "Send them as Whistle made them.")
        }
        try self.init(validating: Array(data))
    }

    /// Writes base 64.
    public func encode(to encoder: any Encoder) throws { try Data(bytes).base64EncodedString().encode(to: encoder) }
}
