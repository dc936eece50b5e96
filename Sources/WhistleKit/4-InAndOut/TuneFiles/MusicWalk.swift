import WhistleHTTP

/// Lists the files under music folders, with those that their playlists name.
struct MusicWalk: Sendable {
    /// Whistle's own folders, whose recordings are private.
    var ownFolders: [LocalPath] = []
    var places: MusicPlaces = MusicPlaces()

    func files(under roots: [LocalPath], _ cancellation: Cancellation) throws -> [FoundFile] {
        var files: [FoundFile] = try walk(roots, cancellation)
        var listed: [LocalPath] = []
        let folders: [[UInt8]] = try roots.filter { try $0.status()?.kind == .folder }.map {
            try ($0.absolute() / "").bytes
        }
        for index in files.indices where files[index].verdict == nil {
            let file: FoundFile = files[index]
            if file.isNamed, file.path.fileExtension == "cue" {
                let sheet = MusicFolder(file.folder, encoding: places.encoding(in: file.folder)).cueSheets[
                    file.path.lastPart]
                listed += (sheet?.records ?? []).map { file.path.parent / $0 }
            } else if Playlist.isPlaylist(file.path) {
                let (songs, problem): ([LocalPath], Problem?) = listedSongs(of: file, outside: folders)
                listed += songs
                files[index].verdict = problem.map { file.result(.skipped, reason: $0.description) }
            }
        }
        let songs: [FoundFile] = try walk(listed.distinct, cancellation).filter { song in
            !sequence(first: song.wholePath) { $0 == "/" ? nil : $0.parent }.contains(where: isExcluded)
        }
        return files + songs
    }

    private func walk(_ roots: [LocalPath], _ cancellation: Cancellation) throws -> [FoundFile] {
        try FolderWalk.files(
            under: roots, excluding: ownFolders, followsLinks: true,
            isUnwanted: { !places.excluded.isEmpty && isExcluded($0.wholePath) }, cancellation: cancellation)
    }

    private func isExcluded(_ path: LocalPath) -> Bool {
        let name: LocalPath = path.lastPart
        return places.excluded.contains {
            $0.contains("/") ? path.matches($0.hasPrefix("/") ? $0 : "*/" + $0) : name.matches($0)
        }
    }

    /// What a playlist says of the folders that are walked anyway does not matter, and is often out of date.
    private func listedSongs(of playlist: FoundFile, outside folders: [[UInt8]]) -> (
        songs: [LocalPath], problem: Problem?
    ) {
        do {
            let bytes: [UInt8] = try File(playlist.path).contents(limit: Playlist.largest)
            var songs: [LocalPath] = []
            var lost: [String] = []
            for entry in try Playlist(
                bytes, named: playlist.path, encoding: places.encoding(in: playlist.wholePath.parent)
            ).entries {
                let path: LocalPath? = Playlist.path(of: entry, beside: playlist.wholePath)
                if let path, path.bytes.offset(of: "/../") == nil, folders.contains(where: path.bytes.starts) {
                    continue
                }
                // Whatever keeps a file from being examined keeps it from being read.
                let spellings: [LocalPath?] = [
                    path, Playlist.path(of: entry.percentDecoded, beside: playlist.wholePath),
                ]
                let song: LocalPath? = spellings.compactMap { $0 }.first { (try? $0.status())?.kind == .regular }
                if let song { songs.append(song) } else { lost.append(entry) }
            }
            guard let first: String = lost.first else { return (songs, nil) }
            let others: String =
                lost.count > 1 ? " and \(lost.count - 1) more, which are not files" : ", which is not a file"
            return (
                songs,
                Problem(
                    .notFound, "It names '\(first.prefix(300))'\(others) on this machine.",
                    hint: "Its other songs are read.")
            )
        } catch {
            return ([], Problem(error, in: nil, remedy: "Save the playlist again."))
        }
    }
}
