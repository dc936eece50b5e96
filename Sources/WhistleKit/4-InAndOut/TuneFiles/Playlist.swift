import WhistleHTTP

/// The files that an M3U, PLS or XSPF playlist names.
package struct Playlist {
    /// As the playlist spells them.
    package let entries: [String]

    static let largest: Int = 20_000_000
    private static let mostEntries: Int = 100_000
    private static let fileExtensions: Set<String> = ["m3u", "m3u8", "pls", "xspf"]

    /// It is asked of every file at every scan, so it starts with the last letter.
    static func isPlaylist(_ path: LocalPath) -> Bool {
        "u8sf".utf8.contains((path.bytes.last ?? 0) | 0x20) && fileExtensions.contains(path.fileExtension)
    }

    package init(_ bytes: [UInt8], named path: LocalPath, encoding: TextEncoding?) throws {
        let file = DecodedText(bytes, chosen: encoding)
        guard file.isWhole else {
            throw TuneFault(
                "It is not \(file.encoding) text.", line: file.firstBadLine, remedy: TuneFault.encodingRemedy)
        }
        let lines: [String] = file.text.lines.compactMap(\.trimmed.nonEmpty)
        if path.fileExtension == "xspf" {
            let tracks: [XMLElement] = try Playlist.root(of: file.text)["trackList"]?.all("track") ?? []
            entries = tracks.compactMap { $0["location"]?.text }.map { $0.includes(":") ? $0 : $0.percentDecoded }
        } else if path.fileExtension == "pls" || lines.first?.lowercased() == "[playlist]" {
            entries = lines.compactMap { $0.splitOnce(at: "=") }.filter { $0.before.lowercased().hasPrefix("file") }
                .map(\.after.trimmed)
        } else {
            entries = lines.filter { !$0.hasPrefix("#") }
        }
        guard entries.count <= Playlist.mostEntries else {
            throw TuneFault("It has more than \(Playlist.mostEntries) entries.")
        }
    }

    /// Where an entry would be on this machine. Nil for a stream, or for a path with a Windows drive.
    package static func path(of entry: String, beside playlist: LocalPath) -> LocalPath? {
        var text: String =
            entry.count > 2 && entry.hasPrefix("\"") && entry.hasSuffix("\"")
            ? String(entry.dropFirst().dropLast()) : entry
        if text.lowercased().hasPrefix("file:") {
            text = String(text.dropFirst(5).trimmingPrefix("//").trimmingPrefix("localhost")).percentDecoded
        }
        text = String(text.map { $0 == "\\" ? "/" : $0 })
        guard !text.includes(":/"), !text.utf8.contains(0) else { return nil }
        return text.hasPrefix("/") ? LocalPath(text) : playlist.parent / String(text.trimmingPrefix("./"))
    }

    private static func root(of text: String) throws -> XMLElement {
        do { return try XMLReader.root(of: Array(text.utf8)) } catch let fault as XMLReader.Fault {
            throw TuneFault(fault.reason, line: fault.line)
        }
    }
}
