import Glibc
import WhistleHTTP
import WhistleKit

/// The faults in the service's unit and in Caddy's files, which `setup` mends.
extension Finding {
    private static let setupAgain: String = "Run `sudo whistle setup` again."

    static func ofService(_ service: ServiceHome, _ library: Library) async throws -> [Finding] {
        let folders = try await ServiceFolders(
            library: service.libraryPath(), music: service.settings().server.musicFolder?.description,
            followedIn: library)
        let ofAddress: [Finding] = try library.options.hosting.url.map { try ofCertificate(for: $0, service) } ?? []
        return try ofAddress + ofGrants(folders, service) + folders.music.map { try ofMusic(in: $0, service) }
    }

    private static func ofGrants(_ folders: ServiceFolders, _ service: ServiceHome) throws -> [Finding] {
        let names: [LocalPath] = try service.unitFolder.exists() ? service.unitFolder.entries() : []
        let lines: [Substring] = try names.flatMap { try (service.unitFolder / $0).textIfPresent()?.lines ?? [] }
        return folders.grants.map { folder, line in
            let directive: Substring = line.prefix { $0 != "=" }
            let isGranted: Bool = lines.contains { $0 == line || ($0.hasPrefix(directive) && $0.includes(folder)) }
            return Finding(
                folder == folders.library ? "library" : "music",
                "The service's unit \(isGranted ? "lets it use" : "shuts it out of") \(folder).", unless: isGranted,
                setupAgain)
        }
    }

    private static func ofMusic(in folder: String, _ service: ServiceHome) throws -> Finding {
        let place: LocalPath = service.place(of: folder)
        guard try place.exists() else {
            return Finding(
                "music", "The music folder \(folder) is not there.", unless: false, "Check that its disk is mounted.")
        }
        // From inside the folder, since the unit passes over whatever is above it.
        let test: [String] = [
            "env", "-C", place.description, "runuser", "-u", ServiceHome.user, "--", "test", "-r", ".",
        ]
        let isReadable: Bool =
            try service.root != "/" || place.status()?.kind != .folder || (try? runSystemProgram(test)) != nil
        return Finding(
            "music", "The user \(ServiceHome.user) \(isReadable ? "may" : "may not") read \(folder).",
            unless: isReadable,
            "Run `sudo setfacl -R -m u:whistle:rX -m d:u:whistle:rX \(folder.quotedForShell)`, from the package acl.")
    }

    /// Nothing, if the site is behind some other proxy.
    private static func ofCertificate(for url: ServerURL, _ service: ServiceHome) throws -> [Finding] {
        guard let site: String = try (service.caddyfile.path.parent / "whistle.caddy").textIfPresent(), !url.isPublic
        else { return [] }
        let hasCertificate: Bool = site.lines.contains { $0.trimmed.hasPrefix("tls ") }
        let certificate = Finding(
            "certificate",
            "No public authority can certify \(url.host), and Caddy \(hasCertificate ? "does not ask" : "still asks") one to.",
            unless: hasCertificate, setupAgain)
        guard let name: String = Caddyfile.defaultName(for: url) else { return [certificate] }
        let isDefault: Bool = try service.caddyfile.defaultName() == name
        let behindNAT = Finding(
            "nat", "Behind NAT, Caddy \(isDefault ? "knows" : "does not know") which certificate is for \(name).",
            unless: isDefault,
            "Put `default_sni \(name)` in the global options of \(service.caddyfile.path), or run `sudo whistle setup` again."
        )
        return [certificate, behindNAT]
    }
}
