import WhistleKit

/// The JSON of whistles that were lately listed, since encoding is most of the work of a page that many people read.
/// It is used only for a record that is equal in every part, so it cannot be stale or show what is another's to see.
final class EncodedWhistles: Sendable {
    /// An owner sees more of a whistle than everyone else does.
    private struct Key: Hashable {
        let id: Whistle.ID
        let isOwn: Bool
    }

    private typealias Entry = (whistle: Whistle, json: [UInt8])

    private static let mostEntries: Int = 2000
    private static let mostEntryBytes: Int = 2000
    private let entries: Locked<[Key: Entry]> = Locked([:])

    /// The same bytes as `JSON.bytes(page)`.
    func json(of page: Page<Whistle>) throws -> [UInt8] {
        var bytes: [UInt8] = Array(#"{"items":["#.utf8)
        for (index, whistle) in page.items.enumerated() {
            if index > 0 { bytes += ",".utf8 }
            bytes += try json(of: whistle)
        }
        bytes += #"],"next":\#(try JSON.text(page.next))}"#.utf8
        return bytes
    }

    private func json(of whistle: Whistle) throws -> [UInt8] {
        let key = Key(id: whistle.id, isOwn: whistle.origin != nil)
        if let entry: Entry = entries.withLock({ $0[key] }), entry.whistle == whistle { return entry.json }
        let json: [UInt8] = try JSON.bytes(whistle)
        guard json.count <= EncodedWhistles.mostEntryBytes else { return json }
        entries.withLock { entries in
            if entries.count == EncodedWhistles.mostEntries { entries = [:] }
            entries[key] = (whistle, json)
        }
        return json
    }
}
