/// Channels at each of some places in each of some frames, with zeros all round for a layer's taps to fall on.
final class Grid {
    typealias Row = UnsafeMutableBufferPointer<Float>

    /// The furthest that a tap reaches, in frames.
    private static let margin: Int = 16

    let frames: Int
    let places: Int
    let channels: Int
    /// Values from one frame to the next.
    let frameStep: Int
    private let values: UnsafeMutableBufferPointer<Float>

    init(frames: Int, places: Int, channels: Int) {
        self.frames = frames
        self.places = places
        self.channels = channels
        frameStep = (places + 1) * channels
        values = .allocate(capacity: (frames + 2 * Grid.margin + 1) * frameStep)
        values.initialize(repeating: 0)
    }

    deinit { values.deallocate() }

    /// A frame's values, by place and then channel.
    subscript(frame: Int) -> Row {
        let start: Int = (frame + Grid.margin) * frameStep + channels
        return Row(rebasing: values[start..<start + places * channels])
    }

    /// Each channel's highest value over all places, or 0.
    var strongest: Grid {
        let result = Grid(frames: frames, places: 1, channels: channels)
        for frame in 0..<frames {
            let row: Row = self[frame]
            let highest: Row = result[frame]
            for start in stride(from: 0, to: row.count, by: channels) {
                for channel in 0..<highest.count {
                    let value: Float = row[start &+ channel]
                    highest[channel] = value > highest[channel] ? value : highest[channel]
                }
            }
        }
        return result
    }
}
