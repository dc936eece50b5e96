/// Finds a memo's path on the disk. The library keeps it as text with composed accents, while the disk may have the
/// accents apart, or bytes that are not UTF-8.
struct DiskSpellings: Sendable {
    /// Each folder is listed once, however many of its files are asked for. Strings are equal in either spelling.
    private let namesByFolder: Locked<[LocalPath: [String: [LocalPath]]]> = Locked([:])

    /// The paths that would be stored as this one. They need not exist.
    func paths(storedAs path: LocalPath) throws -> [LocalPath] {
        if path.isASCII { return [path] }
        return try paths(storedAs: path.parent).flatMap { folder in
            try names(storedAs: path.lastPart, in: folder).map { folder / $0 }
        }
    }

    private func names(storedAs name: LocalPath, in folder: LocalPath) throws -> [LocalPath] {
        if name.isASCII { return [name] }
        return try namesByFolder.withLock { listed in
            if listed[folder] == nil {
                listed[folder] = try Dictionary(grouping: folder.entries().filter { !$0.isASCII }, by: \.description)
            }
            return listed[folder]?[name.description] ?? []
        }
    }
}

extension LocalPath {
    fileprivate var isASCII: Bool { bytes.allSatisfy { $0 < 0x80 } }
}
