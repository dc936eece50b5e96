extension RemoteLibrary {
    /// Through the cache. A copy that is there is used if the server agrees that it may be, or cannot be asked.
    public func download(_ download: Download) async throws -> DownloadedAudio {
        try await offload { DownloadedAudio(try fetch(download, $0)) }
    }

    /// A WAV for a player. It is made here from the rendition, which is a tenth of the size, or with no connection,
    /// from any version that the cache has.
    package func playable(_ id: Whistle.ID) async throws -> DownloadedAudio {
        try await offload { cancellation in
            let key = try CacheKey(subject: subject(of: id), fileExtension: "wave")
            let source: DownloadCache.Entry
            do {
                source = try fetch(.rendition(of: id), cancellation)
            } catch let problem as Problem where problem.code == .unreachable {
                let keys: [CacheKey] =
                    try [key] + ([nil] + AudioFormat.all).map { try cacheKey(for: Download(id, format: $0)) }
                guard let found = try keys.lazy.compactMap(options.cache.verifiedEntry).first else { throw problem }
                source = found
            }
            return DownloadedAudio(
                try options.cache.entry(for: key, needsPath: true) { target in
                    try AudioDecoder(source.file, cancellation: cancellation).convert(to: .wav, into: target)
                })
        }
    }

    /// The MP3 that the server plays for a tune. It is not kept, since the caller may not always be allowed the record.
    package func preview(of tune: Tune.ID, from start: Double) async throws -> File {
        try await offload { cancellation in
            let file: File = try File.inMemory(name: "the preview")
            try fill(file, from: "\(Route.prefix)/tunes/\(tune)/audio?from=\(start.text(decimals: 1))", cancellation)
            return file
        }
    }

    /// Drops what this machine has of a whistle that is gone, or is no longer for the caller's ears.
    func forgetAudio(of id: Whistle.ID) throws { try Conversion.removeAll(of: subject(of: id), from: options.cache) }

    private func subject(of id: Whistle.ID) -> String { "\(url) \(id)" }

    private func cacheKey(for download: Download) throws -> CacheKey {
        try download.conversion?.cacheKey(subject: subject(of: download.whistle))
            ?? CacheKey(subject: subject(of: download.whistle), fileExtension: "original")
    }

    private func fetch(_ download: Download, _ cancellation: Cancellation) throws -> DownloadCache.Entry {
        let ending: String =
            download.conversion.map { $0.isLevelled ? "audio" : "audio?format=\($0.format.rawValue.percentEncoded)" }
            ?? "original"
        let target = "\(Route.prefix)/whistles/\(download.whistle)/\(ending)"
        let key = try cacheKey(for: download)
        do {
            if let cached: DownloadCache.Entry = try options.cache.verifiedEntry(for: key) {
                try confirmAccess(to: download, cancellation)
                return cached
            }
            return try options.cache.entry(for: key, needsPath: download.needsPath, resumes: true) {
                try fill($0, from: target, cancellation)
            }
        } catch let problem as Problem where problem.code == .notFound {
            try forgetAudio(of: download.whistle)
            throw problem
        }
    }

    /// A whistle's audio never changes, so only the right to hear it is in question.
    private func confirmAccess(to download: Download, _ cancellation: Cancellation) throws {
        do {
            // A reply clip can be heard but not opened, and its waveform goes with its sound.
            if download.format != nil { return _ = try run(GetWaveform(of: download.whistle), cancellation) }
            let whistle: Whistle = try run(GetWhistle(download.whistle), cancellation)
            guard whistle.origin == nil else { return }
            throw Problem(
                .forbidden, "Whistle \(whistle.id) belongs to \(whistle.owner).",
                hint: "Only its owner can download the original.")
        } catch let problem as Problem where problem.code == .unreachable {
            return
        }
    }

    /// Carries on from what the file holds, and again after each break that got further than the last.
    private func fill(_ file: File, from target: String, _ cancellation: Cancellation) throws {
        var furthest: Int = try file.status().size
        var hasRestarted: Bool = false
        while true {
            do {
                if try receive(into: file, from: target, cancellation) == Digest.of(file) { return }
            } catch let problem as Problem where problem.code == .unreachable {
                guard case let size = try file.status().size, size > furthest else { throw problem }
                furthest = size
                continue
            }
            // The start may be of an earlier conversion, or damaged.
            try file.empty()
            guard !hasRestarted else {
                throw Problem(
                    .damaged, "The audio from \(url) does not match its hash.",
                    hint: "Try again. If it goes on, something between here and the server is changing it.")
            }
            furthest = 0
            hasRestarted = true
        }
    }

    /// Appends the rest, and returns the hash that the whole should have.
    private func receive(into file: File, from target: String, _ cancellation: Cancellation) throws -> String? {
        var size: Int = try file.seekToEnd()
        var total: Int? = nil
        var call = HTTPCall("GET", target)
        call.headers["Range"] = size > 0 ? "bytes=\(size)-" : nil
        call.patienceSeconds = 180
        call.sink = { reply, bytes in
            if total == nil {
                guard reply.audioHash != nil else { throw stranger(status: reply.status) }
                if reply.status != 206 {
                    try file.empty()
                    size = 0
                }
                total = size + min(reply.headers["content-length"].flatMap { Int($0) } ?? 0, .max / 2)
            }
            try file.write(bytes)
            size += bytes.count
            options.onProgress(TransferProgress(isUpload: false, bytesDone: size, bytesInAll: max(size, total ?? 0)))
        }
        return try send(call, accepting: [416], cancellation).audioHash
    }
}

extension HTTPReply {
    /// From the ETag, which a proxy may have marked as weak.
    fileprivate var audioHash: String? {
        headers["etag"]?.split(separator: "\"").lazy.compactMap { AssetID(rawValue: String($0.prefix(64))) }.first?
            .rawValue
    }
}
