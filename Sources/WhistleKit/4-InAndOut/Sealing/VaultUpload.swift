import FoundationEssentials

extension Vault {
    /// Checks a recording, seals it and stores it. The result is open.
    public func upload(_ upload: Upload) async throws -> UploadResult {
        let sealed: Upload = try await seal(upload)
        return try await open(service.upload(sealed), of: sealed)
    }

    /// An upload that holds only sealed bytes, for a library or an outbox.
    public func seal(_ upload: Upload) async throws -> Upload {
        if let visibility: Visibility = upload.details.visibility, visibility != .private {
            throw Problem.sealed(to: "be \(visibility)")
        }
        if upload.details.channel?.nonEmpty != nil { throw Problem.sealed(to: "be in a channel") }
        let key: SealKey = try await sealingKey()
        let limits: Limits = try await askIfReachable(DescribeLibrary())?.limits ?? Limits()
        return try await offload { cancellation in
            let source: File = try upload.openForRereading(limits: limits, cancellation, spool: File.inMemory)
            let before: FileStatus = try source.status()
            try limits.checkSize(before.size, of: source.name)
            let heard: AudioMeasurement = try InProcessDecoder().inspect(
                source, limits: limits, cancellation: cancellation
            ).audio
            let sealed: File = try File.temporary(name: source.name)
            let hash: String = try key.seal(audio: source, into: sealed, cancellation)
            guard try source.status() == before else {
                throw Problem(
                    .system, "'\(source.name)' changed while it was being read.",
                    hint: "Upload it again once it is complete.")
            }
            let recording = Envelope.Contents.Recording(
                origin: Origin(fileName: upload.file?.name.composed, folder: nil, path: nil, tags: heard.tags),
                audio: Audio(heard, sha256: hash, bytes: before.size), waveform: Waveform(levels: heard.waveform))
            var contents = Envelope.Contents(recording: recording)
            contents.details.recordedAt = RecordingDate.find(tags: heard.tags, fileName: upload.file?.name)
            var submission = Submission(WhistleChanges(genre: upload.details.genre, visibility: .private))
            submission.details.envelope = try Envelope.text(
                sealing: contents.applying(upload.details, limits: limits), with: key)
            return Upload(sealed, as: submission, warnings: heard.warnings)
        }
    }

    /// With the details and the warnings that the library never saw.
    package func open(_ result: UploadResult, of sealed: Upload) async throws -> UploadResult {
        // Asked again, so that a client which remembers the answer has a whistle to try passphrases on when it is offline.
        _ = try await askIfReachable(PrepareSealing())
        return UploadResult(
            whistle: try await open(result.whistle), warnings: sealed.prepared?.warnings ?? [], suggestions: [],
            isDuplicate: false)
    }

    /// Whether no earlier whistle can show a slip in typing the passphrase.
    package var isNew: Bool {
        get async throws { try await askIfReachable(PrepareSealing())?.envelope == nil }
    }

    /// Refuses a passphrase that differs from the earlier whistles', since a slip would seal this one for good.
    private func sealingKey() async throws -> SealKey {
        let known: PrepareSealing.Response? = try await askIfReachable(PrepareSealing())
        guard
            let header: SealHeader = try known?.envelope.map({
                try Envelope($0, name: "your first sealed whistle").header
            })
        else {
            try checkStrength()
            return try await key(salt: known.flatMap { [UInt8](hex: $0.salt) } ?? spareSalt)
        }
        guard try await key(salt: header.salt).fits(header) else {
            throw Problem(
                .wrongPassphrase, "That is not the passphrase of your sealed whistles.",
                hint: "Nothing was sealed. They all share one; to choose another, delete them first.")
        }
        return try await key(salt: header.salt)
    }
}
