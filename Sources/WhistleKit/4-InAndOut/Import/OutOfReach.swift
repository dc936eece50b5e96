/// Files that stand for recordings which an import cannot get at.
package enum OutOfReach {
    private static let placeholders: Set<String> = [
        "icloud", "nextcloud", "owncloud", "cloud", "cloudf", "rsls", "rslsa", "rslsv", "btsa", "bts", "dvc",
    ]
    private static let archives: Set<String> = [
        "zip", "zipx", "7z", "rar", "tar", "tgz", "tbz2", "txz", "gz", "bz2", "xz", "zst", "sit", "sitx", "iso", "dmg",
        "cab", "z01", "r00",
    ]
    private static let picturesAndDocuments: Set<String> = [
        "jpg", "jpeg", "png", "heic", "gif", "webp", "pdf", "txt", "rtf", "doc", "docx", "xls", "xlsx", "pages",
        "numbers", "md",
    ]
    private static let projects: Set<String> = ["aup3", "aup", "dvf", "msv"]
    private static let download: String = "It stands for a file that is in the cloud. Download that, then import again."
    private static let unpack: String = "It is an archive, which may hold recordings. Unpack it, then import again."

    /// What to do about a file of this name; nil for any other file.
    package static func advice(for path: LocalPath) -> String? {
        if archives.contains(path.fileExtension)
            || (Int(path.fileExtension) != nil && archives.contains(LocalPath(path.stem).fileExtension))
        {
            return unpack
        }
        if projects.contains(path.fileExtension) {
            return "Only the program that made it can read its sound. Export it from there as WAV, then import again."
        }
        let real: String = LocalPath(path.stem).fileExtension
        return placeholders.contains(path.fileExtension) && !picturesAndDocuments.contains(real) ? download : nil
    }

    /// For one that could not be decoded, by its first bytes.
    static func advice(for path: LocalPath, starting head: [UInt8], isEmpty: Bool) -> String? {
        let isMedia: Bool = FileSignature.unknown.claimsMedia(fileExtension: path.fileExtension)
        let isArchive: Bool =
            ["PK\u{3}\u{4}", "Rar!", "7z"].contains { head.has($0, at: 0) } || head.has("ustar", at: 257)
        if isArchive, isMedia || path.fileExtension.isEmpty { return unpack }
        guard isMedia else { return nil }
        if head.has("version https://git-lfs", at: 0) || head.has("/annex/objects/", at: 0) { return download }
        return isEmpty ? "If it is kept in the cloud, download it, then import again." : nil
    }
}
