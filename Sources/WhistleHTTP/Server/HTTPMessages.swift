import WhistleSystem

/// A request's line and headers.
package struct HTTPRequest: Sendable {
    package let method: String
    /// The path's segments, decoded.
    package var path: [String]
    package let query: Parameters
    /// Under lower-case names. A repeated header's values are joined with commas.
    package let headers: [String: String]
    /// The other end of the connection, which may be a proxy.
    package let peer: IPAddress
    /// Cancelled if the client leaves while it waits for the reply.
    package let cancellation: Cancellation = Cancellation()

    /// Nil when the body's length is not stated.
    package var contentLength: Int? {
        headers["transfer-encoding"] == nil ? headers["content-length"].map { Int($0) ?? .max } ?? 0 : nil
    }

    /// Without its parameters, in lower case.
    package var contentType: String { headers["content-type"]?.prefix { $0 != ";" }.trimmed.lowercased() ?? "" }

    package func cookie(_ name: String) -> String? {
        headers["cookie"]?.split { $0 == ";" || $0 == "," }.compactMap { $0.splitOnce(at: "=") }
            .first { $0.before == name }?.after
    }
}

package struct HTTPResponse: Sendable {
    package typealias Headers = [(name: String, value: String)]

    package enum Body: Sendable {
        case bytes([UInt8])
        /// Sent by the kernel, with sendfile.
        case file(File, Range<Int>)
        case stream(ResponseStream)
    }

    package var status: Int
    package var headers: Headers
    package var body: Body

    package init(_ status: Int, headers: Headers = [], body: Body = .bytes([])) {
        self.status = status
        self.headers = headers
        self.body = body
    }
}

/// What a handler wants done with a request.
/// One thread at a time holds it.
package enum Reaction: @unchecked Sendable {
    package typealias Reply = @Sendable (Result<Reaction, any Error>) -> Void

    case reply(HTTPResponse)
    /// Parks the connection until the closure's argument is called, once, from any thread, with the next step.
    case later((@escaping Reply) -> Void)
    /// Hands over the body as it comes, and then asks again. An error from `take` is answered once the body ends.
    case read(take: (UnsafeRawBufferPointer) throws -> Void, finish: () throws -> Reaction)
    /// The same, for `multipart/form-data`.
    case readParts(take: (FormPart) throws -> Void, finish: () throws -> Reaction)
}

/// Some of the bytes of one part of a form.
package struct FormPart {
    package let name: String
    /// Nil for a part that is not a file.
    package let fileName: String?
    package let isStart: Bool
    package let bytes: UnsafeRawBufferPointer
}

/// Answers one request. It is called on the network's threads, so nothing here may block.
package protocol HTTPResponder: AnyObject {
    func react() throws -> Reaction
    func response(to error: any Error) -> HTTPResponse
    /// Has the last word on the response, just before it is sent.
    func willSend(_ response: inout HTTPResponse)
}
