import WhistleKit

/// The folders outside its own that the service needs. Its unit makes the rest of the disk read-only, and hides homes.
struct ServiceFolders {
    /// Nil when it is inside the service's home.
    let library: String?
    let music: [String]

    /// The music is that of the setting, and whatever the library's books follow.
    init(library path: String, music folder: String?, followedIn library: Library) async throws {
        self.library = (path + "/").hasPrefix("/var/lib/whistle/") ? nil : path
        let paths: [String] = [folder].compactMap { $0 } + (try await library.followingBooks()).flatMap(\.paths)
        // A book ends a folder's path with a slash, and the setting need not.
        music = paths.map { "/" + $0.split(separator: "/").joined(separator: "/") }.distinct
    }

    /// Each with the line of a unit that opens it to the service.
    var grants: [(folder: String, line: String)] {
        let writing: [(String, String)] = [library].compactMap { $0 }.map {
            ($0, "\(ServiceFolders.isHidden($0) ? "BindPaths" : "ReadWritePaths")=\(ServiceFolders.quoted($0))")
        }
        // The dash lets the service start while the music's disk is unplugged.
        return writing
            + music.filter(ServiceFolders.isHidden).map { ($0, "BindReadOnlyPaths=\(ServiceFolders.quoted("-" + $0))") }
    }

    /// Nil when the package's own unit is enough.
    func unit(for service: ServiceHome) -> SetupFile? {
        let mounts: String = library.map { "[Unit]\nRequiresMountsFor=\(ServiceFolders.quoted($0))\n\n" } ?? ""
        let body: String = "\(mounts)[Service]\n" + grants.map { $0.line + "\n" }.joined()
        return grants.isEmpty ? nil : SetupFile(path: service.unitFolder / "setup.conf", body: body)
    }

    static func isHidden(_ path: String) -> Bool {
        ["/home/", "/root/", "/run/user/", "/tmp/", "/var/tmp/"].contains(where: (path + "/").hasPrefix)
    }

    /// As systemd reads a path.
    static func quoted(_ path: String) -> String {
        let escapes: [Character: String] = ["\\": "\\\\", "\"": "\\\"", "%": "%%", "\n": "\\n"]
        return "\"" + path.map { escapes[$0] ?? String($0) }.joined() + "\""
    }
}
