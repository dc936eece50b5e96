import FoundationEssentials

/// Gives each recording a path that is readable, and unique even on a disk that ignores case.
struct ExportNames {
    /// Where earlier files may be in the way; nil for nowhere.
    let folder: LocalPath?
    /// In lower case, with whether each is a folder.
    private var taken: [String: Bool] = [:]

    init(folder: LocalPath?) { self.folder = folder }

    /// Also says whether the same bytes are there already.
    mutating func claim(for whistle: Whistle, sha256: String) throws -> (path: String, isThere: Bool) {
        let own: LocalPath? = whistle.origin?.fileName.map { LocalPath($0) }
        let stem: String = whistle.title?.safeFileName ?? own?.stem.safeFileName ?? whistle.id.rawValue
        // Only what is plainly a recording's, so that an export holds nothing that a desktop would run.
        let ownEnding: String? = own.flatMap {
            FileSignature.unknown.claimsMedia(fileExtension: $0.fileExtension) ? $0.fileExtension : nil
        }
        let ending: String = whistle.sealed ? "sealed" : ownEnding ?? whistle.audio?.format.safeFileName ?? "audio"
        var parent: String = "recordings"
        for part in (whistle.origin?.path ?? "").split(separator: "/").dropLast().compactMap({ String($0).safeFileName }
        ).prefix(8) {
            guard taken["\(parent)/\(part)".lowercased()] != false else { break }
            parent += "/" + part
            taken[parent.lowercased()] = true
        }
        var attempt: Int = 0
        while true {
            let path: String = "\(parent)/\(stem)\(attempt == 0 ? "" : " (\(attempt + 1))").\(ending)"
            attempt += 1
            guard taken[path.lowercased()] == nil else { continue }
            let status: FileStatus? = try folder.flatMap { try ($0 / path).status(followingLinks: false) }
            if let status, let folder, try status.kind != .regular || Digest.of(File(folder / path)) != sha256 {
                continue
            }
            taken[path.lowercased()] = false
            return (path, status != nil)
        }
    }
}
