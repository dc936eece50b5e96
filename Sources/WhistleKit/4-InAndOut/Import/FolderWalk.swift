/// Lists everything under some folders, in name order, without opening any file.
package struct FolderWalk {
    /// The library's own folders, which may lie inside the one being imported.
    private let excluded: Set<FileStatus.Identity>
    private let skipsLeftovers: Bool
    private let followsLinks: Bool
    private let isUnwanted: (FoundFile) -> Bool
    private let cancellation: Cancellation
    private var visited: Set<FileStatus.Identity> = []
    /// They are entered last, so that a folder which can be reached without a link keeps its own path.
    private var linkedFolders: [FoundFile] = []
    private var found: [FoundFile] = []

    static let deepestFolder: Int = 100
    static let tooDeep: String = "It is more than \(deepestFolder) folders deep."
    static let sidecar: String = "It is a macOS sidecar file."
    static let leftoverRemedy: String = " Use --everything to bring it in."

    /// What `isUnwanted` picks is passed over without a word.
    package static func files(
        under roots: [LocalPath], excluding: [LocalPath], skipsLeftovers: Bool = true, followsLinks: Bool = false,
        isUnwanted: @escaping (FoundFile) -> Bool = { _ in false }, cancellation: Cancellation
    ) throws -> [FoundFile] {
        var walk = FolderWalk(
            excluded: Set(try excluding.compactMap { try $0.status()?.identity }), skipsLeftovers: skipsLeftovers,
            followsLinks: followsLinks, isUnwanted: isUnwanted, cancellation: cancellation)
        for root in roots {
            guard let status: FileStatus = try root.status() else {
                throw Problem(
                    .notFound, "There is no folder or file '\(root)'.", hint: "Check the path. Nothing was imported.")
            }
            let isFolder: Bool = status.kind == .folder
            let name: LocalPath = root.lastPart
            var entry = FoundFile(
                path: root, folder: try (isFolder ? root : root.parent).absolute(), relativePath: isFolder ? "" : name)
            entry.isNamed = true
            try walk.visit(entry, named: name, in: "") { status }
        }
        var next: Int = 0
        while next < walk.linkedFolders.count {
            try walk.enter(walk.linkedFolders[next])
            next += 1
        }
        return walk.found
    }

    private mutating func visit(
        _ entry: FoundFile, named name: LocalPath, in parent: LocalPath, status: () throws -> FileStatus?
    ) throws {
        var entry: FoundFile = entry
        do {
            if try examine(&entry, named: name, in: parent, own: status()) { return try enter(entry) }
        } catch let problem as Problem where problem.code != .cancelled {
            entry.verdict = entry.result(.failed, reason: problem.description)
        }
        if entry.verdict != nil || entry.stamp != 0 { found.append(entry) }
    }

    private mutating func enter(_ folder: FoundFile) throws {
        try cancellation.check()
        do {
            guard folder.relativePath.bytes.count(where: { $0 == UInt8(ascii: "/") }) < FolderWalk.deepestFolder else {
                throw Problem(.limitExceeded, FolderWalk.tooDeep, hint: "Name it to import what it holds.")
            }
            guard let status: FileStatus = try folder.path.status(), visited.insert(status.identity).inserted else {
                return
            }
            let parent: LocalPath = folder.path.lastPart
            for (name, status) in try folder.path.entriesWithStatus() {
                let entry = FoundFile(
                    path: folder.path / name, folder: folder.folder, relativePath: folder.relativePath / name)
                if isUnwanted(entry) { continue }
                try visit(entry, named: name, in: parent) { try status ?? entry.path.status(followingLinks: false) }
            }
        } catch let problem as Problem where problem.code != .cancelled {
            var failed: FoundFile = folder
            failed.verdict = folder.result(.failed, reason: problem.description)
            found.append(failed)
        }
    }

    /// Returns whether it is a folder to enter now. Otherwise it fills in the entry.
    private mutating func examine(
        _ entry: inout FoundFile, named name: LocalPath, in parent: LocalPath, own: FileStatus?
    ) throws -> Bool {
        func skip(_ reason: String) -> Bool {
            entry.verdict = entry.result(.skipped, reason: reason)
            return false
        }
        guard let own else { return skip("It has been removed.") }
        if own.kind != .folder, name.bytes.has("._", at: 0) { return skip(FolderWalk.sidecar) }
        if skipsLeftovers, !entry.isNamed, own.kind == .folder || Leftovers.mayBeOne(name),
            let reason: String = Leftovers.reason(
                forSkipping: name.description, in: parent.description, isFolder: own.kind == .folder)
        {
            return skip(reason + FolderWalk.leftoverRemedy)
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
            entry.stamp = status.stamp(at: entry.folder, entry.relativePath)
            return false
        case .folder where excluded.contains(status.identity): return skip("It is one of Whistle's own folders.")
        case .folder where own.kind != .link: return true
        case .folder where !followsLinks: return skip("It is a link to a folder. Name it to import what it holds.")
        // Following one could wander over the whole disk.
        case .folder where try entry.folder.bytes.starts(with: (entry.path.absolute() / "").bytes):
            return skip("It is a link to a folder that holds this one.")
        case .folder:
            linkedFolders.append(entry)
            return false
        case .link, .special: return skip("It is a pipe, a socket or a device.")
        }
    }
}
