import WhistleSystem

/// The `text/event-stream` format, for events whose data is one line.
package struct ServerSentEvents {
    private var unfinishedLine: [UInt8] = []
    private var data: String?
    private var id: String?

    /// A comment, which keeps proxies from closing an idle stream and shows whether the client is still there.
    package static let heartbeat: [UInt8] = Array(":\n\n".utf8)

    package init() {}

    /// With no data, it only moves the place from which a client will resume.
    package static func event(id: String, data: [UInt8]? = nil) -> [UInt8] {
        Array("id: \(id)\n".utf8) + (data.map { "data: ".utf8 + $0 + [0x0A] } ?? []) + [0x0A]
    }

    /// Takes the next bytes of a stream, and visits each event that they complete.
    package mutating func read(_ bytes: some Sequence<UInt8>, visit: (_ id: String?, _ data: String?) throws -> Void)
        throws
    {
        for byte in bytes where byte != 0x0D {
            guard byte == 0x0A else {
                unfinishedLine.append(byte)
                guard unfinishedLine.count < 100_000_000 else {
                    throw Problem(.limitExceeded, "An event does not end.", hint: "Check that it is a Whistle server.")
                }
                continue
            }
            defer { unfinishedLine = [] }
            if unfinishedLine.isEmpty {
                defer {
                    id = nil
                    data = nil
                }
                try visit(id, data)
            } else if let (name, value) = String(decoding: unfinishedLine, as: UTF8.self).splitOnce(at: ":") {
                if name == "id" { id = value } else if name == "data" { data = value }
            }
        }
    }
}
