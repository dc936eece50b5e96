import CArchive
import WhistleSystem

/// Unpacks the XML files of a zip in memory.
enum ZipArchive {
    /// libarchive gives no name that is not ASCII unless the process has a locale.
    typealias Entry = (name: String?, bytes: [UInt8])

    private static let mostEntries: Int = 1000

    static func isZip(_ head: [UInt8]) -> Bool { head.has("PK\u{3}\u{4}", at: 0) }

    /// `mostBytes` bounds what they unpack to together, whatever sizes the zip claims.
    static func xmlEntries(in zip: [UInt8], mostBytes: Int) throws -> [Entry] {
        guard let calls: whistle_archive = archiveLibrary?.pointee,
            let archive: OpaquePointer = calls.archive_read_new()
        else { throw TuneFault("It is a zip, which cannot be read until libarchive13 is installed.") }
        func require(_ succeeded: Bool) throws {
            if succeeded { return }
            let cause: String = calls.archive_error_string(archive).map { String(cString: $0).trimmed } ?? "no cause"
            throw TuneFault("Its zip is damaged or cut short (\(cause)).")
        }
        return try zip.withUnsafeBytes { zip in
            defer { _ = calls.archive_read_free(archive) }
            // The streaming reader would have to unpack an entry to pass over it.
            try require(calls.archive_read_support_format_zip_seekable(archive) == ARCHIVE_OK)
            try require(calls.archive_read_open_memory(archive, zip.baseAddress, zip.count) == ARCHIVE_OK)
            var entries: [Entry] = []
            var bytesLeft: Int = mostBytes
            var block: [UInt8] = Array(repeating: 0, count: 65536)
            for _ in 0...mostEntries {
                var header: OpaquePointer?
                let status: Int32 = calls.archive_read_next_header(archive, &header)
                if status == ARCHIVE_EOF { return entries }
                try require(status >= ARCHIVE_WARN)
                var entry: Entry = (calls.archive_entry_pathname(header).map { String(cString: $0) }, [])
                if entry.name?.lowercased().hasSuffix("xml") == false { continue }
                while case let count = calls.archive_read_data(archive, &block, 65536), count != 0 {
                    try require(count > 0)
                    bytesLeft -= count
                    guard bytesLeft >= 0 else {
                        throw TuneFault("It unpacks to more than \(ByteCount.text(mostBytes)).")
                    }
                    entry.bytes += block[..<count]
                }
                entries.append(entry)
            }
            throw TuneFault("Its zip holds more than \(mostEntries) files.")
        }
    }
}
