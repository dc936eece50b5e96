/// Lists everything under some folders, in name order, without opening any file.
package struct FolderWalk {
    /// The library's own folders, which may lie inside the one being imported.
    private let excluded: Set<FileStatus.Identity>
    private let skipsLeftovers: Bool
    private let cancellation: Cancellation
    private var visited: Set<FileStatus.Identity> = []
    private var found: [FoundFile] = []

    static let deepestFolder: Int = 100
    static let tooDeep: String = "It is more than \(deepestFolder) folders deep."

    package static func files(
        under roots: [LocalPath], excluding: [LocalPath], skipsLeftovers: Bool = true, cancellation: Cancellation
    ) throws
        -> [FoundFile]
    {
        var walk = FolderWalk(
            excluded: Set(try excluding.compactMap { try $0.status()?.identity }), skipsLeftovers: skipsLeftovers,
            cancellation: cancellation)
        for root in roots {
            guard let status: FileStatus = try root.status() else {
                throw Problem(
                    .notFound, "There is no folder or file '\(root)'.", hint: "Check the path. Nothing was imported.")
            }
            let isFolder: Bool = status.kind == .folder
            let name = LocalPath(bytes: Array(root.bytes.split(separator: UInt8(ascii: "/")).last ?? []))
            try walk.visit(
                FoundFile(
                    path: root, folder: (isFolder ? root : root.parent).absolute(), relativePath: isFolder ? "" : name),
                isRoot: true)
        }
        return walk.found
    }

    private init(excluded: Set<FileStatus.Identity>, skipsLeftovers: Bool, cancellation: Cancellation) {
        self.excluded = excluded
        self.skipsLeftovers = skipsLeftovers
        self.cancellation = cancellation
    }

    private mutating func visit(_ entry: FoundFile, isRoot: Bool = false) throws {
        try cancellation.check()
        var entry: FoundFile = entry
        var children: [LocalPath]?
        do {
            children = try examine(&entry, isRoot: isRoot)
        } catch {
            entry.verdict = entry.result(.failed, reason: Problem(error).description)
        }
        guard let children else { return found.append(entry) }
        for name in children {
            try visit(FoundFile(path: entry.path / name, folder: entry.folder, relativePath: entry.relativePath / name))
        }
    }

    /// Returns a folder's names if it is to be entered. Otherwise it fills in the entry.
    private mutating func examine(_ entry: inout FoundFile, isRoot: Bool) throws -> [LocalPath]? {
        func skip(_ reason: String) -> [LocalPath]? {
            entry.verdict = entry.result(.skipped, reason: reason)
            return nil
        }
        guard let own: FileStatus = try entry.path.status(followingLinks: isRoot) else {
            return skip("It has been removed.")
        }
        if own.kind != .folder, entry.path.name.hasPrefix("._") { return skip("It is a macOS sidecar file.") }
        if skipsLeftovers, !isRoot,
            let reason: String = Leftovers.reason(
                forSkipping: entry.path.name, in: entry.path.parent.name, isFolder: own.kind == .folder)
        {
            return skip(reason + " Use --everything to bring it in.")
        }
        var status: FileStatus = own
        if own.kind == .link {
            do {
                guard let target: FileStatus = try entry.path.status() else { return skip("It is a broken link.") }
                status = target
            } catch let problem as Problem where problem.code == .notFound {
                return skip("It is a link that leads in a circle.")
            }
        }
        switch status.kind {
        case .regular:
            entry.size = status.size
            return nil
        // Following one could wander over the whole disk.
        case .folder where own.kind == .link: return skip("It is a link to a folder. Name it to import what it holds.")
        case .folder where excluded.contains(status.identity): return skip("It is one of Whistle's own folders.")
        case .folder
        where entry.relativePath.bytes.count(where: { $0 == UInt8(ascii: "/") }) >= FolderWalk.deepestFolder:
            throw Problem(.limitExceeded, FolderWalk.tooDeep, hint: "Name it to import what it holds.")
        case .folder: return visited.insert(status.identity).inserted ? try entry.path.entries() : []
        case .link, .special: return skip("It is a pipe, a socket or a device.")
        }
    }
}
