import CSndfile
import WhistleSystem

/// A file's tags, under lower-case names.
enum Tags {
    /// Enough for any real tag, and a bound on what a made-up file can put into a library.
    private static let longestValue: Int = 2000
    private static let mostTags: Int = 100
    /// What ffmpeg reports of the container rather than of the recording.
    private static let bookkeeping: Set<String> = [
        "major_brand", "minor_version", "compatible_brands", "encoder", "handler_name", "vendor_id", "language",
        "duration", "itunsmpb", "metadata_block_picture",
    ]

    static func tidy(_ found: [(name: String, value: String)]) -> [String: String] {
        var tags: [String: String] = [:]
        for (name, value) in found where tags.count < mostTags {
            let name: String = String(name.lowercased().prefix(100))
            let kept = value.unicodeScalars.filter { $0 != "\0" }.prefix(longestValue)
            guard !bookkeeping.contains(name), let value: String = String(kept).trimmed.nonEmpty else { continue }
            tags[name] = tags[name] ?? value
        }
        return tags
    }

    /// Reads ffmpeg's `ffmetadata` text: `name=value` lines, in which a backslash escapes the next byte.
    static func parse(ffmetadata text: [UInt8]) -> [(name: String, value: String)] {
        var found: [(name: String, value: String)] = []
        var parts: [[UInt8]] = [[]]
        var isEscaped: Bool = false
        for byte in text {
            if !isEscaped, byte == UInt8(ascii: "\n") {
                if parts.count == 2 {
                    found.append((String(legacyText: parts[0]), String(legacyText: parts[1])))
                }
                parts = [[]]
            } else if !isEscaped, byte == UInt8(ascii: "="), parts.count == 1 {
                parts.append([])
            } else if isEscaped || byte != UInt8(ascii: "\\") {
                parts[parts.count - 1].append(byte)
            }
            isEscaped = !isEscaped && byte == UInt8(ascii: "\\")
        }
        return found
    }
}

extension SoundFile {
    var tags: [String: String] {
        let names: [(name: String, code: Int)] = [
            ("title", SF_STR_TITLE), ("artist", SF_STR_ARTIST), ("album", SF_STR_ALBUM), ("genre", SF_STR_GENRE),
            ("date", SF_STR_DATE), ("comment", SF_STR_COMMENT), ("track", SF_STR_TRACKNUMBER),
            ("copyright", SF_STR_COPYRIGHT),
        ]
        let found: [(name: String, value: String)] = names.compactMap { name, code in
            // WAV tags arrive as whatever bytes the file holds, often Latin-1.
            sf_get_string(handle, Int32(code)).map { (name, String(legacyText: LocalPath(cString: $0).bytes)) }
        }
        return Tags.tidy(found + broadcastTags)
    }

    func hasChunk(_ identifier: String) -> Bool {
        var chunk: SF_CHUNK_INFO = SF_CHUNK_INFO()
        withUnsafeMutableBytes(of: &chunk.id) { $0.copyBytes(from: identifier.utf8) }
        chunk.id_size = UInt32(identifier.utf8.count)
        return sf_get_chunk_iterator(handle, &chunk) != nil
    }

    /// Field recorders write the time of a take into a Broadcast WAV chunk.
    private var broadcastTags: [(name: String, value: String)] {
        var info: SF_BROADCAST_INFO = SF_BROADCAST_INFO()
        let size: Int32 = Int32(MemoryLayout<SF_BROADCAST_INFO>.size)
        guard sf_command(handle, Int32(SFC_GET_BROADCAST_INFO), &info, size) != 0 else { return [] }
        func text(_ field: some Any) -> String {
            withUnsafeBytes(of: field) { String(legacyText: $0.prefix { $0 != 0 }) }
        }
        return [
            ("creation_time", "\(text(info.origination_date)) \(text(info.origination_time))"),
            ("description", text(info.description)),
        ]
    }
}
