import Glibc

/// Where Whistle keeps a user's files, following the XDG base directory rules.
package enum UserFolders {
    package static var data: LocalPath { folder("XDG_DATA_HOME", or: ".local/share") }
    package static var cache: LocalPath { folder("XDG_CACHE_HOME", or: ".cache") }
    package static var settings: LocalPath { folder("XDG_CONFIG_HOME", or: ".config") }
    package static var state: LocalPath { folder("XDG_STATE_HOME", or: ".local/state") }

    package static var home: LocalPath {
        LocalPath(environmentVariable("HOME") ?? account(\.pw_dir) ?? "/")
    }

    package static var loginName: String {
        account(\.pw_name) ?? environmentVariable("USER") ?? "user\(geteuid())"
    }

    package static var machineName: String {
        // Swift 6.0 crashes if C's `char *` is given an array of UInt8 to fill.
        var name: [CChar] = Array(repeating: 0, count: 256)
        gethostname(&name, name.count - 1)
        return name.withUnsafeBytes { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
    }

    private static func folder(_ variable: String, or fallback: String) -> LocalPath {
        // The specification says to ignore a relative path.
        let chosen: LocalPath? = environmentVariable(variable).map { LocalPath($0) }.flatMap {
            $0.isAbsolute ? $0 : nil
        }
        return (chosen ?? home / fallback) / "whistle"
    }

    private static func account(_ field: KeyPath<passwd, UnsafeMutablePointer<CChar>?>) -> String? {
        withUnsafeTemporaryAllocation(of: CChar.self, capacity: 16_384) { buffer in
            var entry: passwd = passwd()
            var found: UnsafeMutablePointer<passwd>?
            guard let start: UnsafeMutablePointer<CChar> = buffer.baseAddress,
                getpwuid_r(geteuid(), &entry, start, buffer.count, &found) == 0, found != nil
            else { return nil }
            return entry[keyPath: field].map { String(cString: $0) }
        }
    }
}
