import FoundationEssentials

/// Keeps uploads and suggestions that could not reach their server, each in a folder with its own copy of the bytes.
/// It is data, and not cache. Any number of processes may use it.
public struct Outbox: Sendable {
    public let folder: LocalPath

    /// Uses the outbox in a folder.
    /// With no folder, it is `whistle-outbox` in the user's data folder.
    public init(folder: LocalPath? = nil) { self.folder = folder ?? UserFolders.data.parent / "whistle-outbox" }

    /// The oldest first. One that cannot be read is reported, and left as it is.
    public func items(onDamage: (Problem) -> Void = { _ in }) throws -> [OutboxItem] {
        try folder.entries().compactMap { name in
            do { return try item(in: folder / name) } catch { onDamage(Problem(error)) }
            return nil
        }.sorted { ($0.createdAt, $0.id) < ($1.createdAt, $1.id) }
    }

    /// The outbox's copy of an upload's bytes.
    public func recording(of item: OutboxItem) -> LocalPath? { item.isUpload ? place(of: item) / "recording" : nil }

    /// Gives an item up, unsent.
    public func remove(_ item: OutboxItem) throws { _ = try whileHolding(item) { _ in try erase(item) } }

    /// The bytes are durable before the record, and the record's arrival is what makes it an item.
    func add(_ item: OutboxItem, bytes: File?) throws {
        try place(of: item).createFolder()
        do {
            if let bytes, let copy: LocalPath = recording(of: item) {
                try OutputFile(copy, overwriting: false).write(mode: 0o600, bytes.copy)
            }
            try save(item)
        } catch {
            try erase(item)
            throw error
        }
    }

    func save(_ item: OutboxItem) throws {
        try OutputFile(place(of: item) / "item.json", overwriting: true).write(mode: 0o600) {
            try $0.write(Array(JSON.text(item).utf8))
        }
    }

    func erase(_ item: OutboxItem) throws {
        try (place(of: item) / "item.json").remove()
        try place(of: item).removeTree()
    }

    /// Runs `work` on the item as it now is, with other processes kept out. Nil if one of them has dealt with it.
    func whileHolding<Value>(_ item: OutboxItem, _ work: (OutboxItem) throws -> Value) throws -> Value? {
        try File.ifPresent(place(of: item))?.whileLocked { try self.item(in: place(of: item)).map(work) }
    }

    private func place(of item: OutboxItem) -> LocalPath { folder / item.id }

    private func item(in place: LocalPath) throws -> OutboxItem? {
        guard let bytes: [UInt8] = try File.ifPresent(place / "item.json")?.contents(limit: 100_000_000) else {
            return nil
        }
        guard let item: OutboxItem = try? JSON.decode(from: bytes),
            item.id == place.name,
            item.version <= OutboxItem.currentVersion, item.isUpload != (item.guess != nil)
        else {
            throw Problem(
                .damaged, "The outbox item at '\(place)' is damaged, or is from a newer version of Whistle.",
                hint: "Upgrade Whistle, or upload the recording there yourself and then remove that folder.")
        }
        return item
    }
}
