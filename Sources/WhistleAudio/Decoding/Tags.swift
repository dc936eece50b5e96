import CSndfile
import CTags
import WhistleSystem

/// A file's tags, under lower-case names.
package enum Tags {
    /// Enough for any real tag, and a bound on what a made-up file can put into a library.
    private static let longestValue: Int = 2000
    private static let longestText: Int = 20_000
    private static let mostTags: Int = 100
    /// What ffmpeg reports of the container rather than of the recording.
    private static let bookkeeping: Set<String> = [
        "major_brand", "minor_version", "compatible_brands", "encoder", "handler_name", "vendor_id", "language",
        "duration", "encoding", "encodedby", "metadata_block_picture",
    ]

    /// The usual names for what formats and programs call something else.
    private static let usualNames: [String: String] = [
        "tracknumber": "track", "discnumber": "disc", "albumartist": "album_artist", "comments": "comment",
        "unsyncedlyrics": "lyrics", "unsynced lyrics": "lyrics", "syncedlyrics": "lyrics", "uslt": "lyrics",
    ]

    typealias Found = [(name: String, value: String)]
    /// It is not whole if TagLib ran past its limits of memory or time.
    typealias Reading = (tags: [String: String], isWhole: Bool)

    /// TagLib's reading. `decoders` adds what it passes over, such as a WebM's tags and a container's creation time.
    static func read(_ file: File, as container: String?, besides decoders: Found) throws -> Reading {
        var found: Found = []
        let name: String = "file." + (["mov", "3gp"].contains(container) ? "mp4" : container ?? "mp3")
        try file.rewind()
        let status: Int32 = try withUnsafeMutablePointer(to: &found) {
            whistle_read_tags(try file.duplicateDescriptor(), name, $0) { found, name, value in
                found.assumingMemoryBound(to: Found.self).pointee.append(
                    (String(cString: name), String(cString: value)))
            }
        }
        var tags: [String: String] = tidy(found).mapValues { $0.joined(separator: "; ") }
        // TagLib keeps only the year of a WAV's date.
        tags.merge(tidy(decoders).mapValues { $0[0] }) { own, other in other.hasPrefix(own) ? other : own }
        tags["comment"] = tags["comment"] ?? tags["description"]
        return (
            Dictionary(uniqueKeysWithValues: tags.map { ($0, String($1.unicodeScalars.prefix(longest($0)))) }),
            status != 0
        )
    }

    private static func longest(_ name: String) -> Int {
        ["lyrics", "cuesheet"].contains(name) ? longestText : longestValue
    }

    /// An ID3 comment or lyric can have a description or a language, which the readers add to its name.
    private static func usualName(for label: String) -> String {
        let name = String(label.lowercased().prefix(100))
        if name.hasPrefix("lyrics:") || name.hasPrefix("lyrics-") { return "lyrics" }
        return name.hasPrefix("comment:") && !name.includes("itun") ? "comment" : usualNames[name] ?? name
    }

    private static func tidy(_ found: Found) -> [String: [String]] {
        var tags: [String: [String]] = [:]
        for (label, text) in found.prefix(10 * mostTags) where tags.count < mostTags {
            let name: String = usualName(for: label)
            let kept = String(text.unicodeScalars.filter { $0 != "\0" }.prefix(longest(name)))
            guard !bookkeeping.contains(name), !name.includes("itun"), let value: String = kept.trimmed.nonEmpty
            else { continue }
            tags[name, default: []].append(value)
        }
        return tags.mapValues(\.distinct)
    }

    /// Those that can be had without decoding.
    package static func read(_ file: File) throws -> [String: String] {
        let signature = try FileSignature(file)
        return try read(
            file, as: signature.container, besides: SndfileSource(file, signature: signature)?.report.tags ?? []
        ).tags
    }

    /// Reads ffmpeg's `ffmetadata` text: `name=value` lines, in which a backslash escapes the next byte.
    static func parse(ffmetadata text: [UInt8]) -> Found {
        var found: Found = []
        var parts: [[UInt8]] = [[]]
        var isEscaped: Bool = false
        for byte in text {
            if !isEscaped, byte == UInt8(ascii: "\n") {
                let texts: [String] = parts.compactMap { String(validating: $0, as: UTF8.self) }
                if texts.count == 2 { found.append((texts[0], texts[1])) }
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
    /// TagLib reads none from CAF, RF64 or AIFF's own chunks.
    var tags: Tags.Found {
        let names: [(name: String, code: Int)] = [
            ("title", SF_STR_TITLE), ("artist", SF_STR_ARTIST), ("album", SF_STR_ALBUM), ("genre", SF_STR_GENRE),
            ("date", SF_STR_DATE), ("comment", SF_STR_COMMENT), ("track", SF_STR_TRACKNUMBER),
            ("copyright", SF_STR_COPYRIGHT),
        ]
        let found: Tags.Found = names.compactMap { name, code in
            // They arrive as whatever bytes the file holds, and any that are not UTF-8 are left to TagLib.
            sf_get_string(handle, Int32(code)).flatMap { String(validatingCString: $0) }.map { (name, $0) }
        }
        return found + broadcastTags
    }

    /// Field recorders write the time of a take into a Broadcast WAV chunk.
    private var broadcastTags: Tags.Found {
        var info = SF_BROADCAST_INFO()
        let size = Int32(MemoryLayout<SF_BROADCAST_INFO>.size)
        guard sf_command(handle, Int32(SFC_GET_BROADCAST_INFO), &info, size) != 0 else { return [] }
        func text(_ field: some Any) -> String {
            withUnsafeBytes(of: field) { String(validating: $0.prefix { $0 != 0 }, as: UTF8.self) ?? "" }
        }
        return [
            ("creation_time", "\(text(info.origination_date)) \(text(info.origination_time))"),
            ("description", text(info.description)),
        ]
    }
}
