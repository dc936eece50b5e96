import FoundationEssentials

/// The last answers about the whistles that someone has looked at, so that a cached clip can be shown and played
/// with no connection. They are as disposable as the cache that holds them.
struct OfflineCache {
    private let remote: RemoteLibrary
    private let folder: LocalPath

    private static let mostWhistles: Int = 2000

    init(of remote: RemoteLibrary) throws {
        self.remote = remote
        // What one login saw is not for another.
        folder = try remote.options.cache.indexFolder(for: Array("\(remote.url) \(remote.token ?? "")".utf8))
    }

    func answer<Asked: Request>(_ request: Asked, ask: () throws -> Asked.Response) throws -> Asked.Response {
        let id: Whistle.ID? =
            (request as? GetWhistle)?.id ?? (request as? GetWaveform)?.whistle ?? (request as? GetMelody)?.whistle
            ?? (request as? ListSuggestions)?.whistle
        let path: LocalPath? =
            try id.map {
                folder / $0.rawValue / String(try Digest.of("\(Asked.self) \(JSON.text(request))").prefix(16))
            }
            // So that what is sealed with no connection has the usual salt, and a mistyped passphrase is still caught.
            ?? (request is PrepareSealing ? folder / "sealing" / "salt" : nil)
        do {
            let response: Asked.Response = try ask()
            if let path { tolerating { try keep(response, at: path) } }
            return response
        } catch let problem as Problem where problem.code == .unreachable {
            let kept: Asked.Response? =
                try path.flatMap(recall) ?? (request as? ResolveWhistleID).flatMap { try complete($0.prefix) }
                as? Asked.Response
            guard let kept else { throw problem }
            if request is GetWhistle {
                remote.options.onWarning(Problem(.unreachable, problem.message, hint: "This is the copy from before."))
            }
            return kept
        } catch let problem as Problem where problem.code == .notFound {
            if let id { forget([id]) }
            throw problem
        }
    }

    /// Removes their audio too.
    func forget(_ ids: [Whistle.ID]) {
        tolerating {
            for id in ids {
                try (folder / id.rawValue).removeTree()
                try remote.forgetAudio(of: id)
            }
        }
    }

    func whistles() throws -> [Whistle.ID] { try folder.entries().compactMap { Whistle.ID(rawValue: $0.name) } }

    private func complete(_ prefix: String) throws -> Whistle.ID? {
        let found: [Whistle.ID] = try whistles().filter { $0.starts(with: prefix) }
        return found.count == 1 ? found[0] : nil
    }

    /// Nil for one that is missing or damaged.
    private func recall<Value: Decodable>(_ path: LocalPath) throws -> Value? {
        try File.ifPresent(path).flatMap {
            try? JSON.decode(from: $0.contents(limit: .max))
        }
    }

    private func keep(_ response: some Encodable, at path: LocalPath) throws {
        if try !path.parent.exists(), case let names = try folder.entries(), names.count >= OfflineCache.mostWhistles {
            let ages: [(LocalPath, Date)] = try names.map {
                (folder / $0, try (folder / $0).status()?.modified ?? .distantPast)
            }
            for (old, _) in ages.sorted(by: { $0.1 < $1.1 }).prefix(OfflineCache.mostWhistles / 4) {
                try old.removeTree()
            }
        }
        try path.parent.createFolder()
        try OutputFile(path, overwriting: true).write(mode: 0o600) { try $0.write(JSON.bytes(response)) }
    }

    /// A full or read-only cache must not spoil an answer that the server gave.
    private func tolerating(_ work: () throws -> Void) {
        do { try work() } catch { remote.options.onWarning(Problem(error)) }
    }
}

extension RemoteLibrary {
    /// For logging out: removes from the cache what this login could read offline.
    package func forgetWhatWasHeard() throws {
        let offlineCache = try OfflineCache(of: self)
        offlineCache.forget(try offlineCache.whistles())
    }
}
