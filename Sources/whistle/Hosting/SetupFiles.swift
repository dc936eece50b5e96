import Glibc
import WhistleHTTP
import WhistleKit

/// A file that `setup` writes. Its first line holds the hash of the rest, which shows whether anyone has changed it.
struct SetupFile {
    let path: LocalPath
    let body: String

    private static func text(of body: String) throws -> String {
        "# Written by `whistle setup`, which leaves it alone once it is edited. \(try Digest.of(body).prefix(12))\n"
            + body
    }

    enum State { case current, outdated, someoneElses }

    func state() throws -> State {
        guard let found: String = try path.textIfPresent() else { return .outdated }
        if try found == SetupFile.text(of: body) { return .current }
        return try found == SetupFile.text(of: String(found.drop { $0 != "\n" }.dropFirst()))
            ? .outdated : .someoneElses
    }

    func write() throws { try path.replaceText(with: SetupFile.text(of: body)) }

    /// Caddy gets a certificate for a public name by itself. For any other it is its own authority, and a phone must be
    /// able to fetch that before it trusts HTTPS here.
    static func caddySite(for url: ServerURL, upstream: String, under root: LocalPath) -> SetupFile {
        let proxy: String = "reverse_proxy \(upstream)"
        let certificate: String = """
            \thandle \(url.path)/trust/root.crt {
            \t\troot * {env.HOME}/.local/share/caddy/pki/authorities/local
            \t\trewrite * /root.crt
            \t\theader Content-Type application/x-x509-ca-cert
            \t\tfile_server
            \t}
            """
        let ownAuthority: String = """
            \(url.origin) {
            \ttls internal
            \(certificate)
            \thandle {
            \t\t\(proxy)
            \t}
            }

            http://\(url.host) {
            \(certificate)
            \t@open path \(url.path)/trust \(url.path)/static/* \(url.path)/manifest.webmanifest
            \thandle @open {
            \t\t\(proxy)
            \t}
            \thandle {
            \t\tredir \(url.origin){uri}
            \t}
            }

            """
        return SetupFile(
            path: root / "etc/caddy/whistle.caddy",
            body: url.isPublic ? "\(url.origin) {\n\t\(proxy)\n}\n" : ownAuthority)
    }

    static let backupVariable: String = "Environment=WHISTLE_BACKUP="

    static func backupUnit(for folder: String, under root: LocalPath) -> SetupFile {
        SetupFile(
            path: root / "etc/systemd/system/whistle-backup.service.d/setup.conf",
            body: "[Unit]\nRequiresMountsFor=\(folder)\n\n[Service]\n\(backupVariable)\(folder)\n")
    }
}

extension LocalPath {
    func createReadableFolder() throws {
        if try !exists() { try runSystemProgram(["install", "-d", "-m", "755", description]) }
    }

    /// For a file that other users' services must read.
    func replaceText(with text: String) throws {
        try parent.createReadableFolder()
        try OutputFile(self, overwriting: true).write {
            try $0.restrict(to: 0o644)
            try $0.write(Array(text.utf8))
        }
    }

    /// Keeps its owner and its mode, since it is someone else's.
    func replaceTextInPlace(with text: String) throws {
        if try !exists() { return try replaceText(with: text) }
        let file = try File(self, flags: O_WRONLY)
        try file.write(Array(text.utf8))
        try systemCall("write '\(self)'") { ftruncate(file.descriptor, text.utf8.count) }
    }
}
