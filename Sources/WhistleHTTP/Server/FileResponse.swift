import WhistleSystem

extension HTTPResponse {
    /// A file, or the part of it that the request asks for, or nothing if the client has it already.
    package init(file: File, size: Int, etag: String, headers: Headers, for request: HTTPRequest) {
        let etag: String = "\"\(etag)\""
        self.init(200, headers: headers + [("ETag", etag), ("Accept-Ranges", "bytes")])
        if request.alreadyHas(etag: etag) {
            // The body is not sent. It gives the reply the Content-Length of the whole, which is the only right one.
            status = 304
            body = .file(file, 0..<size)
            return
        }
        let isCurrent: Bool = request.headers["if-range"].map { $0 == etag } ?? true
        switch ByteRange(header: isCurrent ? request.headers["range"] : nil, size: size) {
        case .whole: body = .file(file, 0..<size)
        case .part(let part):
            status = 206
            body = .file(file, part)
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
