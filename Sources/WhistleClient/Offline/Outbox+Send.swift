import FoundationEssentials

/// Each first try already carries the item's key, so it does not matter whether the request or its reply was lost.
extension Outbox {
    /// Uploads now, or keeps a copy if the server cannot take it now or the task is cancelled. Any other failure is thrown.
    /// With the `account`'s name, the item can also be sent under a later login of theirs.
    public func upload(_ upload: Upload, to remote: RemoteLibrary, account: String? = nil) async throws -> Delivery {
        try await offload { cancellation in
            var item = try OutboxItem(for: remote, account: account)
            item.submission = upload.submission
            return try sendOrKeep(item, bytes: upload.openForRereading(cancellation), to: remote, cancellation)
        }
    }

    /// The same, for a suggestion.
    public func suggest(_ guess: OutboxItem.Guess, to remote: RemoteLibrary, account: String? = nil) async throws
        -> Delivery
    {
        try await offload { cancellation in
            var item = try OutboxItem(for: remote, account: account)
            item.guess = guess
            return try sendOrKeep(item, bytes: nil, to: remote, cancellation)
        }
    }

    /// Sends the items that are for this server, oldest first. One that fails stays, with the reason.
    @discardableResult public func sync(
        to remote: RemoteLibrary, report: @escaping @Sendable (Delivery) throws -> Void = { _ in }
    ) async throws -> [Delivery] {
        try await offload { cancellation in
            // Once the server is found to be away, the rest are not made to wait for it too.
            var obstacle: Problem?
            return try items().filter { $0.server == remote.url }.compactMap { listed in
                let delivery: Delivery? = try whileHolding(listed) { item in
                    do {
                        if let obstacle { throw obstacle }
                        return try resend(item, to: remote, cancellation)
                    } catch let problem as Problem where problem.code != .cancelled {
                        var kept: OutboxItem = item
                        kept.failed(with: problem)
                        if problem.isPassing { obstacle = problem }
                        try save(kept)
                        return Delivery(item: kept)
                    }
                }
                try delivery.map(report)
                return delivery
            }
        }
    }

    private func sendOrKeep(_ item: OutboxItem, bytes: File?, to remote: RemoteLibrary, _ cancellation: Cancellation)
        throws -> Delivery
    {
        do {
            return try remote.deliver(item, bytes: bytes, cancellation)
        } catch let problem as Problem where problem.isPassing || problem.code == .cancelled {
            try Outbox.checkWorthKeeping(item, bytes: bytes, Cancellation())
            var kept: OutboxItem = item
            // Only the item's key can now tell whether it arrived.
            let unsure = Problem(
                .unreachable, "It was stopped before the server answered, and may have arrived.",
                advice:
                    "\(command: "whistle sync") finishes it without a twin, and \(command: "whistle outbox remove") gives it up."
            )
            kept.failed(with: problem.isPassing ? problem : unsure)
            try add(kept, bytes: bytes)
            return Delivery(item: kept)
        }
    }

    private func resend(_ item: OutboxItem, to remote: RemoteLibrary, _ cancellation: Cancellation) throws -> Delivery {
        if let wait: Double = item.notBefore?.timeIntervalSinceNow, wait > 0, var reason: Problem = item.reason {
            reason.retryAfter = Int(wait.rounded(.up))
            guard wait <= remote.options.patienceSeconds else { throw reason }
            try cancellation.sleep(seconds: wait)
        }
        // Keys belong to accounts, so as someone else it could be done twice, and would be theirs.
        guard let token: String = remote.token,
            try Digest.of(token) == item.tokenDigest || remote.isSignedIn(as: item.account, cancellation)
        else {
            throw Problem(
                .unauthenticated, "It was made under another login\(item.account.map { ", as \($0)" } ?? "").",
                hint: "Log in to \(item.server) as that person, then sync again.")
        }
        var delivery = Delivery(item: item, isSent: true)
        do {
            delivery = try remote.deliver(item, bytes: recording(of: item).map { try File($0) }, cancellation)
        } catch let problem as Problem where problem.code == .alreadyDone {
            // The first try got through, so long ago that the server has only its key left.
        }
        try erase(item)
        return delivery
    }

    /// What no server would take is refused now, while its sender is there to do something about it.
    private static func checkWorthKeeping(_ item: OutboxItem, bytes: File?, _ cancellation: Cancellation) throws {
        if let guess: OutboxItem.Guess = item.guess {
            guard Whistle.ID.couldStart(with: guess.whistle) else { throw Problem.noWhistle(guess.whistle) }
            try AddSuggestion.check(title: guess.title, link: guess.link)
        }
        guard let bytes, item.submission?.details.envelope == nil else { return }
        do {
            _ = try InProcessDecoder().inspect(bytes, limits: .none, cancellation: cancellation)
        } catch let problem as Problem where problem.code == .missingProgram {
            // The server may have the ffmpeg that this machine lacks.
        }
    }
}

extension OutboxItem {
    fileprivate init(for remote: RemoteLibrary, account: String?) throws {
        guard let token: String = remote.token else {
            throw Problem(
                .unauthenticated, "You are not logged in to \(remote.url).",
                advice: "Use \(command: "whistle signup") or \(command: "whistle login") first.")
        }
        self.init(
            id: Occasion.new(), server: remote.url, createdAt: .timestamp, tokenDigest: try Digest.of(token),
            account: account)
    }
}

extension RemoteLibrary {
    /// Through a profile, which a former name still finds.
    fileprivate func isSignedIn(as name: String?, _ cancellation: Cancellation) throws -> Bool {
        do {
            return try name.map { try run(GetProfile(of: $0), cancellation).name == run(WhoAmI(), cancellation).name }
                ?? false
        } catch let problem as Problem where problem.code == .notFound { return false }
    }

    fileprivate func deliver(_ item: OutboxItem, bytes: File?, _ cancellation: Cancellation) throws -> Delivery {
        var delivery = Delivery(item: item, isSent: true)
        if let submission: Submission = item.submission, let bytes {
            delivery.upload = try post(bytes, as: submission, key: item.id, cancellation)
        } else if let guess: OutboxItem.Guess = item.guess {
            let id: Whistle.ID =
                try Whistle.ID(rawValue: guess.whistle) ?? run(ResolveWhistleID(guess.whistle), cancellation)
            delivery.suggestion = try run(
                guess.request(on: id),
                key: item.id, cancellation)
        }
        return delivery
    }
}
