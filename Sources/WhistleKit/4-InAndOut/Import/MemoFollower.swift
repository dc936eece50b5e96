import FoundationEssentials

/// A library that an import can ask from its own threads.
package protocol BlockingService: Sendable {
    func run<Asked: Request>(_ request: Asked, key: String?, _ cancellation: Cancellation) throws -> Asked.Response
}

/// Keeps a whistle with its file when that is renamed, moved or retagged. A file is the same memo if it has the same
/// sound and the earlier one has gone. While both are there, it is a copy.
package struct MemoFollower: Sendable {
    private let service: any BlockingService
    private let run: ImportRun
    private let cancellation: Cancellation
    private let disk: DiskSpellings = DiskSpellings()
    /// By sound, so that a thousand copies of one cost only one search.
    private let earlierMemos: Locked<[String: FindSound.Response]> = Locked([:])
    /// Only one file can take a whistle. A real import learns that from the library.
    private let takenInDryRun: Locked<Set<Whistle.ID>> = Locked([])

    package init(in service: any BlockingService, run: ImportRun, _ cancellation: Cancellation) {
        self.service = service
        self.run = run
        self.cancellation = cancellation
    }

    /// The outcome for a file whose bytes the library knows.
    package func settle(_ found: FoundFile, hash: String, known: FindRecordings.Found) throws -> ImportedFile {
        let duplicate: ImportedFile = found.result(.duplicate, id: known.whistle)
        guard let before: MemoFile = known.file,
            before.hash != hash || before.wholePath != found.storedPath,
            try hasGone(before, for: found)
        else { return duplicate }
        // Its first bytes are back, after a retag.
        let tags: [String: String]? =
            before.hash == hash ? nil : try AudioDecoder(File(found.path), cancellation: cancellation).measure().tags
        return try follow(before, to: found, hash: hash, tags: tags) ?? duplicate
    }

    /// The outcome for a file with new bytes, or nil if it is a new memo.
    package func settle(_ found: FoundFile, hash: String, audio: AudioMeasurement) throws -> ImportedFile? {
        let search = FindSound(
            sound: audio.sound, frames: audio.frames, waveform: audio.waveform.hex, occasion: run.occasion)
        let alike: FindSound.Response =
            try earlierMemos.withLock { $0[audio.sound] } ?? service.run(search, key: nil, cancellation)
        earlierMemos.withLock { $0[audio.sound] = alike }
        let place: LocalPath = found.storedPath
        for before in alike.files.filter({ $0.wholePath == place }) + alike.files.filter({ $0.wholePath != place })
        where try before.hash != hash && hasGone(before, for: found) {
            if let result: ImportedFile = try follow(before, to: found, hash: hash, tags: audio.tags) { return result }
        }
        return alike.wasDeleted && alike.files.isEmpty && !run.request.again ? found.deletedBefore : nil
    }

    private func follow(_ before: MemoFile, to found: FoundFile, hash: String, tags: [String: String]?) throws
        -> ImportedFile?
    {
        let request = FollowFile(
            before: before, folder: found.folder.description, path: found.relativePath.description, hash: hash,
            tags: tags,
            utcOffset: service is Library ? nil : Date().utcOffset)
        let isTaken: Bool =
            try run.request.isDryRun
            ? takenInDryRun.withLock { $0.insert(before.whistle).inserted }
            : service.run(request, key: Occasion.new(), cancellation)
        guard isTaken else { return nil }
        let reason: String =
            before.wholePath == found.storedPath ? "Its tags have changed." : "It was at \(before.wholePath)."
        var result: ImportedFile = found.result(.duplicate, id: before.whistle, reason: reason)
        result.formerPath = before.wholePath.description
        return result
    }

    /// A folder that is absent, or is an empty mount point, may be on an unplugged disk, so then only a file of the same name has moved.
    private func hasGone(_ before: MemoFile, for found: FoundFile) throws -> Bool {
        do {
            let files: [LocalPath] = try disk.paths(storedAs: before.wholePath).filter {
                try $0.status()?.kind == .regular
            }
            if !files.isEmpty {
                return try files.allSatisfy { try run.hashes.hash(of: File($0), cancellation).rawValue != before.hash }
            }
            if before.wholePath.name == found.path.name.composed { return true }
            let mayBeAMountPoint: Bool = ["/mnt/", "/media/", "/run/media/"].contains(
                where: (before.folder + "/").hasPrefix)
            return try disk.paths(storedAs: LocalPath(before.folder)).contains { folder in
                try mayBeAMountPoint ? !folder.entries().isEmpty : folder.exists()
            }
        } catch let problem as Problem where !problem.endsImport {
            // What cannot be looked at may still be there.
            return false
        }
    }
}

extension MemoFile {
    fileprivate var wholePath: LocalPath { LocalPath(folder) / path }
}

extension FoundFile {
    /// The library keeps a path's accents composed, however the disk has them.
    fileprivate var storedPath: LocalPath { LocalPath(wholePath.description.composed) }
}

extension Library: BlockingService {}
