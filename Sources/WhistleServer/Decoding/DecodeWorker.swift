import Glibc
import WhistleKit

/// The process that `WorkerDecoder` starts. Its order is on standard input, the recording on descriptor 3 and any
/// file to write on 4. It prints its outcome.
package enum DecodeWorker {
    enum Work: Codable {
        case inspect(Limits)
        case inspectRecord(Limits)
        case measureRecord
        case query(Limits)
        case peaks
        case convert(Conversion)

        /// Uploads and first plays take the processor before all else that is decoded.
        var isUrgent: Bool {
            switch self {
            case .inspect, .peaks: true
            case .convert(let conversion): conversion == .rendition
            case .inspectRecord, .measureRecord, .query: false
            }
        }
    }

    struct Order: Codable {
        let work: Work
        let name: String
        let mostSeconds: Double
        let mostBytes: Int
    }

    struct Outcome: Codable {
        var analysis: Analysis?
        var measurement: AudioMeasurement?
        var clip: HeardClip?
        var peaks: Peaks?
        var problem: Problem?
    }

    package static let argument: String = "decode-for-server"

    package static func main() throws {
        let order: Order = try JSON.decode(
            from: File.standardInput().contents(limit: 1_000_000))
        var outcome = Outcome()
        do {
            try confine(to: order)
            let file = File(owning: 3, name: order.name)
            let decoder = InProcessDecoder()
            switch order.work {
            case .inspect(let limits):
                outcome.analysis = try decoder.inspect(file, limits: limits, cancellation: Cancellation())
            case .inspectRecord(let limits):
                outcome.analysis = try decoder.inspect(record: file, limits: limits, cancellation: Cancellation())
            case .measureRecord:
                outcome.measurement = try decoder.measure(record: file, cancellation: Cancellation())
            case .query(let limits):
                outcome.clip = try decoder.listen(toQuery: file, limits: limits, cancellation: Cancellation())
            case .peaks:
                outcome.peaks = try decoder.peaks(of: file, cancellation: Cancellation())
            case .convert(let conversion):
                try decoder.convert(
                    file, seconds: 0, to: conversion, into: File(owning: 4, name: "the conversion"),
                    cancellation: Cancellation())
            }
        } catch {
            outcome.problem = Problem(error)
        }
        try File(owning: 1, name: "standard output").write(Array(JSON.text(outcome).utf8))
    }

    /// ffmpeg inherits all of this but the alarm. The limits on time are for when the server has died and cannot kill.
    private static func confine(to order: Order) throws {
        ChildProcess.keepsChildrenInGroup.withLock { $0 = true }
        let seconds: Int = Int(min(order.mostSeconds, 1e6)) + 2
        for (resource, most) in [(RLIMIT_DATA, order.mostBytes), (RLIMIT_CPU, seconds), (RLIMIT_CORE, 0)] {
            var limit: rlimit = rlimit()
            getrlimit(Int32(resource.rawValue), &limit)
            limit.rlim_max = min(limit.rlim_max, rlim_t(most))
            limit.rlim_cur = limit.rlim_max
            try systemCall("limit the decoder") { setrlimit(Int32(resource.rawValue), &limit) }
        }
        alarm(UInt32(seconds))
        // Readers come first when the cores are full. Failing to be nicer is harmless.
        _ = nice(order.work.isUrgent ? 5 : 19)
    }
}
