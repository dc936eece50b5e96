import CHTTPLibraries
import Glibc
import WhistleSystem

/// The callbacks of one call, and what they have gathered.
final class Transfer {
    private typealias Mover = @convention(c) (UnsafeMutableRawPointer?, Int, Int, UnsafeMutableRawPointer?) -> Int
    private typealias Meter = @convention(c) (UnsafeMutableRawPointer?, Int, Int, Int, Int) -> Int32
    private typealias Seeker = @convention(c) (UnsafeMutableRawPointer?, Int, Int32) -> Int32
    private typealias Tuner = @convention(c) (UnsafeMutableRawPointer?, Int32, UInt32) -> Int32

    private(set) var reply: HTTPReply = HTTPReply()
    /// What a callback threw.
    private(set) var failure: (any Error)?
    private(set) var hasStalled: Bool = false

    private let call: HTTPCall
    private let cancellation: Cancellation
    private var sent: Int = 0
    private var keptBytes: Int = 0
    private let start: Double = uptime()
    private var lastMovement: (bytes: Int, time: Double) = (0, uptime())

    /// How slowly a server may store a body once it has all of it.
    private static let storedBytesPerSecond: Double = 10_000_000

    init(_ call: HTTPCall, _ cancellation: Cancellation) {
        self.call = call
        self.cancellation = cancellation
    }

    func attach(to handle: UnsafeMutableRawPointer) {
        func set(_ option: CURLoption, _ function: some Any, _ data: CURLoption) {
            whistle_curl_set_pointer(handle, option, unsafeBitCast(function, to: UnsafeRawPointer.self))
            whistle_curl_set_pointer(handle, data, context(for: self))
        }
        let header: Mover = { bytes, _, count, this in
            Transfer.with(this) { try $0.take(header: .init(start: bytes, count: count)) } == nil ? 0 : count
        }
        let write: Mover = { bytes, _, count, this in
            Transfer.with(this) { try $0.take(body: .init(start: bytes, count: count)) } == nil ? 0 : count
        }
        let read: Mover = { bytes, _, room, this in
            Transfer.with(this) { try $0.give(into: .init(start: bytes, count: room)) } ?? Int(CURL_READFUNC_ABORT)
        }
        let meter: Meter = { this, _, down, _, up in
            Transfer.with(this) { try $0.goesOn(down: down, up: up) } == true ? 0 : 1
        }
        // libcurl starts again when a connection that it kept turns out to be dead.
        let seek: Seeker = { this, offset, _ in Transfer.with(this) { $0.sent = offset } == nil ? 1 : 0 }
        // The kernel would take megabytes at once, and a slow line would then seem to stand still while they left.
        let tune: Tuner = { _, socket, _ in
            var mostUnsent: Int32 = 128 << 10
            setsockopt(socket, Int32(IPPROTO_TCP), TCP_NOTSENT_LOWAT, &mostUnsent, 4)
            return CURL_SOCKOPT_OK
        }
        set(CURLOPT_SOCKOPTFUNCTION, tune, CURLOPT_SOCKOPTDATA)
        set(CURLOPT_HEADERFUNCTION, header, CURLOPT_HEADERDATA)
        set(CURLOPT_WRITEFUNCTION, write, CURLOPT_WRITEDATA)
        set(CURLOPT_READFUNCTION, read, CURLOPT_READDATA)
        set(CURLOPT_XFERINFOFUNCTION, meter, CURLOPT_XFERINFODATA)
        set(CURLOPT_SEEKFUNCTION, seek, CURLOPT_SEEKDATA)
        whistle_curl_set_number(handle, CURLOPT_NOPROGRESS, 0)
    }

    /// Nil when the work threw.
    private static func with<Value>(_ context: UnsafeMutableRawPointer?, _ work: (Transfer) throws -> Value) -> Value? {
        guard let transfer: Transfer = object(Transfer.self, at: context) else { return nil }
        do {
            return try work(transfer)
        } catch {
            transfer.failure = error
            return nil
        }
    }

    private func take(header bytes: UnsafeRawBufferPointer) throws {
        try makeRoom(for: bytes)
        let line = String(decoding: bytes, as: UTF8.self)
        if line.hasPrefix("HTTP/") {
            reply = HTTPReply(status: line.trimmed.split(separator: " ").dropFirst().first.flatMap { Int($0) } ?? 0)
        } else if let (name, value) = line.splitOnce(at: ":") {
            reply.headers[name.lowercased()] = value
        }
    }

    private func take(body bytes: UnsafeRawBufferPointer) throws {
        if let sink = call.sink, (200..<300).contains(reply.status) { return try sink(reply, bytes) }
        try makeRoom(for: bytes)
        reply.body += bytes
    }

    private func makeRoom(for bytes: UnsafeRawBufferPointer) throws {
        keptBytes += bytes.count
        guard keptBytes <= call.mostReplyBytes else {
            throw Problem(
                .limitExceeded, "The server's reply is longer than \(ByteCount.text(call.mostReplyBytes)).",
                hint: "Check that it is the server that you mean.")
        }
    }

    private func give(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
        var offset: Int = sent
        for piece in call.body ?? [] {
            guard offset < piece.size else {
                offset -= piece.size
                continue
            }
            let count: Int = min(buffer.count, piece.size - offset)
            switch piece {
            case .bytes(let bytes): buffer.copyBytes(from: bytes[offset..<offset + count])
            case .file(let file, _):
                let bytes: [UInt8] = try file.bytes(at: offset, count: count)
                guard bytes.count == count else {
                    throw Problem(.system, "'\(file.name)' shrank while it was being sent.", hint: "Try again.")
                }
                buffer.copyBytes(from: bytes)
            }
            sent += count
            return count
        }
        return 0
    }

    private func goesOn(down: Int, up: Int) throws -> Bool {
        try cancellation.check()
        if down + up != lastMovement.bytes {
            lastMovement = (down + up, uptime())
            call.onSent?(up)
        }
        let storingSeconds: Double = up == call.bodySize ? Double(up) / Transfer.storedBytesPerSecond : 0
        hasStalled =
            uptime() - lastMovement.time > call.patienceSeconds + storingSeconds || uptime() - start > call.mostSeconds
        return !hasStalled
    }
}
