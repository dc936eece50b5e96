/// A version of a recording that is made from the original, and has no tags.
package struct Conversion: Codable, Hashable, Sendable {
    package let format: AudioFormat
    package let isLevelled: Bool
    /// The seconds to keep; nil for all. A part is never cached.
    package var part: Range<Double>?

    /// What every browser plays, as loud as every other whistle.
    package static let rendition: Conversion = Conversion(format: .mp3, isLevelled: true)

    package init(format: AudioFormat, isLevelled: Bool = false) {
        self.format = format
        self.isLevelled = isLevelled
    }

    package func cacheKey(subject: String) throws -> CacheKey {
        try CacheKey(subject: isLevelled ? Conversion.levelled(subject) : subject, fileExtension: format.rawValue)
    }

    /// Removes every version of a subject from the cache.
    package static func removeAll(of subject: String, from cache: DownloadCache) throws {
        try cache.remove(subject: subject)
        try cache.remove(subject: levelled(subject))
    }

    private static func levelled(_ subject: String) -> String { subject + " levelled" }
}
