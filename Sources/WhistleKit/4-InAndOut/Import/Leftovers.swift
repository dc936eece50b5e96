/// What NAS boxes, desktops, phones and sync tools leave in a folder that is no part of a collection.
package enum Leftovers {
    private static let bins: [String] = [
        "recycler", "recycled", "recycle bin", "network trash folder", "files_trashbin", ".debris", "recently deleted",
        ".recently-deleted",
    ]
    private static let oldVersions: [String] = [
        "#snapshot", "@recently-snapshot", ".snapshot", ".snapshots", ".zfs", "@gmt-*", ".stversions", ".syncarchive",
        ".sync", "files_versions", ".documentrevisions-v100", "@sharesnap", "~snapshot", ".qsync", "_gsdata_",
        "backups.backupdb", "*~",
    ]
    private static let unfinished: [String] = [
        ".pending-*", ".syncthing.*", "~syncthing~*", ".goutputstream-*", ".fuse_hidden*", ".nfs0*", "*.part",
        "*.partial", "*.filepart", "*.crdownload", "*.opdownload", "*.download", "*.tmp", "*.!sync", "*.!qb", "*.!ut",
        ".tmp.drivedownload", ".tmp.driveupload", ".synologyworkingdirectory", ".@upload_cache", ".temporaryitems",
        ".rsync-partial", "@tmp", "*.ffs_tmp", "*.tacitpart", ".getxfer.*",
    ]
    private static let caches: [String] = [
        "@eadir", ".@__thumb", "@transcode", ".dropbox.cache", ".appledouble", "__macosx", "system volume information",
        ".git",
    ]

    /// Most of a collection's files. No list has a plain name that ends in one.
    private static let usualEndings: [[UInt8]] = [
        ".mp3", ".flac", ".m4a", ".wav", ".ogg", ".opus", ".jpg", ".lrc", ".abc", ".mid", ".mxl",
    ].map { Array($0.utf8.reversed()) }

    /// A quick test that spares most files the lists.
    static func mayBeOne(_ name: LocalPath) -> Bool {
        ".~@#$".utf8.contains(name.bytes.first ?? 0)
            || !usualEndings.contains { name.bytes.reversed().starts(with: $0) }
    }

    static let cache: String = "It is another program's cache."

    /// Why a file or folder of this name, in a folder of that name, is left out; nil if it is not.
    package static func reason(forSkipping name: String, in parent: String, isFolder: Bool) -> String? {
        let name: String = name.lowercased()
        func isAmong(_ patterns: [String]) -> Bool {
            patterns.contains { pattern in
                if pattern.last == "*", pattern.first != "*" { return name.hasPrefix(pattern.dropLast()) }
                guard pattern.first == "*" else { return name == pattern }
                return (!isFolder || pattern == "*.download") && name.hasSuffix(pattern.dropFirst())
            }
        }
        let isMarkedBin: Bool =
            ".@#$".contains(name.first ?? " ") && (name.includes("trash") || name.includes("recycle"))
        if isMarkedBin || isAmong(bins) || (name, parent) == ("trash", "share") {
            return "It is a bin, or has been thrown into one."
        }
        if isAmong(oldVersions) { return "It holds old versions." }
        if isAmong(unfinished) || isPartialCopy(name) { return "It is a copy or a download that was not finished." }
        return isAmong(caches) ? cache : nil
    }

    /// Such as rsync's ".take.wav.x7Ab3Q" and Nextcloud's ".take.wav.~1f3a".
    private static func isPartialCopy(_ name: String) -> Bool {
        let path = LocalPath(name)
        return name.hasPrefix(".") && (path.fileExtension.hasPrefix("~") || path.fileExtension.count == 6)
            && path.fileExtension != "icloud"
            && FileSignature.isAudio(fileExtension: LocalPath(path.stem).fileExtension)
    }
}
