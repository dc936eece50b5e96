/// A set of named constants that a later version can add to, which an enum could not do without breaking its callers.
public protocol OpenSet: RawRepresentable, Hashable, Codable, Sendable, CustomStringConvertible
where RawValue == String {
    init(rawValue: String)
}

extension OpenSet {
    public var description: String { rawValue }
}
