import FoundationEssentials
import WhistleHTTP

/// Sends the pushes that are due (RFC 8030 and 8292).
extension Library {
    private enum Outcome: Sendable {
        /// Sent, or no longer worth sending.
        case finished
        /// The subscription has ended.
        case gone
        case failed(retryAt: Date)
        /// An earlier failure's wait is not over.
        case early(retryAt: Date)
    }

    /// Side by side, so that one slow service does not hold up the rest for long.
    func push(_ jobs: [Job]) throws {
        let results: [Result<Outcome, any Error>] = jobs.parallelMap(width: jobs.count) { job in
            Result { try PushTopic(subject: job.subject).map(deliver) ?? .finished }
        }
        try database.write { transaction in
            let table = JobTable(transaction: transaction)
            for case (let job, .success(let outcome)) in zip(jobs, results) {
                let device: SQL = "seq = \(PushTopic(subject: job.subject)?.device)"
                switch outcome {
                case .finished:
                    try transaction.execute("UPDATE push_device SET failures = 0 WHERE \(device) AND failures > 0")
                    try table.remove([job])
                case .gone:
                    try transaction.execute("DELETE FROM push_device WHERE \(device)")
                    try table.remove([job])
                case .failed(let time):
                    try transaction.execute(
                        "UPDATE push_device SET failures = failures + 1, retry_at = \(time) WHERE \(device) AND retry_at <= \(Date())"
                    )
                    try table.postpone(job, until: time)
                case .early(let time): try table.postpone(job, until: time)
                }
            }
        }
        for result in results { _ = try result.get() }
    }

    private func deliver(_ topic: PushTopic) throws -> Outcome {
        let contact: String? = try acting(withToken: nil).read { try $0.policy().contact }
        let (device, key): (Row?, CurveKey?) = try database.read { transaction in
            let find: SQL =
                "SELECT d.*, c.person FROM push_device d JOIN credential c ON c.seq = d.credential WHERE d.seq = \(topic.device)"
            return try (transaction.rows(find).first, transaction.pushKey())
        }
        // The host may have taken the service off the list since.
        guard let device, let key, let (service, target) = try? options.hosting.pushAddress(device["endpoint"]),
            let notice: Notice = try acting(asPerson: device["person"]).read(topic.notice)
        else { return .finished }
        if try device["retry_at"] > Date() { return .early(retryAt: try device["retry_at"]) }

        var call = HTTPCall("POST", target)
        call.patienceSeconds = 10
        call.mostSeconds = 20
        call.mostReplyBytes = 65_536
        call.headers = [
            "Authorization": try authorization(for: service, key: key, contact: contact),
            "TTL": "\(PushTopic.lifeSeconds)",
            "Urgency": Library.routineKinds.contains(notice.kind) ? "normal" : "high",
            "Content-Encoding": "aes128gcm", "Content-Type": "application/octet-stream",
            // The service replaces a waiting push of the same topic, and should not learn what that is.
            "Topic": Array(try Digest.authenticate(topic.subject.utf8, key: device["secret"])[..<24]).base64URL,
        ]
        // Short enough for a push's 4 KB, whatever the characters.
        let message: [UInt8] = try JSON.bytes([
            "message": String(notice.message.unicodeScalars.prefix(400)), "path": notice.path,
        ])
        let recipient = try PushRecipient(publicKey: device["public_key"], secret: device["secret"])
        call.body = [.bytes(try recipient.encrypt(message))]
        return try outcome(of: call, to: service, failures: device["failures"])
    }

    private func outcome(of call: HTTPCall, to service: ServerURL, failures: Int) -> Outcome {
        let backoff: Int = min(6 * 3600, 2 << (2 * min(failures, 8)))
        do {
            let reply: HTTPReply = try HTTPClient(service).send(call)
            switch reply.status {
            case 200..<300: return .finished
            case 404, 410: return .gone
            // Microsoft's service throttles with 406.
            case 406 where reply.retryAfter != nil, 408, 429, 500...:
                return .failed(retryAt: Date() + Double(max(backoff, min(reply.retryAfter ?? 0, 86400))))
            default:
                options.onWarning(
                    Problem(
                        .unreachable, "\(service.host) refused a push with HTTP \(reply.status).",
                        hint: "If it goes on, put a real e-mail address in the setting server.contact."))
                return .finished
            }
        } catch {
            if failures == 0 { options.onWarning(Problem(error)) }
            return .failed(retryAt: Date() + Double(backoff))
        }
    }

    private func authorization(for service: ServerURL, key: CurveKey, contact: String?) throws -> String {
        // Apple asks for no more than one token an hour, and refuses any that lasts over a day.
        let hour: Int = Int(Date().timeIntervalSince1970) / 3600
        let claims: JSONValue = [
            "aud": .text(service.description), "exp": .integer((hour + 12) * 3600),
            "sub": .text(options.hosting.pushSubject(contact: contact) ?? "mailto:whistle@example.org"),
        ]
        let signed: String = try [["typ": "JWT", "alg": "ES256"], claims].map { try JSON.bytes($0).base64URL }
            .joined(separator: ".")
        let token: String = try Library.tokens.withLock { tokens in
            let name: String = signed + key.publicKey.hex
            if tokens.count > 100 { tokens = [:] }
            let token: String = try tokens[name] ?? "\(signed).\(key.signature(of: signed).base64URL)"
            tokens[name] = token
            return token
        }
        return "vapid t=\(token), k=\(key.publicKey.base64URL)"
    }

    /// Any other notice is addressed to its reader, and should wake a sleeping phone.
    private static let routineKinds: [Notice.Kind] = [.newWhistle, .posted, .reminder]

    private static let tokens: Locked<[String: String]> = Locked([:])
}

extension Hosting {
    package static let adviceOnPushSubject: String =
        "iPhones may get no pushes until the site has a public e-mail address: whistle site --contact you@example.org"

    /// Whom a push service can complain to. Apple refuses a sender at a name that is not public, so that is nil.
    package func pushSubject(contact: String?) -> String? {
        let words: [Substring] = contact?.split { $0.isWhitespace || "<>(),:;".contains($0) } ?? []
        for word in words.map({ $0.last == "." ? $0.dropLast() : $0 }) {
            guard let (name, domain) = String(word).splitOnce(at: "@"), !name.isEmpty else { continue }
            if ServerURL.isPublic(host: domain) { return "mailto:\(word)" }
        }
        return url.flatMap { $0.isSecure && $0.isPublic ? $0.origin : nil }
    }
}

extension Library {
    package func hasDevices() throws -> Bool { try database.read { try $0.exists("SELECT 1 FROM push_device") } }
}
