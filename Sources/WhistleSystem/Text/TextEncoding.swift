import Glibc

/// A way of writing text as bytes, which this system's `iconv` can read.
public struct TextEncoding: Hashable, Sendable, CustomStringConvertible {
    /// In upper case.
    public let name: String

    package static let utf8: TextEncoding = TextEncoding(known: "UTF-8")
    package static let utf16LittleEndian: TextEncoding = TextEncoding(known: "UTF-16LE")
    package static let utf16BigEndian: TextEncoding = TextEncoding(known: "UTF-16BE")
    package static let windows1252: TextEncoding = TextEncoding(known: "WINDOWS-1252")

    /// Programs that write these names mean the larger set that Windows has, as browsers also assume.
    private static let aliases: [String: String] = [
        "ISO-8859-1": "WINDOWS-1252", "LATIN1": "WINDOWS-1252", "LATIN-1": "WINDOWS-1252", "SHIFT_JIS": "CP932",
        "SHIFT-JIS": "CP932", "GB2312": "GB18030", "UTF8": "UTF-8",
    ]

    /// Takes a name that `iconv --list` prints, such as `windows-1252`, in any letter case. Nil for any other.
    public init?(name: String) {
        // To iconv, no name means the locale's, and a slash starts an option.
        guard (1...40).contains(name.utf8.count), name.allSatisfy({ $0.isLetter || $0.isNumber || "-_.:".contains($0) })
        else { return nil }
        self.init(known: TextEncoding.aliases[name.uppercased()] ?? name.uppercased())
        guard let converter: iconv_t = openConverter() else { return nil }
        iconv_close(converter)
    }

    private init(known name: String) { self.name = name }

    public var description: String { name }

    /// The text, with U+FFFD for what cannot be read, and whether all of it could be.
    package func decode(_ bytes: some Collection<UInt8>) -> (text: String, isWhole: Bool) {
        guard self != .utf8, !bytes.isEmpty else {
            let text = String(decoding: bytes, as: UTF8.self)
            return (text, text.utf8.elementsEqual(bytes))
        }
        guard let converter: iconv_t = openConverter() else { return ("\u{FFFD}", false) }
        defer { iconv_close(converter) }
        let unitBytes: Int = name.hasPrefix("UTF-16") ? 2 : name.hasPrefix("UTF-32") ? 4 : 1
        var input: [CChar] = bytes.map { CChar(truncatingIfNeeded: $0) }
        var block: [CChar] = Array(repeating: 0, count: min(65536, 64 + 4 * input.count))
        var output: [UInt8] = []
        var isWhole: Bool = true
        input.withUnsafeMutableBufferPointer { input in
            var source: UnsafeMutablePointer<CChar>? = input.baseAddress
            var unread: Int = input.count
            var isFinished: Bool = false
            while !isFinished {
                // A last call with no input gives up a letter that was waiting for its accent.
                isFinished = unread == 0
                if isFinished { source = nil }
                let isStuck: Bool = block.withUnsafeMutableBufferPointer { block in
                    var target: UnsafeMutablePointer<CChar>? = block.baseAddress
                    var room: Int = block.count
                    let isStuck: Bool = iconv(converter, &source, &unread, &target, &room) == -1 && errno != E2BIG
                    output += UnsafeRawBufferPointer(block).dropLast(room)
                    return isStuck
                }
                guard isStuck else { continue }
                isWhole = false
                output += "\u{FFFD}".utf8
                source = source?.advanced(by: min(unitBytes, unread))
                unread -= min(unitBytes, unread)
            }
        }
        return (String(decoding: output, as: UTF8.self), isWhole)
    }

    private func openConverter() -> iconv_t? {
        let converter: iconv_t? = iconv_open("UTF-8", name)
        return Int(bitPattern: converter) == -1 ? nil : converter
    }
}
