import FoundationEssentials
import WhistleHTTP
import WhistleKit

/// One line for each request. It gives the route and not the address asked for, since an unlisted whistle's ID, a
/// search and a login link are all secrets. Lines are written apart from requests, so a stuck log stalls none.
final class AccessLog: Sendable {
    private struct Entry {
        let time: Date
        let text: @Sendable () -> String
    }

    private typealias Waiting = Locked<(entries: [Entry], dropped: Int)>

    private static let mostWaiting: Int = 50_000

    private let waiting: Waiting
    private let write: @Sendable (String) -> Void
    private let ticker: Ticker

    init(write: @escaping @Sendable (String) -> Void) {
        let waiting: Waiting = Locked(([], 0))
        self.waiting = waiting
        self.write = write
        ticker = Ticker(every: 0.1) { AccessLog.flush(waiting, to: write) }
    }

    func record(
        address: IPAddress, account: String?, method: String, route: String, response: HTTPResponse, seconds: Double
    ) {
        let status: Int = response.status
        let size: Int = method == "HEAD" || response.status == 304 ? 0 : response.size
        add {
            let name: String = account.map { "\"\(AccessLog.oneLine($0))\"" } ?? "-"
            return "\(address) \(name) \(method) \(route) \(status) \(size) \(Int(seconds * 1000))ms"
        }
    }

    func report(_ problem: Problem) { add { "error: \(AccessLog.oneLine(problem.description))" } }

    func close() {
        ticker.stop()
        AccessLog.flush(waiting, to: write)
    }

    private func add(_ text: @escaping @Sendable () -> String) {
        let entry = Entry(time: Date(), text: text)
        waiting.withLock {
            if $0.entries.count < AccessLog.mostWaiting { $0.entries.append(entry) } else { $0.dropped += 1 }
        }
    }

    private static func flush(_ waiting: Waiting, to write: (String) -> Void) {
        let (entries, dropped): ([Entry], Int) = waiting.withLock { waiting in
            defer { waiting = ([], 0) }
            return waiting
        }
        if entries.isEmpty { return }
        var lines: String = ""
        for entry in entries { lines += "\(entry.time.isoText) \(entry.text())\n" }
        write(lines + (dropped > 0 ? "\(Date().isoText) error: \(dropped) lines were dropped from the log.\n" : ""))
    }

    private static func oneLine(_ text: String) -> String {
        let unquoted: [Unicode.Scalar] = text.unicodeScalars.map { $0 == "\"" ? "'" : $0 }
        return String(String.UnicodeScalarView(unquoted.map { $0.steersTerminal ? " " : $0 }))
    }
}

extension HTTPResponse {
    var size: Int {
        switch body {
        case .bytes(let bytes): bytes.count
        case .file(_, let part): part.count
        case .stream: 0
        }
    }
}
