import FoundationEssentials

/// Seals and opens whistles on this machine, so that their library sees none of what is in them.
/// A whistle that is not sealed passes through it unchanged.
public final class Vault: Sendable {
    let service: any WhistleService
    private let passphrase: String
    /// By their salts.
    private let keys: Locked<[[UInt8]: SealKey]> = Locked([:])
    /// For when the library cannot be asked for the caller's.
    let spareSalt: [UInt8] = .random(count: SealKey.saltLength)

    /// Pairs a library with the passphrase for the caller's sealed whistles there.
    public init(_ service: any WhistleService, passphrase: String) {
        self.service = service
        self.passphrase = passphrase
    }

    /// The whistle with its sealed details filled in.
    public func open(_ whistle: Whistle) async throws -> Whistle {
        try await unseal(whistle).map { whistle.showing($0.contents) } ?? whistle
    }

    public func waveform(of id: Whistle.ID) async throws -> Waveform {
        if let waveform: Waveform = try await unseal(service.perform(GetWhistle(id)))?.contents.recording.waveform {
            return waveform
        }
        return try await service.perform(GetWaveform(of: id))
    }

    /// A sealed recording is listened to afresh, since its melody is kept nowhere.
    public func melody(of id: Whistle.ID) async throws -> HeardMelody {
        guard try await service.perform(GetWhistle(id)).sealed else {
            return try await service.perform(GetMelody(of: id))
        }
        let audio: DownloadedAudio = try await download(Download(id))
        let analysis: Analysis = try await offload {
            try InProcessDecoder().inspect(audio.file, limits: .none, cancellation: $0)
        }
        return HeardMelody(analysis.contour, analysis.melody)
    }

    /// A sealed recording is opened and converted in memory, and so has no `path`.
    public func download(_ download: Download) async throws -> DownloadedAudio {
        guard let (contents, key) = try await unseal(service.perform(GetWhistle(download.whistle))) else {
            return try await service.download(download)
        }
        let stored: DownloadedAudio = try await service.download(Download(download.whistle))
        return try await offload { cancellation in
            let name: String = "whistle \(download.whistle)"
            let plain: File = try File.inMemory(name: name)
            let hash: String = try key.open(audio: stored.file, into: plain, name: name, cancellation)
            guard hash == contents.recording.audio.sha256 else { throw Problem.altered(name) }
            guard let conversion: Conversion = download.conversion else {
                return DownloadedAudio(plain, hash: hash, wasCached: stored.wasCached)
            }
            try conversion.format.require(among: AudioFormat.all, called: "format that Whistle writes")
            let converted: File = try File.inMemory(name: name)
            try InProcessDecoder().convert(
                plain, seconds: contents.recording.audio.seconds, to: conversion, into: converted,
                cancellation: cancellation)
            return DownloadedAudio(converted, hash: try Digest.of(converted), wasCached: stored.wasCached)
        }
    }

    /// Nil for a whistle that is not sealed, or is open already.
    func unseal(_ whistle: Whistle) async throws -> (contents: Envelope.Contents, key: SealKey)? {
        guard let envelope: Envelope = try whistle.envelope.map({ try Envelope($0, name: "whistle \(whistle.id)") })
        else { return nil }
        let key: SealKey = try await key(salt: envelope.header.salt)
        guard key.fits(envelope.header) else {
            throw Problem(
                .wrongPassphrase, "That is not the passphrase of whistle \(whistle.id).",
                hint: "Check it, and try again. A lost passphrase cannot be recovered.")
        }
        return (try envelope.open(with: key), key)
    }

    func key(salt: [UInt8]) async throws -> SealKey {
        if let known: SealKey = keys.withLock({ $0[salt] }) { return known }
        return try await offload { [self] _ in
            // Under the lock, so that two callers wait for one derivation.
            try keys.withLock { keys in
                let key: SealKey = try keys[salt] ?? SealKey(passphrase: passphrase, salt: salt)
                keys[salt] = key
                return key
            }
        }
    }

    package func checkStrength() throws {
        guard passphrase.count < 8 else { return }
        throw Problem(
            .invalidInput, "A passphrase needs at least 8 characters.",
            hint: "Five or six unrelated words make a good one.")
    }

    /// Nil when the library cannot be reached.
    func askIfReachable<Asked: Request>(_ request: Asked) async throws -> Asked.Response? {
        do { return try await service.perform(request) } catch let problem as Problem where problem.code == .unreachable
        {
            return nil
        }
    }
}
