/// The pitch and loudness of a recording, forty times a second.
package struct Contour: Hashable, Sendable {
    package struct Frame: Hashable, Sendable {
        /// On MIDI's scale; 0 where there is no note.
        package var pitch: Float
        /// In decibels above -120 dBFS.
        package var level: UInt8
    }

    package static let rate: Int = 40
    package let frames: [Frame]

    init(frames: [Frame]) { self.frames = frames }

    /// Three bytes a frame: the pitch in 256ths of a semitone, low byte first, then the level.
    package var bytes: [UInt8] {
        var bytes: [UInt8] = []
        for frame in frames {
            let pitch = Int((frame.pitch * 256).rounded())
            bytes += [UInt8(truncatingIfNeeded: pitch), UInt8(truncatingIfNeeded: pitch >> 8), frame.level]
        }
        return bytes
    }

    package init(bytes: [UInt8]) {
        frames = stride(from: 0, through: bytes.count - 3, by: 3).map {
            Frame(pitch: min(127, Float(Int(bytes[$0]) | Int(bytes[$0 + 1]) << 8) / 256), level: bytes[$0 + 2])
        }
    }
}
