import FoundationEssentials

/// Writes JSON as a value encodes itself, with keys in that order. Foundation's encoder first builds a tree,
/// which took most of the time of serving a page.
final class JSONWriter {
    // Checking for overlapping access took a tenth of the time, and none of these methods calls out while it has one.
    @exclusivity(unchecked) private(set) var bytes: [UInt8] = []
    /// The closing bracket of each container that is still open.
    @exclusivity(unchecked) private var closers: [UInt8] = []

    var depth: Int { closers.count }

    init() { bytes.reserveCapacity(4096) }

    func write<Value: Encodable>(_ value: Value) throws {
        if Value.self == Date.self { return write(text: unsafeBitCast(value, to: Date.self).isoText) }
        if Value.self == [String: String].self { return write(texts: unsafeBitCast(value, to: [String: String].self)) }
        let (depth, start): (Int, Int) = (depth, bytes.count)
        try value.encode(to: JSONSlot(writer: self, depth: depth))
        close(to: depth)
        if bytes.count == start { write(raw: "{}") }
    }

    /// Opens a container at `depth`, unless an earlier call for the same value has.
    func open(_ bracket: Unicode.Scalar, at depth: Int) {
        guard closers.count == depth else { return }
        bytes.append(UInt8(ascii: bracket))
        closers.append(UInt8(ascii: bracket == "{" ? "}" : "]"))
    }

    /// Ends whatever is open inside the container at `depth`, and begins its next item.
    func beginItem(in depth: Int, key: String? = nil) {
        close(to: depth + 1)
        if bytes.last != UInt8(ascii: "{"), bytes.last != UInt8(ascii: "[") { bytes.append(UInt8(ascii: ",")) }
        guard let key else { return }
        write(text: key)
        bytes.append(UInt8(ascii: ":"))
    }

    func write(raw text: String) {
        var text: String = text
        text.withUTF8 { bytes.append(contentsOf: $0) }
    }

    func write(number: some BinaryFloatingPoint & CustomStringConvertible) {
        write(raw: Int32(exactly: number).map { String($0) } ?? (number.isFinite ? number.description : "null"))
    }

    func write(text: String) {
        var text: String = text
        bytes.append(UInt8(ascii: "\""))
        text.withUTF8 { utf8 in
            // With no early exit, the test vectorises.
            guard utf8.reduce(0, { $0 | (JSONWriter.needsEscape($1) ? 1 : 0) }) as UInt8 != 0 else {
                return bytes.append(contentsOf: utf8)
            }
            for byte in utf8 {
                if !JSONWriter.needsEscape(byte) {
                    bytes.append(byte)
                } else if byte < 0x20 {
                    bytes += ("\\u00" + [byte].hex).utf8
                } else {
                    bytes += [UInt8(ascii: "\\"), byte]
                }
            }
        }
        bytes.append(UInt8(ascii: "\""))
    }

    private func write(texts: [String: String]) {
        if texts.isEmpty { return write(raw: "{}") }
        let depth: Int = depth
        open("{", at: depth)
        for (key, text) in texts.sorted(by: { $0.key < $1.key }) {
            beginItem(in: depth, key: key)
            write(text: text)
        }
        close(to: depth)
    }

    private static func needsEscape(_ byte: UInt8) -> Bool {
        byte < 0x20 || byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "\\")
    }

    private func close(to depth: Int) { while closers.count > depth { bytes.append(closers.removeLast()) } }
}
