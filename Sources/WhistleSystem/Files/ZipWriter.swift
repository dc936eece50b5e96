import CArchive
import FoundationEssentials
import Glibc

/// Nil when libarchive is not installed.
package nonisolated(unsafe) let archiveLibrary: UnsafePointer<whistle_archive>? = whistle_load_archive()

/// Writes files into a zip, uncompressed. Each is opened only when its turn comes.
package func writeZip(of entries: [(name: String, date: Date, open: () throws -> File)], into target: File) throws {
    guard let calls: whistle_archive = archiveLibrary?.pointee, let archive: OpaquePointer = calls.archive_write_new()
    else {
        throw Problem(
            .missingProgram, "A zip cannot be made without libarchive.", hint: "Install the libarchive13 package.")
    }
    defer { _ = calls.archive_write_free(archive) }
    // libarchive marks names as UTF-8 only under such a locale.
    let utf8: locale_t? = newlocale(1 << LC_CTYPE, "C.UTF-8", nil)
    let before: locale_t? = uselocale(utf8)
    defer {
        uselocale(before)
        utf8.map(freelocale)
    }
    func require(_ status: some BinaryInteger) throws {
        if status >= 0 { return }
        let cause: String = calls.archive_error_string(archive).map { String(cString: $0) } ?? "no cause"
        throw Problem(
            .system, "The zip could not be written (\(cause)).", hint: "Check the room in the temporary folder.")
    }
    try require(calls.archive_write_set_format_zip(archive))
    try require(calls.archive_write_set_options(archive, "zip:compression=store"))
    try require(calls.archive_write_open_fd(archive, target.descriptor))
    for (name, date, open) in entries {
        let file: File = try open()
        let entry: OpaquePointer? = calls.archive_entry_new()
        defer { calls.archive_entry_free(entry) }
        calls.archive_entry_set_pathname(entry, name)
        calls.archive_entry_set_mode(entry, S_IFREG | 0o644)
        calls.archive_entry_set_mtime(entry, date.milliseconds / 1000, 0)
        calls.archive_entry_set_size(entry, Int64(try file.status().size))
        try require(calls.archive_write_header(archive, entry))
        try file.forEachBlock { try require(calls.archive_write_data(archive, $0.baseAddress, $0.count)) }
    }
    try require(calls.archive_write_close(archive))
}
