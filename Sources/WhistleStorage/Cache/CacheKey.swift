import WhistleSystem

/// Names one version of one thing in the cache, such as a recording as MP3.
package struct CacheKey: Hashable, Sendable {
    /// A hash of the subject, so that a path in the cache does not give away what it was made from.
    let group: String
    let fileExtension: String

    package init(subject: String, fileExtension: String) throws {
        group = try CacheKey.group(of: subject)
        self.fileExtension = String(fileExtension.filter { $0.isASCII && ($0.isLetter || $0.isNumber) })
    }

    static func group(of subject: String) throws -> String { String(try Digest.of(subject).prefix(24)) }

    /// An entry's name holds the hash of its own contents, so it can be verified with no index to go stale.
    func fileName(contentHash: String) -> String {
        "\(group)-\(contentHash.prefix(CacheKey.hashDigits)).\(fileExtension)"
    }

    func partialName(resumable: Bool) -> String {
        "\(group)-\(fileExtension).\(resumable ? CacheKey.resumableExtension : "partial")"
    }

    func names(_ entry: LocalPath) -> Bool { entry.name.hasPrefix(group) && entry.fileExtension == fileExtension }

    static func isPartial(_ entry: LocalPath) -> Bool { ["partial", resumableExtension].contains(entry.fileExtension) }

    static let resumableExtension: String = "resumable"
    private static let hashDigits: Int = 24
}
