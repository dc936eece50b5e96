import WhistleClient

extension Session {
    /// The server, as this user is logged in to it.
    func remote(_ url: ServerURL, readingOffline: Bool = false) throws -> RemoteLibrary {
        try remote(url, token: token(for: url), readingOffline: readingOffline)
    }

    func remote(_ url: ServerURL, token: String?, readingOffline: Bool = false) throws -> RemoteLibrary {
        // `copy` has a folder too, and that is what --as is for there.
        guard !input.has(.actAs) || input.command.name == Command.copy.name else {
            throw Problem(
                .usage, "--as works only on a folder, and \(url) is a server.",
                advice: "There you act as whoever has logged in: see \(command: "whistle whoami").")
        }
        var options = RemoteLibrary.Options()
        options.cache = try cache()
        options.readsOffline = readingOffline
        options.onWarning = { [console] in console.warn($0.description) }
        options.onProgress = TransferMeter(console: console).show
        return try RemoteLibrary(url, token: token, options: options)
    }

    func token(for url: ServerURL) throws -> String? { try tokenFromEnvironment(for: url) ?? Logins()[url]?.token }

    /// `WHISTLE_TOKEN` is for the server that commands usually use. Only when that is a folder is it for a server
    /// that an option names, and it never goes to one that a pasted link or an outbox item chose.
    func tokenFromEnvironment(for url: ServerURL) throws -> String? {
        guard let token: String = environmentVariable("WHISTLE_TOKEN")?.trimmed else { return nil }
        if let usual: ServerURL = try usualPlace().server { return usual == url ? token : nil }
        return [Option.library, .to].compactMap(input.text).contains { (try? ServerURL($0)) == url } ? token : nil
    }

    /// Whose the token is, as far as this machine knows.
    func accountName(on url: ServerURL) throws -> String? {
        try tokenFromEnvironment(for: url) == nil ? Logins()[url]?.name : nil
    }

    /// Asked for once. Nil when the server does not answer, for callers that can do without.
    func description(of remote: RemoteLibrary) async throws -> DescribeLibrary.Response? {
        if let known: DescribeLibrary.Response? = descriptions.withLock({ $0[remote.url] }) { return known }
        let found: DescribeLibrary.Response? = try await unlessAway { try await remote.perform(DescribeLibrary()) }
        _ = descriptions.withLock { $0.updateValue(found, forKey: remote.url) }
        return found
    }

    func limits(of service: any WhistleService) async throws -> Limits {
        guard let remote: RemoteLibrary = service as? RemoteLibrary else { return try settings().limits }
        return try await description(of: remote)?.limits ?? settings().limits
    }

    /// With a server, Ctrl-C lets what is under way go to the outbox first, since it may already have arrived.
    func sending(to service: any WhistleService, _ work: @escaping @Sendable () async throws -> Void) async throws {
        try await service is RemoteLibrary ? Interruption.cancelling(work) : work()
    }

    /// Nil when the server cannot be reached, or cannot answer just now.
    func unlessAway<Value>(_ work: () async throws -> Value) async throws -> Value? {
        do { return try await work() } catch let problem as Problem where problem.isPassing { return nil }
    }
}

/// Shows how far a transfer has come, once it has gone on long enough for someone to wonder.
private final class TransferMeter: Sendable {
    private let console: Console
    private let nextShowing: Locked<Double?> = Locked(nil)

    init(console: Console) { self.console = console }

    @Sendable func show(_ progress: TransferProgress) {
        let isDone: Bool = progress.bytesDone >= progress.bytesInAll
        let now: Double = uptime()
        let isDue: Bool = nextShowing.withLock { next in
            let isDue: Bool = next.map { $0 <= now } ?? false
            if isDone { next = nil } else if isDue || next == nil { next = now + 0.2 }
            return isDue
        }
        guard isDue else { return }
        let amount: String = "\(ByteCount.text(progress.bytesDone)) of \(ByteCount.text(progress.bytesInAll))"
        let afterwards: Text? = progress.isUpload ? "Waiting for the server to check it…" : nil
        console.status(isDone ? afterwards : "\(progress.isUpload ? "Sending" : "Fetching") \(amount)…")
    }
}
