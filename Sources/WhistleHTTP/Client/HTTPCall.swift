import WhistleSystem

/// A request for `HTTPClient` to send.
package struct HTTPCall {
    package enum Piece {
        case bytes([UInt8])
        /// Read as it is sent.
        case file(File, size: Int)

        var size: Int {
            switch self {
            case .bytes(let bytes): bytes.count
            case .file(_, let size): size
            }
        }
    }

    package var method: String
    /// From the first slash, with its query, already encoded.
    package var target: String
    package var headers: [String: String] = [:]
    package var body: [Piece]?
    /// How long to wait with nothing moving either way.
    package var patienceSeconds: Double = 30
    /// How long the whole call may take, however steadily it moves.
    package var mostSeconds: Double = .infinity
    /// The most that is kept in memory of a reply's headers and body.
    package var mostReplyBytes: Int = 500_000_000
    /// Takes a successful reply's body as it comes, instead of keeping it in memory.
    package var sink: ((HTTPReply, UnsafeRawBufferPointer) throws -> Void)?
    /// Told how many bytes of the request's body have gone, whenever anything moves either way.
    package var onSent: ((Int) -> Void)?

    var bodySize: Int { body?.reduce(0) { $0 + $1.size } ?? 0 }

    package init(_ method: String, _ target: String) {
        self.method = method
        self.target = target
    }

    /// Makes the body a multipart form of text fields and then one file.
    package mutating func setForm(_ fields: Parameters, file: File, size: Int, as name: String) {
        let boundary: String = [UInt8].random(count: 16).hex
        func head(_ name: String, _ more: String = "") -> String {
            "--\(boundary)\r\nContent-Disposition: form-data; name=\"\(name)\"\(more)\r\n\r\n"
        }
        let start: String =
            fields.pairs.map { head($0.name) + $0.value + "\r\n" }.joined() + head(name, "; filename=\"\"")
        headers["Content-Type"] = "multipart/form-data; boundary=\(boundary)"
        // So that a refusal comes before the bytes are sent.
        headers["Expect"] = "100-continue"
        body = [.bytes(Array(start.utf8)), .file(file, size: size), .bytes(Array("\r\n--\(boundary)--\r\n".utf8))]
    }
}

package struct HTTPReply: Sendable {
    package var status: Int = 0
    /// Under lower-case names.
    package var headers: [String: String] = [:]
    package var body: [UInt8] = []
    /// The seconds that `Retry-After` asks for, in either of its forms.
    package var retryAfter: Int?

    package var text: String { String(decoding: body, as: UTF8.self) }
}
