/// Part of a list.
public struct Page<Item: Codable & Sendable>: Codable, Sendable {
    public let items: [Item]
    /// The `after` that fetches the next page; nil on the last.
    public let next: String?
}

/// A request for a list that comes a page at a time.
public protocol PagedRequest: Request where Response == Page<Item> {
    associatedtype Item: Codable & Sendable
    /// The most items on a page; 50 when nil. A page of very large records has fewer.
    var limit: Int? { get set }
    /// The `next` of the page before.
    var after: String? { get set }
}
