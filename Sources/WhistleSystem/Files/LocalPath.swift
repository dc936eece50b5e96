import Glibc

/// A path on this machine. It is kept as bytes, because names on old disks are often not UTF-8.
public struct LocalPath: Hashable, Comparable, Sendable, ExpressibleByStringLiteral, CustomStringConvertible {
    public let bytes: [UInt8]
    private static let slash: UInt8 = UInt8(ascii: "/")

    public init(bytes: [UInt8]) { self.bytes = bytes }

    public init(_ text: String) { bytes = Array(text.utf8) }

    public init(stringLiteral text: String) { self.init(text) }

    package init(cString: UnsafePointer<CChar>) {
        bytes = Array(UnsafeRawBufferPointer(start: cString, count: strlen(cString)))
    }

    /// The path as text, for showing.
    ///
    /// A name that is not UTF-8 is spelt with Windows-1252's letter for each byte. That keeps such names apart, and
    /// libraries and exports already hold them so.
    public var description: String {
        String(validating: bytes, as: UTF8.self)
            ?? bytes.split(separator: Self.slash, omittingEmptySubsequences: false).map {
                String(validating: $0, as: UTF8.self) ?? TextEncoding.windows1252.decode($0).text
            }
            .joined(separator: "/")
    }

    public static func < (left: LocalPath, right: LocalPath) -> Bool {
        left.bytes.lexicographicallyPrecedes(right.bytes)
    }

    package static func / (folder: LocalPath, child: LocalPath) -> LocalPath {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(folder.bytes.count + 1 + child.bytes.count)
        bytes += folder.bytes
        if !bytes.isEmpty, bytes.last != slash { bytes.append(slash) }
        bytes += child.bytes
        return LocalPath(bytes: bytes)
    }

    package static func / (folder: LocalPath, child: String) -> LocalPath { folder / LocalPath(child) }

    package var isAbsolute: Bool { bytes.first == Self.slash }

    package var lastPart: LocalPath { LocalPath(bytes: Array(bytes.split(separator: Self.slash).last ?? [])) }

    package var name: String { lastPart.description }

    /// What follows the name's last dot, in lower case; empty when there is none.
    package var fileExtension: String {
        let name: String = name
        return stem.count < name.count ? name.dropFirst(stem.count + 1).lowercased() : ""
    }

    /// The name without its extension.
    package var stem: String {
        let name: String = name
        guard let dot: String.Index = name.lastIndex(of: "."), dot != name.startIndex else { return name }
        return String(name[..<dot])
    }

    package var parent: LocalPath {
        let parts: [ArraySlice<UInt8>] = bytes.split(separator: Self.slash).dropLast()
        if parts.isEmpty { return isAbsolute ? "/" : "." }
        return LocalPath(bytes: (isAbsolute ? [Self.slash] : []) + parts.joined(separator: [Self.slash]))
    }

    package var cString: [CChar] { bytes.map { CChar(truncatingIfNeeded: $0) } + [0] }
}
