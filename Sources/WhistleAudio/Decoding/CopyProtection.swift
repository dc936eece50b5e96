import WhistleSystem

/// Recognises the encrypted downloads of shops and subscriptions, which a decoder would call damaged or play as noise.
enum CopyProtection {
    /// Formats that are encrypted whatever they hold.
    static let fileExtensions: Set<String> = [
        "aa", "aax", "aaxc", "ncm", "kgm", "kwm", "mflac", "mgg", "qmc0", "qmc3", "qmcflac", "qmcogg",
    ]

    private static let boxesAboveSampleEntries: [String] = ["moov", "trak", "mdia", "minf", "stbl", "stsd"]
    private static let encryptedSampleEntries: Set<String> = ["enca", "drms", "aavd"]
    private static let mostBoxes: Int = 64
    /// How the identifiers of ASF's two encryption objects start.
    private static let encryptionObjects: [[UInt8]] = [
        [0xFB, 0xB3, 0x11, 0x22, 0x23, 0xBD, 0xD2, 0x11], [0x14, 0xE6, 0x8A, 0x29, 0x22, 0x26, 0x17, 0x4C],
    ]

    static func isOn(_ file: File, _ signature: FileSignature) throws -> Bool {
        switch signature.container {
        case nil: fileExtensions.contains(LocalPath(file.name).fileExtension)
        case "m4a", "mp4", "mov", "3gp": try hasEncryptedEntry(file, in: 0..<file.status().size, depth: 0)
        case "wma": try hasEncryptionObject(file)
        default: false
        }
    }

    private static func hasEncryptedEntry(_ file: File, in range: Range<Int>, depth: Int) throws -> Bool {
        var start: Int = range.lowerBound
        // Only a movie has several of any box that is entered, and those are its tracks.
        var entriesLeft: Int = depth == 1 ? 8 : 1
        for _ in 0..<mostBoxes where start + 16 <= range.upperBound && entriesLeft > 0 {
            let header: [UInt8] = try file.bytes(at: start, count: 16)
            let shortSize: Int = header.prefix(4).reduce(0) { $0 << 8 | Int($1) }
            let size: Int = shortSize == 1 ? header.suffix(7).reduce(0) { $0 << 8 | Int($1) } : shortSize
            let name = String(decoding: header.dropFirst(4).prefix(4), as: UTF8.self)
            if depth == boxesAboveSampleEntries.count { return encryptedSampleEntries.contains(name) }
            guard size >= 8 else { return false }
            if name == boxesAboveSampleEntries[depth], size >= 16 {
                entriesLeft -= 1
                // The list of sample entries starts with its version and its length.
                let inside: Range<Int> = start + (name == "stsd" ? 16 : 8)..<min(start + size, range.upperBound)
                if try hasEncryptedEntry(file, in: inside, depth: depth + 1) { return true }
            }
            start += size
        }
        return false
    }

    private static func hasEncryptionObject(_ file: File) throws -> Bool {
        var start: Int = 30
        for _ in 0..<min(mostBoxes, try file.bytes(at: 24, count: 4).littleEndian(at: 0, count: 4)) {
            let header: [UInt8] = try file.bytes(at: start, count: 24)
            if encryptionObjects.contains(where: header.starts) { return true }
            start += header.littleEndian(at: 16, count: 4)
        }
        return false
    }
}
