import Glibc

/// How many files this process may have open, up to 65,536. Raising the limit is for a program to ask, not a library.
@discardableResult
package func openFileLimit(raising: Bool = false) -> Int {
    var files: rlimit = rlimit()
    getrlimit(Int32(RLIMIT_NOFILE.rawValue), &files)
    if raising {
        files.rlim_cur = max(files.rlim_cur, min(files.rlim_max, 65536))
        setrlimit(Int32(RLIMIT_NOFILE.rawValue), &files)
    }
    return min(Int(clamping: files.rlim_cur), 65536)
}
