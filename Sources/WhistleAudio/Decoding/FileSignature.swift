import WhistleSystem

/// What a file's first bytes say it is.
package struct FileSignature: Sendable {
    /// The kind of audio or video container, named by its usual extension.
    let container: String?
    /// A picture, document or text, which is not worth starting ffmpeg for.
    package let isSomethingElse: Bool
    /// The container's first bytes, after any ID3 tag.
    package let head: [UInt8]

    /// For a file that could not be read.
    package static let unknown: FileSignature = FileSignature()

    private init() {
        container = nil
        isSomethingElse = false
        head = []
    }

    package init(_ file: File) throws {
        let first: [UInt8] = try file.bytes(at: 0, count: 512)
        let isTagged: Bool = first.count >= 10 && first.has("ID3", at: 0) && first[3] < 5
        let start: Int = isTagged ? 10 + first[6..<10].reduce(0) { $0 << 7 | Int($1 & 0x7F) } : 0
        head = isTagged ? try file.bytes(at: start, count: 512) : first
        container = FileSignature.container(of: head) ?? (isTagged ? "mp3" : nil)
        isSomethingElse = container == nil && FileSignature.isPictureOrDocument(first)
    }

    /// Whether the file presents itself as a recording or a video, by its first bytes or by its name.
    package func claimsMedia(fileExtension: String) -> Bool {
        container != nil || FileSignature.isAudio(fileExtension: fileExtension)
            || FileSignature.videoExtensions.contains(fileExtension)
    }

    package static func isAudio(fileExtension: String) -> Bool {
        audioExtensions.contains(fileExtension) || CopyProtection.fileExtensions.contains(fileExtension)
            || fileExtension == "m4p"
    }

    /// Whether `Tags.read` finds all its tags, with no decoder's help.
    package var hasPlainTags: Bool {
        ["mp3", "flac", "wav", "aiff", "ogg", "opus", "m4a", "wv", "ape"].contains(container)
    }

    /// The size that a WMA's header gives for the whole file. ffmpeg does not mind when it is short.
    var statedBytes: Int? {
        let fileProperties: [UInt8] = [0xA1, 0xDC, 0xAB, 0x8C, 0x47, 0xA9, 0xCF, 0x11]
        guard container == "wma",
            let start: Int = head.indices.first(where: { head[$0...].starts(with: fileProperties) })
        else { return nil }
        return head.littleEndian(at: start + 40, count: 6)
    }

    private static let videoExtensions: Set<String> = [
        "mp4", "m4v", "mov", "webm", "mkv", "3gp", "3g2", "avi", "wmv", "mts", "m2ts", "mpg", "flv", "ogv", "mpeg",
        "vob", "rm", "rmvb", "mxf",
    ]

    private static let audioExtensions: Set<String> = [
        "wav", "wave", "w64", "rf64", "bwf", "aif", "aiff", "aifc", "au", "snd", "caf", "flac", "ogg", "oga", "opus",
        "spx", "mp3", "mp2", "mpga", "aac", "m4a", "m4b", "m4r", "3ga", "amr", "awb", "wma", "weba", "mka", "ape", "wv",
        "ac3", "eac3", "dts", "tta", "tak", "mpc", "shn", "mlp", "thd", "oma", "dff", "dsf", "dss", "ds2", "ra", "gsm",
        "voc", "qta", "waptt",
    ]

    private static let marks: [(text: String, offset: Int, container: String)] = [
        ("WAVE", 8, "wav"), ("AIFF", 8, "aiff"), ("AIFC", 8, "aiff"), ("fLaC", 0, "flac"), ("OpusHead", 28, "opus"),
        ("OggS", 0, "ogg"), ("caff", 0, "caf"), (".snd", 0, "au"), ("#!AMR", 0, "amr"), ("ftypM4A", 4, "m4a"),
        ("ftypM4B", 4, "m4a"), ("ftyp3g", 4, "3gp"), ("ftypqt", 4, "mov"), ("moov", 4, "mov"), ("mdat", 4, "mov"),
        ("AVI ", 8, "avi"), ("FLV\u{1}", 0, "flv"), ("wvpk", 0, "wv"), ("MAC ", 0, "ape"), ("TTA1", 0, "tta"),
        ("tBaK", 0, "tak"), ("MPCK", 0, "mpc"), ("MP+", 0, "mpc"), ("DSD ", 0, "dsf"), ("FRM8", 0, "dff"),
        ("ajkg", 0, "shn"), (".RMF", 0, "rm"), ("\u{B}w", 0, "ac3"),
    ]

    private static func container(of head: [UInt8]) -> String? {
        // Text can begin with any of these words, but no container is text.
        if isText(head) { return nil }
        if let mark = marks.first(where: { head.has($0.text, at: $0.offset) }) { return mark.container }
        if head.has("ftyp", at: 4) { return isPhoto(head) ? nil : "mp4" }
        if head.starts(with: [0x1A, 0x45, 0xDF, 0xA3]) { return head.offset(of: "webm") == nil ? "mkv" : "webm" }
        if head.starts(with: [0x30, 0x26, 0xB2, 0x75]) { return "wma" }
        if head.starts(with: [0, 0, 1, 0xBA]) { return "mpg" }
        // A transport stream repeats its sync byte every 188 bytes, or every 192 from a camcorder.
        if head.count > 388, [[0, 188, 376], [4, 196, 388]].contains(where: { $0.allSatisfy { head[$0] == 0x47 } }) {
            return "mts"
        }
        // An MPEG frame starts with eleven set bits. So does UTF-16's byte-order mark, FF FE.
        guard head.count > 2, head[0] == 0xFF, head[1] & 0xE0 == 0xE0, head[1] < 0xFE else { return nil }
        return head[1] & 0x06 == 0 ? "aac" : "mp3"
    }

    private static func isPictureOrDocument(_ head: [UInt8]) -> Bool {
        let marks: [[UInt8]] =
            [
                [0xFF, 0xD8, 0xFF], [0x89, 0x50, 0x4E, 0x47], [0xFF, 0xFE], [0xFE, 0xFF], [0x1F, 0x8B],
                [0xD0, 0xCF, 0x11],
            ]
            + ["GIF8", "%PDF", "PK\u{3}\u{4}", "\u{7F}ELF", "SQLite", "MThd", "\0\u{5}\u{16}\u{7}", "\0\0\0\u{1}Bud1"]
            .map { Array($0.utf8) }
        return isText(head) || isPhoto(head) || head.has("WEBP", at: 8) || marks.contains { head.starts(with: $0) }
    }

    private static func isPhoto(_ head: [UInt8]) -> Bool {
        ["ftyphei", "ftypmif1", "ftypavif"].contains { head.has($0, at: 4) }
    }

    private static func isText(_ head: [UInt8]) -> Bool {
        !head.has("#!AMR", at: 0) && head.allSatisfy { (0x20..<0xFF).contains($0) || (0x09...0x0D).contains($0) }
    }
}
