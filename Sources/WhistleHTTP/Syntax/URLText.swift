import WhistleSystem

// FoundationEssentials offers these only inside `URLComponents`, which leaves "+" as it is and loses text with a bad byte.
extension StringProtocol {
    /// Safe as one segment of a path, or one side of a query's pair.
    package var percentEncoded: String {
        utf8.map { byte in
            let isPlain: Bool =
                (0x30...0x39).contains(byte) || (0x61...0x7A).contains(byte | 0x20) || "-._~".utf8.contains(byte)
            return isPlain ? String(Unicode.Scalar(byte)) : "%" + [byte].hex.uppercased()
        }.joined()
    }

    /// A `%` that starts no escape stays as it is.
    package var percentDecoded: String {
        guard utf8.contains(UInt8(ascii: "%")) else { return String(self) }
        var rest: ArraySlice<UInt8> = Array(utf8)[...]
        var bytes: [UInt8] = []
        while let byte: UInt8 = rest.popFirst() {
            let escaped: UInt8? =
                byte == UInt8(ascii: "%")
                ? [UInt8](hex: String(decoding: rest.prefix(2), as: UTF8.self).lowercased())?.first : nil
            bytes.append(escaped ?? byte)
            if escaped != nil { rest = rest.dropFirst(2) }
        }
        return String(decoding: bytes, as: UTF8.self)
    }
}

/// The pairs of a query or a form, in order.
package struct Parameters: Sendable {
    package var pairs: [(name: String, value: String)]

    package init(_ pairs: [(name: String, value: String)] = []) { self.pairs = pairs }

    /// Reads "a=1&b=two+words".
    package init(urlEncoded bytes: some Collection<UInt8>) {
        pairs = bytes.split(separator: UInt8(ascii: "&")).map { pair in
            let sides: [String] = pair.split(
                separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false
            )
            .map { String(decoding: $0.map { $0 == UInt8(ascii: "+") ? 0x20 : $0 }, as: UTF8.self).percentDecoded }
            return (sides[0], sides.dropFirst().first ?? "")
        }
    }

    package subscript(name: String) -> String? { pairs.last { $0.name == name }?.value }

    /// With its question mark, or empty.
    package var queryText: String {
        pairs.isEmpty
            ? "" : "?" + pairs.map { "\($0.name.percentEncoded)=\($0.value.percentEncoded)" }.joined(separator: "&")
    }
}
