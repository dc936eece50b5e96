import CHTTPLibraries
import Glibc
import WhistleSystem

/// Talks to one server through libcurl, reusing connections. It follows no redirect, so what is sent to this server
/// goes nowhere else.
package final class HTTPClient: @unchecked Sendable {
    package let server: ServerURL
    private let curl: Curl
    private let idleHandles: Locked<[UnsafeMutableRawPointer]> = Locked([])

    package init(_ server: ServerURL) throws {
        self.server = server
        curl = try Loaded.curl()
    }

    deinit { idleHandles.withLock { for handle in $0 { curl.pointee.curl_easy_cleanup(handle) } } }

    /// Blocks until the reply has ended. Any status is a reply; a failure to get one is `unreachable`.
    package func send(_ call: HTTPCall, _ cancellation: Cancellation = Cancellation()) throws -> HTTPReply {
        guard let handle = idleHandles.withLock({ $0.popLast() }) ?? curl.pointee.curl_easy_init() else {
            throw Problem(.system, "libcurl could not start.", hint: "Free some memory, then try again.")
        }
        let transfer = Transfer(call, cancellation)
        let headers: UnsafeMutablePointer<curl_slist>? = try headerList(for: call)
        defer {
            curl.pointee.curl_easy_reset(handle)
            curl.pointee.curl_slist_free_all(headers)
            idleHandles.withLock { $0.append(handle) }
        }
        configure(handle, for: call)
        whistle_curl_set_pointer(handle, CURLOPT_HTTPHEADER, headers)
        transfer.attach(to: handle)
        let result: CURLcode = curl.pointee.curl_easy_perform(handle)
        if let failure: any Error = transfer.failure { throw failure }
        guard result == CURLE_OK else { throw problem(for: transfer.hasStalled ? CURLE_OPERATION_TIMEDOUT : result) }
        var reply: HTTPReply = transfer.reply
        reply.retryAfter = reply.headers["retry-after"].flatMap { text in
            let date: time_t = curl.pointee.curl_getdate(text, nil)
            return UInt32(text).map(Int.init) ?? (date < 0 ? nil : max(0, date - time(nil)))
        }
        return reply
    }

    private func configure(_ handle: UnsafeMutableRawPointer, for call: HTTPCall) {
        whistle_curl_set_pointer(handle, CURLOPT_URL, "\(server)\(call.target)")
        whistle_curl_set_pointer(handle, CURLOPT_CUSTOMREQUEST, call.method)
        whistle_curl_set_pointer(handle, CURLOPT_USERAGENT, "whistle")
        for option in [CURLOPT_NOSIGNAL, CURLOPT_PATH_AS_IS] { whistle_curl_set_number(handle, option, 1) }
        whistle_curl_set_number(handle, CURLOPT_CONNECTTIMEOUT, 10)
        if call.method == "HEAD" { whistle_curl_set_number(handle, CURLOPT_NOBODY, 1) }
        // A proxy would take "localhost" for itself.
        if server.isLoopback || server.host.hasSuffix(".localhost") {
            whistle_curl_set_pointer(handle, CURLOPT_NOPROXY, "*")
        }
        if let authorities: String = environmentVariable("SSL_CERT_FILE") {
            whistle_curl_set_pointer(handle, CURLOPT_CAINFO, authorities)
        }
        guard call.body != nil else { return }
        whistle_curl_set_number(handle, CURLOPT_POST, 1)
        whistle_curl_set_number(handle, CURLOPT_POSTFIELDSIZE_LARGE, call.bodySize)
    }

    private func headerList(for call: HTTPCall) throws -> UnsafeMutablePointer<curl_slist>? {
        if let name: String = call.headers.first(where: { $0.value.utf8.contains { $0 < 0x20 || $0 > 0x7E } })?.key {
            throw Problem(
                .invalidInput, "The \(name) header would hold a character that it cannot.",
                hint: "Check that the token or key was copied whole, with nothing added.")
        }
        return call.headers.reduce(nil) { curl.pointee.curl_slist_append($0, "\($1.key): \($1.value)") }
    }

    private func problem(for result: CURLcode) -> Problem {
        let reason: String = curl.pointee.curl_easy_strerror(result).map(String.init(cString:)) ?? "No reason was given"
        let hints: [UInt32: String] = [
            CURLE_PEER_FAILED_VERIFICATION.rawValue:
                "If its host makes their own certificates, name their authority's file in SSL_CERT_FILE.",
            CURLE_SSL_CONNECT_ERROR.rawValue: "Check whether its address starts with http or https.",
        ]
        return Problem(
            .unreachable, "Cannot reach \(server). \(reason).",
            hint: hints[result.rawValue] ?? "Check the address and your connection, and that the server is running.")
    }
}
