/// Which of a collection's files a scan must read, worked out from their stamps.
struct ScanPlan: Sendable {
    /// The files to examine, in the order in which they were found.
    private(set) var due: [FoundFile] = []
    /// How each of those differs, by its whole path. The rest are due only because they were asked for.
    private(set) var changes: [String: ScanReport.File.Change] = [:]
    private(set) var gone: [CollectionFile] = []
    /// Whether no file that differs is left for a later scan.
    private(set) var isWhole: Bool = true

    /// With `asked`, those are all examined, and the others not at all. Nothing under `unseen` has gone.
    init(asked: [FoundFile]?, others: [FoundFile], known: [CollectionFile], unseen: [String]) {
        let before: [String: CollectionFile] = Dictionary(known.map { ($0.path, $0) }) { first, _ in first }
        var present: Set<String> = []
        let files: [(file: FoundFile, path: String, isWanted: Bool)] = ((asked ?? []) + others).enumerated().compactMap
        { index, file in
            let path: String = file.wholePath.description
            return present.insert(path).inserted ? (file, path, index < asked?.count ?? .max) : nil
        }
        let unreadable: [String] = files.filter { $0.file.verdict?.outcome == .failed }.map {
            ($0.file.wholePath / "").description
        }
        let spared: Set<String> = Set(unseen + unreadable)
        gone = known.filter { file in
            guard !present.contains(file.path) else { return false }
            let folders: [String] = file.path.indices.filter { file.path[$0] == "/" }.map { String(file.path[...$0]) }
            return spared.isDisjoint(with: folders + [file.path])
        }
        let differing: Set<String> = Set(
            files.filter { before[$0.path]?.stamp != $0.file.storedStamp || $0.file.storedStamp == 0 }.map(\.path))
        let companions = Companions(of: differing.union(gone.map(\.path)), known: known)
        for (file, path, isWanted) in files {
            let differs: Bool = differing.contains(path) || companions.includes(path)
            if differs, isWanted { changes[path] = before[path] == nil ? .new : .changed }
            if isWanted, differs || asked != nil { due.append(file) }
            if differs, !isWanted { isWhole = false }
        }
    }

    /// The same for as long as no file is added, changed or taken away.
    static func digest(of files: [FoundFile]) -> Int { Set(files.map(\.storedStamp)).reduce(1, ^) }
}

/// The files that must be read again because one beside them has changed.
private struct Companions {
    /// Those with a chart, or in which a cue sheet has changed.
    private var folders: Set<Substring> = []
    /// Without their extensions.
    private var lyricsFiles: Set<String> = []

    init(of changed: Set<String>, known: [CollectionFile]) {
        let charts: Set<String> = Set(
            known.filter { $0.hasTunes == true && $0.path.lowercased().hasSuffix(".txt") }.map(\.path))
        let chartFolders: Set<Substring> = Set(charts.map(Companions.folder))
        for path in known.isEmpty ? [] : changed {
            let ending: String = path.suffix(4).lowercased()
            if ending == ".lrc" { lyricsFiles.insert(String(path.dropLast(4)).folded) }
            if ending == ".cue" || ending == ".txt" || chartFolders.contains(Companions.folder(of: path)) {
                folders.insert(Companions.folder(of: path))
            }
        }
    }

    func includes(_ path: String) -> Bool {
        if !folders.isEmpty, folders.contains(Companions.folder(of: path)) { return true }
        return !lyricsFiles.isEmpty
            && !lyricsFiles.isDisjoint(with: [
                path.folded, String(path[..<(path.lastIndex(of: ".") ?? path.endIndex)]).folded,
            ])
    }

    private static func folder(of path: String) -> Substring {
        path[..<(path.utf8.lastIndex(of: UInt8(ascii: "/")) ?? path.startIndex)]
    }
}

extension FoundFile {
    /// It also changes with the extractor and with a reason to leave the file out. It is 0 for a failure that may pass.
    var storedStamp: Int {
        guard let verdict else { return stamp ^ MelodyExtractor.version << 1 }
        var hash = RunningHash()
        for byte in wholePath.bytes + (verdict.reason ?? "").utf8 { hash.add(UInt64(byte)) }
        return verdict.outcome == .failed ? 0 : stamp ^ Int(hash.value >> 12) | 1
    }
}
