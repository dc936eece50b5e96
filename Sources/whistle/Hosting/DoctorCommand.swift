import FoundationEssentials
import Glibc
import WhistleHTTP
import WhistleKit
import WhistleServer

extension Command {
    static let doctor: Command = Command(
        name: "doctor", summary: "Check a running site, and say how to mend what is wrong.",
        details:
            "Run as root where the package is installed, it checks the service's site. Otherwise it checks your own library's.",
        options: [.systemRoot], examples: ["doctor"]
    ) { session in
        let service = try ServiceHome(root: session.input.path(.systemRoot)?.absolute() ?? "/")
        let isService: Bool =
            try session.input.has(.systemRoot)
            || (geteuid() == 0 && !session.input.has(.library) && service.settingsPath.exists())
        let library: Library = try await isService ? service.library(creating: false) : session.hostsLibrary()
        let url: ServerURL? = library.options.hosting.url
        if url?.isPublic == false, access(service.caddysCertificate.cString, R_OK) == 0 {
            setenv("SSL_CERT_FILE", service.caddysCertificate.description, 1)
        }
        let ofService: [Finding] = isService ? try await Finding.ofService(service, library) : []
        let findings: [Finding] = try await offload { _ in
            try Finding.ofSite(at: url, library) + ofService + Finding.ofMachine(library)
        }
        for finding in findings {
            let mark: Text = finding.remedy == nil ? "\("ok  ", .green)" : "\("FAIL", .red)"
            try session.console.show(
                finding, ["\(mark)  \(finding.message)"] + [finding.remedy].compactMap { $0.map { "      \($0)" } })
        }
        if findings.contains(where: { $0.remedy != nil }) { throw AlreadyReported() }
    }
}

struct Finding: Encodable {
    let check: String
    let message: String
    /// Nil when all is well.
    let remedy: String?

    init(_ check: String, _ message: String, unless isWell: Bool, _ remedy: String) {
        self.check = check
        self.message = message
        self.remedy = isWell ? nil : remedy
    }

    static func ofSite(at url: ServerURL?, _ library: Library) throws -> [Finding] {
        let isRunning: Bool = try ServerAddress.ofRunningServer(in: library.folder) != nil
        let policy: SitePolicy = try library.run(GetSitePolicy())
        let findings: [Finding] = [
            Finding(
                "server", "The library \(library.folder) is \(isRunning ? "" : "not ")being served.", unless: isRunning,
                "Run `sudo systemctl start whistle`. `journalctl -u whistle` says why it stopped."),
            Finding(
                "access", "It can be heard by \(policy.access), and sign-up is '\(policy.signUp)'.",
                unless: policy.access == .everyone || policy.signUp != .open,
                "So anyone can become a member. Run `whistle site --signup invite`."),
            Finding(
                "https", url.map { "Its address is \($0)." } ?? "It has no public address.",
                unless: url?.isSecure == true,
                "Phones record only over HTTPS. Run `sudo whistle setup`, or set server.url."),
        ]
        return try findings + (url.map(ofConnection) ?? []) + [ofPushes(library, policy)]
    }

    /// It is a fault only once someone has asked for pushes.
    private static func ofPushes(_ library: Library, _ policy: SitePolicy) throws -> Finding {
        let subject: String? = library.options.hosting.pushSubject(contact: policy.contact)
        return Finding(
            "pushes",
            subject.map { "Pushes are sent in the name of \($0)." }
                ?? "The site has no public address to send pushes from.",
            unless: try subject != nil || !library.hasDevices(), Hosting.adviceOnPushSubject)
    }

    private static func ofConnection(to url: ServerURL) throws -> [Finding] {
        let remedy: String =
            "Check that its name points here, that ports 80 and 443 are open, and `journalctl -u caddy`. "
            + "Some routers cannot reach their own outside address, so try it from a phone too."
        let (client, ready, seen): (HTTPClient, HTTPReply, HTTPReply)
        do {
            client = try HTTPClient(url)
            ready = try client.send(HTTPCall("GET", "/readyz"))
            seen = try client.send(HTTPCall("GET", "/healthz/connection"))
        } catch let problem as Problem where problem.code == .unreachable {
            return [Finding("address", problem.message, unless: false, remedy)]
        }
        let answers = Finding(
            "address", "\(url) answers with HTTP \(ready.status).", unless: ready.status == 200,
            "A 502 means that the proxy cannot reach the server. For any other, see `journalctl -u whistle`.")
        guard url.isSecure, let connection: Connection = try? JSON.decode(from: seen.text) else { return [answers] }
        let lost: [String] = [
            connection.isForwarded ? nil : "X-Forwarded-For", connection.scheme == "https" ? nil : "X-Forwarded-Proto",
            connection.host?.lowercased() == url.authority ? nil : "the client's Host",
        ].compactMap { $0 }
        return [
            answers,
            Finding(
                "headers",
                lost.isEmpty ? "The proxy passes on who is asking." : "The proxy does not send \(Spelling.list(lost)).",
                unless: lost.isEmpty, "Add that to its settings. Caddy's reverse_proxy sends all three."),
            Finding(
                "proxy", "The server \(connection.isFromTrustedProxy ? "believes" : "does not believe") the proxy.",
                unless: connection.isFromTrustedProxy,
                "Everyone shares one address's rate limits. Set server.proxy to the proxy's address, and restart the server."
            ),
        ]
    }

    static func ofMachine(_ library: Library) throws -> [Finding] {
        let hasFFmpeg: Bool = ChildProcess.find("ffmpeg") != nil
        let free: Int = try (library.folder.exists() ? library.folder : "/").freeSpace()
        let age: Double? = try library.lastBackup().map(Date().timeIntervalSince)
        return [
            Finding(
                "ffmpeg", "ffmpeg is \(hasFFmpeg ? "" : "not ")installed.", unless: hasFFmpeg,
                "Phones' M4A files are refused without it. Run `sudo apt install ffmpeg`."),
            Finding(
                "disk", "The library's disk has \(ByteCount.text(free)) free.", unless: free >= 1_000_000_000,
                "Free some room. `whistle stats` shows who stores the most, and `whistle gc` gives back what was deleted."
            ),
            Finding(
                "backup",
                age.map { "The last backup was \(TimeSpan.text($0.rounded())) ago." } ?? "It has never been backed up.",
                unless: age ?? .infinity < 2 * 86400,
                "Run `sudo systemctl start whistle-backup`, or `whistle backup FOLDER`. `journalctl -u whistle-backup` says why one failed."
            ),
        ]
    }
}
