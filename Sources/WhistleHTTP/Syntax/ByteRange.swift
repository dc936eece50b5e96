import WhistleSystem

/// What a `Range` header asks of a file, by RFC 9110.
package enum ByteRange: Equatable {
    /// Also for a header that is malformed or asks for several ranges, which a server may ignore.
    case whole
    case part(Range<Int>)
    case unsatisfiable

    package init(header: String?, size: Int) {
        func position(_ text: String) -> Int? {
            !text.isEmpty && text.utf8.allSatisfy { (0x30...0x39).contains($0) } ? Int(text) ?? .max : nil
        }
        self = .whole
        guard let (unit, span) = header?.splitOnce(at: "="), unit.lowercased() == "bytes",
            let (first, last) = span.splitOnce(at: "-")
        else { return }
        if first.isEmpty, let count: Int = position(last) {
            self = min(count, size) == 0 ? .unsatisfiable : .part(size - min(count, size)..<size)
        } else if let start: Int = position(first), let end: Int = last.isEmpty ? .max : position(last), end >= start {
            self = start >= size ? .unsatisfiable : .part(start..<min(end, size - 1) + 1)
        }
    }
}
