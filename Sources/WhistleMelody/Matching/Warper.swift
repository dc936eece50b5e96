import CMelodyScan

/// Which build of the kernel to run.
package enum Kernel: UInt32, CaseIterable, Sendable {
    case scalar, portable, avx2, avx512

    package static let supported: [Kernel] = allCases.filter { melody_kernel_is_supported(melody_kernel($0.rawValue)) }
    package static let fastest: Kernel = supported.last ?? .portable
}

/// What a path pays for, in semitones of error.
struct WarpCosts {
    /// No frame costs more, so one wrong note cannot sink a match.
    let largestError: Float
    let stay: Float
    let skip: Float
    /// How many frames the key takes to follow the singer.
    let keyMemory: Float
    /// The key is first guessed from the mean of this many frames, so that one bad first note does not set it.
    let opening: Int
    /// How many frames of evidence that guess is worth.
    let openingTrust: Float
    /// How much a frame of a rest counts.
    let restWeight: Float
    /// Each frame sung after the reference has ended.
    let overrun: Float
    /// For starting at each kind of `Line.Beginning`.
    let starts: [Float]

    static let unit: Float = 32

    /// `stretch` is how many times more finely than usual the frames sample the query.
    func rows(for frames: [Line.Frame], stretch: Float = 1) -> [melody_row] {
        var heard: Float = openingTrust
        return frames.map { frame in
            let weight: Float = frame.isSounding ? 1 : restWeight
            heard += weight
            return melody_row(
                pitch: Int16(frame.pitch * 128), weight: Int16(64 * weight),
                gain: Int16(64 * weight / max(1, min(heard, keyMemory * stretch))),
                stay: Int16(WarpCosts.unit * stay * weight), skip: Int16(WarpCosts.unit * skip * weight))
        }
    }
}

extension [melody_row] {
    /// How many frames at full weight they add up to, which turns a path's cost into a mean.
    var weight: Float { reduce(0) { $0 + Float($1.weight) / 64 } }
}

/// Lays references end to end and warps a query against all of them at once.
final class Warper {
    private typealias Column = UnsafeMutablePointer<Int16>

    /// With its working arrays, this many frames stay in the fastest cache.
    static let capacity: Int = 2048
    /// A frame for overrunning, and a wall two wide, since a path can skip one.
    private static let gap: Int = 3
    private static let margin: Int = Int(MELODY_SCAN_MARGIN)
    private static let stride: Int = margin + capacity

    private let costs: WarpCosts
    private let startCosts: SIMD4<Int16>
    private let kernel: Kernel
    private let storage: Column = .allocate(capacity: 7 * stride)
    private var steps: [Int16] = []
    /// Where each reference lies, its overrun frame included.
    private(set) var spans: [Range<Int>] = []
    private var used: Int = 0

    private func array(_ number: Int) -> Column { storage + number * Warper.stride + Warper.margin }
    private var pitch: Column { array(0) }
    private var least: Column { array(1) }
    private var most: Column { array(2) }
    private var start: Column { array(3) }
    private var cost: Column { array(4) }
    private var key: Column { array(5) }
    /// The mean pitch of the frames that a path starting here would open with.
    private var ahead: Column { array(6) }
    private var width: Int { (used + Warper.margin - 1) / Warper.margin * Warper.margin }

    init(costs: WarpCosts, kernel: Kernel) {
        self.costs = costs
        startCosts = SIMD4(costs.starts.map { Int16($0 * WarpCosts.unit) })
        self.kernel = kernel
        storage.initialize(repeating: 0, count: 7 * Warper.stride)
    }

    deinit { storage.deallocate() }

    /// The most frames that one more reference may have.
    var room: Int { Warper.capacity - used - Warper.gap }

    func clear() {
        spans.removeAll(keepingCapacity: true)
        used = 0
    }

    /// Adds packed frames, or with a `thinning` of 2 every other one, for which there must be room.
    /// Only a reference's true end may be overrun.
    func add(_ frames: UnsafeBufferPointer<Int16>, thinning: Int = 1, isEnd: Bool) {
        let count: Int = frames.count / thinning
        let end: Int = used + count
        let pitch: Column = pitch + used
        let start: Column = start + used
        let starts: SIMD4<Int16> = startCosts
        for index in 0..<count {
            let first: Int16 = frames[index &* thinning]
            let last: Int16 = frames[index &* thinning &+ thinning &- 1]
            pitch[index] = last
            start[index] = starts[Int(max(first & 3, last & 3))]
        }
        let ahead: Column = ahead + used
        let opening: Int = costs.opening
        var sum: Int32 = 0
        for index in (0..<count).reversed() {
            sum &+= Int32(pitch[index]) &- (index &+ opening < count ? Int32(pitch[index &+ opening]) : 0)
            ahead[index] = Int16(truncatingIfNeeded: sum / Int32(truncatingIfNeeded: min(opening, count &- index)))
        }
        (least + used).update(repeating: 0, count: count)
        (most + used).update(repeating: .max, count: count)
        (least + end).update(repeating: .max, count: Warper.gap)
        (self.start + end).update(repeating: .max, count: Warper.gap)
        if isEnd {
            least[end] = Int16((costs.overrun - costs.stay) * WarpCosts.unit)
            most[end] = 0
        }
        spans.append(used..<end + 1)
        used = end + Warper.gap
    }

    func run(_ rows: [melody_row], stretch: Float = 1, keepingPaths: Bool = false) {
        let cost: Column = cost
        let start: Column = start
        let scale = Int32(stretch * 64)
        // Scaled with the number of rows, so that no tempo finds starting cheaper than another.
        for index in 0..<width {
            cost[index] = Int16(truncatingIfNeeded: min((Int32(start[index]) &* scale) >> 6, 32767))
        }
        let opening: ArraySlice<melody_row> = rows.prefix(costs.opening)
        let sung = Int16(opening.reduce(0) { $0 + Int($1.pitch) } / opening.count)
        let key: Column = key
        let ahead: Column = ahead
        for index in 0..<width { key[index] = sung &- ahead[index] }
        if keepingPaths, steps.count < rows.count * width { steps = Array(repeating: 0, count: rows.count * width) }
        let width = Int32(width)
        let largestError = Int16(costs.largestError * 128)
        steps.withUnsafeMutableBufferPointer { [self] steps in
            let columns: melody_columns = melody_columns(
                count: width, pitch: pitch, least: least, most: most, cost: cost, key: key,
                steps: keepingPaths ? steps.baseAddress : nil)
            melody_scan(melody_kernel(kernel.rawValue), rows, Int32(rows.count), largestError, columns)
        }
    }

    /// The cheapest path through one reference in the last run: its total cost, and the frame at which it ends.
    func best(in span: Range<Int>) -> (cost: Float, end: Int) {
        let cost: Column = cost
        // Cost above position in one number, so that a single vectorised minimum finds both.
        var lowest: Int32 = .max
        for index in span { lowest = min(lowest, Int32(cost[index]) &<< 16 | Int32(truncatingIfNeeded: index)) }
        return (Float(lowest >> 16) / WarpCosts.unit, Int(lowest & 0xFFFF) - span.lowerBound)
    }

    /// The reference frame of each row, on the path to `end`. The last run must have kept its paths.
    func path(to end: Int, in span: Range<Int>, rowCount: Int) -> [Int] {
        var path: [Int] = Array(repeating: end, count: rowCount)
        for row in (1..<rowCount).reversed() {
            path[row - 1] = max(0, path[row] - Int(steps[row * width + span.lowerBound + path[row]]))
        }
        return path
    }
}
