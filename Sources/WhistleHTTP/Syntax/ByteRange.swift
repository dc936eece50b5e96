import WhistleSystem

/// What a `Range` header asks of a file, by RFC 9110.
package enum ByteRange: Equatable {
    /// Also for a header that is malformed or asks for several ranges, which a server may ignore.
    case whole
    case part(Range<Int>)
    case unsatisfiable

    package init(header: String?, size: Int) {
        func position(_ text: String) -> Int? {
            !text.isEmpty && text.utf8.allSatisfy { (0x30...0x39).contains($0) } ? Int(text) ?? .max : nil
        }
        self = .whole
        guard let (unit, span) = header?.splitOnce(at: "="), unit.lowercased() == "bytes",
            let (first, last) = span.splitOnce(at: "-")
        else { return }
        if first.isEmpty, let count: Int = position(last) {
            self = min(count, size) == 0 ? .unsatisfiable : .part(size - min(count, size)..<size)
        } else if let start: Int = position(first), let end: Int = last.isEmpty ? .max : position(last), end >= start {
            self = start >= size ? .unsatisfiable : .part(start..<min(end, size - 1) + 1)
        }
    }
}

extension HTTPResponse {
    /// A file, or the part of it that the request asks for, or nothing if the client has it already.
    package init(file: File, size: Int, etag: String, headers: Headers, for request: HTTPRequest) {
        let etag: String = "\"\(etag)\""
        self.init(200, headers: headers + [("ETag", etag), ("Accept-Ranges", "bytes")])
        if request.alreadyHas(etag: etag) {
            // The body is not sent. It gives the reply the Content-Length of the whole, which is the only right one.
            (status, body) = (304, .file(file, 0..<size))
            return
        }
        let isCurrent: Bool = request.headers["if-range"].map { $0 == etag } ?? true
        switch ByteRange(header: isCurrent ? request.headers["range"] : nil, size: size) {
        case .whole: body = .file(file, 0..<size)
        case .part(let part):
            (status, body) = (206, .file(file, part))
            self.headers.append(("Content-Range", "bytes \(part.lowerBound)-\(part.upperBound - 1)/\(size)"))
        case .unsatisfiable: self = HTTPResponse(416, headers: [("Content-Range", "bytes */\(size)")])
        }
    }
}

extension HTTPRequest {
    /// `etag` is in its quotes.
    package func alreadyHas(etag: String) -> Bool {
        headers["if-none-match"]?.split(separator: ",").contains { ["*", etag, "W/" + etag].contains($0.trimmed) }
            ?? false
    }
}
