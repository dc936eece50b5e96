import CPostgres
import Glibc
import WhistleSystem

/// An address that libpq can read, with the options that Whistle connects under.
struct PostgresAddress: @unchecked Sendable {
    private nonisolated(unsafe) static let library: UnsafePointer<whistle_pq>? = whistle_load_pq()
    private static let connectSeconds: String = "4"

    let pq: whistle_pq
    /// A later option overrides an earlier one.
    private var options: [(name: String, value: String)]

    init(_ url: String) throws {
        guard let pq: whistle_pq = PostgresAddress.library?.pointee else {
            throw Problem(
                .missingProgram, "WHISTLE_DATABASE needs libpq, which is not installed.", hint: "Install libpq5.")
        }
        // libpq's own message would repeat the address, with its password.
        let login: Substring = url.prefix { $0 != "?" }.drop { $0 != "/" }.dropFirst(2)
        // It would also take a password's unescaped end for the host, and name that.
        let isAmbiguous: Bool = login.lastIndex(of: "@").map { login[..<$0].contains { "@/".contains($0) } } ?? false
        guard !isAmbiguous, let parsed = pq.PQconninfoParse(url, nil) else {
            throw Problem(
                .invalidInput, "WHISTLE_DATABASE is not an address that libpq can read.",
                hint: "Write it as postgresql://USER:PASSWORD@HOST/NAME. In a password, write / as %2F and @ as %40.")
        }
        pq.PQconninfoFree(parsed)
        self.pq = pq
        // The defaults before the address turn a vanished server into an error.
        options = [
            ("connect_timeout", PostgresAddress.connectSeconds), ("tcp_user_timeout", "10000"),
            ("keepalives_idle", "5"), ("keepalives_interval", "2"), ("application_name", "whistle"), ("dbname", url),
            ("client_encoding", "UTF8"),
        ]
    }

    /// Of all the servers that the address may name, only the one that a connection reached.
    func narrowed(to handle: OpaquePointer?) -> PostgresAddress {
        var narrow: PostgresAddress = self
        narrow.options += [
            ("host", String(libpq: pq.PQhost(handle))), ("hostaddr", String(libpq: pq.PQhostaddr(handle))),
            ("port", String(libpq: pq.PQport(handle))), ("connect_timeout", PostgresAddress.connectSeconds),
        ]
        return narrow
    }

    /// Tells one narrowed address from another. It holds the password.
    var identity: [String] { options.map(\.value) }

    /// A refusal counts, such as that of a server with too many clients.
    func answers() -> Bool { withOptions { pq.PQpingParams($0, $1, 1) } != PQPING_NO_RESPONSE }

    func connect() -> OpaquePointer? { withOptions { pq.PQconnectdbParams($0, $1, 1) } }

    private func withOptions<Value>(_ body: ([UnsafePointer<CChar>?], [UnsafePointer<CChar>?]) -> Value) -> Value {
        let names: [UnsafePointer<CChar>?] = options.map { UnsafePointer(strdup($0.name)) }
        let values: [UnsafePointer<CChar>?] = options.map { UnsafePointer(strdup($0.value)) }
        defer { for text in names + values { free(UnsafeMutablePointer(mutating: text)) } }
        return body(names + [nil], values + [nil])
    }
}

extension String {
    /// libpq gives null for what it does not know.
    init(libpq start: UnsafePointer<CChar>?) { self = start.map(String.init(cString:)) ?? "" }
}
