import CArchive
import FoundationEssentials
import Glibc

/// Nil when libarchive is not installed.
package nonisolated(unsafe) let archiveLibrary: UnsafePointer<whistle_archive>? = whistle_load_archive()

/// Files that are written as a zip, uncompressed. Each is opened only shortly before its turn.
package struct ZipWriter: Sendable {
    package typealias Entry = (name: String, date: Date, open: @Sendable () throws -> File)

    private let entries: [Entry]

    package init(of entries: [Entry]) throws {
        guard archiveLibrary != nil else { throw ZipWriter.missingLibrary }
        self.entries = entries
    }

    private static let missingLibrary: Problem = Problem(
        .missingProgram, "A zip cannot be made without libarchive.", hint: "Install the libarchive13 package.")

    /// After a failure it hands over nothing more, so that what was written is not taken for a whole zip.
    package func write(to take: ([UInt8]) throws -> Void) throws {
        guard let calls: whistle_archive = archiveLibrary?.pointee,
            let archive: OpaquePointer = calls.archive_write_new()
        else { throw ZipWriter.missingLibrary }
        let output = Output()
        // libarchive marks names as UTF-8 only under such a locale.
        let utf8: locale_t? = newlocale(1 << LC_CTYPE, "C.UTF-8", nil)
        let before: locale_t? = uselocale(utf8)
        defer {
            withExtendedLifetime(output) { _ = calls.archive_write_free(archive) }
            uselocale(before)
            utf8.map(freelocale)
        }
        func require(_ status: some BinaryInteger) throws {
            guard status >= 0 else {
                let cause: String = calls.archive_error_string(archive).map { String(cString: $0) } ?? "no cause"
                throw Problem(.system, "The zip could not be written (\(cause)).", hint: "Please report this.")
            }
            if !output.bytes.isEmpty { try take(output.bytes) }
            output.bytes = []
        }
        try require(calls.archive_write_set_format_zip(archive))
        try require(calls.archive_write_set_options(archive, "zip:compression=store"))
        try require(calls.archive_write_set_bytes_per_block(archive, 0))
        try require(calls.archive_write_open(archive, Unmanaged.passUnretained(output).toOpaque(), nil, gather, nil))
        // Opening a file can mean checking all its bytes, so the next one is opened while this one is sent.
        let files: ParallelMap<Result<File, any Error>> = ParallelMap(entries, width: 1, lookahead: 1) {
            Result(catching: $0.open)
        }
        defer { files.stop() }
        for (name, date, _) in entries {
            let file: File = try files.next().get()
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
}

/// What libarchive has written since it was last called.
private final class Output {
    var bytes: [UInt8] = []
}

private let gather: @convention(c) (OpaquePointer?, UnsafeMutableRawPointer?, UnsafeRawPointer?, Int) -> Int = {
    _, output, start, count in
    output.map { Unmanaged<Output>.fromOpaque($0).takeUnretainedValue() }?.bytes += UnsafeRawBufferPointer(
        start: start, count: count)
    return count
}
