import Glibc
import WhistleCluster
import WhistleKit

/// Where the packaged service keeps its settings and its library.
struct ServiceHome {
    /// `/`, unless the files are being made for another system.
    let root: LocalPath

    static let user: String = "whistle"

    var home: LocalPath { root / "var/lib/whistle" }
    var settingsPath: LocalPath { home / ".config/whistle/config" }
    /// The authority that Caddy makes for a site with no public name.
    var caddysCertificate: LocalPath { root / "var/lib/caddy/.local/share/caddy/pki/authorities/local/root.crt" }

    var caddyfile: Caddyfile { Caddyfile(path: root / "etc/caddy/Caddyfile") }
    var unitFolder: LocalPath { root / "etc/systemd/system/whistle.service.d" }

    /// Only root may look into the service's home. Anyone else's dry run goes by a new site.
    var isReadable: Bool { access(home.cString, X_OK) == 0 }

    func settingsFile() throws -> SettingsFile {
        try SettingsFile(isReadable ? settingsPath : "/dev/null", variables: variables())
    }

    func settings() throws -> Settings { try settingsFile().settings { _ in } }

    /// As the service names it, from its own root.
    func libraryPath() throws -> String {
        let named: String = try variables()["WHISTLE_LIBRARY"] ?? settings().library ?? "~/.local/share/whistle"
        return named.hasPrefix("~/") ? "/var/lib/whistle" + named.dropFirst() : "/" + named.trimmingPrefix("/")
    }

    /// Where one of the service's own paths is on this machine.
    func place(of path: String) -> LocalPath { root / String(path.trimmingPrefix("/")) }

    /// As the service would open it. One that is missing reads as empty, unless it is to be made.
    func library(as user: String = ServiceHome.user, creating: Bool) async throws -> Library {
        let settings: Settings = try settings()
        let variables: [String: String] = try variables()
        let folder: LocalPath = try place(of: libraryPath())
        var options = Library.Options()
        options.cache = DownloadCache(folder: home / ".cache/whistle")
        options.stores = try Stores(variables: variables)
        options.hosting = settings.server.hosting
        options.createsIfMissing = creating
        guard isReadable else { return try Library.empty(at: folder, as: user, options: options) }
        do {
            return try await Library.open(folder, as: user, options: options)
        } catch let problem as Problem where problem.code == .noLibrary {
            return try Library.empty(at: folder, as: user, options: options)
        }
    }

    /// From the unit's environment file.
    private func variables() throws -> [String: String] {
        let file: LocalPath = root / "etc/default/whistle"
        let lines: [Substring] = try isReadable ? file.textIfPresent()?.lines ?? [] : []
        let pairs: [(String, String)] = lines.compactMap { $0.splitOnce(at: "=") }
        return Dictionary(pairs.map { ($0, SettingsFile.unquoted($1) ?? $1) }) { $1 }
    }
}

extension LocalPath {
    func textIfPresent() throws -> String? {
        try File.ifPresent(self).map { String(decoding: try $0.contents(limit: 10_000_000), as: UTF8.self) }
    }
}

/// Runs one of the system's programs, and returns what it said, or fails with that.
@discardableResult
func runSystemProgram(_ words: [String]) throws -> String {
    guard let program: LocalPath = ChildProcess.find(words[0]) else {
        throw Problem(.missingProgram, "\(words[0]) is not installed.", hint: "Install it, then run this again.")
    }
    let log: File = try File.inMemory(name: "what \(words[0]) said")
    let succeeded: Bool = try ChildProcess(program, Array(words.dropFirst()), files: [1: log, 2: log]).wait()
    let said: String = String(decoding: try log.bytes(at: 0, count: 1_000_000), as: UTF8.self).trimmed
    if succeeded { return said }
    throw Problem(
        .system, "`\(words.joined(separator: " "))` failed: \(said.lines.suffix(2).joined(separator: " "))",
        hint: "Mend that, then run this again.")
}
