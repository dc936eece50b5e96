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

    func settings() throws -> Settings { try SettingsFile(settingsPath).settings { _ in } }

    /// As the service would open it. One that is missing reads as empty, unless it is to be made.
    func library(as user: String = ServiceHome.user, creating: Bool) async throws -> Library {
        let settings: Settings = try settings()
        let variables: [String: String] = try variables()
        let named: String? = variables["WHISTLE_LIBRARY"] ?? settings.library
        let folder: LocalPath =
            named.map { $0.hasPrefix("~/") ? home / String($0.dropFirst(2)) : root / String($0.trimmingPrefix("/")) }
            ?? home / ".local/share/whistle"
        var options = Library.Options()
        options.cache = DownloadCache(folder: home / ".cache/whistle")
        options.stores = try Stores(variables: variables)
        options.hosting = settings.server.hosting
        options.createsIfMissing = creating
        do {
            return try await Library.open(folder, as: user, options: options)
        } catch let problem as Problem where problem.code == .noLibrary {
            return try Library.empty(at: folder, as: user, options: options)
        }
    }

    /// From the unit's environment file.
    private func variables() throws -> [String: String] {
        let lines: [Substring] = try (root / "etc/default/whistle").textIfPresent()?.lines ?? []
        return Dictionary(lines.compactMap { SettingsFile.entry(String($0)) }.map { ($0.uppercased(), $1) }) { $1 }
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
