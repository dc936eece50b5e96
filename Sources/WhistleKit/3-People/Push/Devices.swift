import FoundationEssentials
import WhistleHTTP

/// A browser that gets the caller's notices by Web Push, even with the page closed.
public struct Device: Codable, Hashable, Identifiable, Sendable {
    public let id: Int
    public let name: String
    /// Whether it belongs to the login that is asking.
    public let current: Bool
    public let createdAt: Date
}

/// Has notices pushed to a browser, for as long as the login that sends this lasts. A login has one device.
public struct AddDevice: Request {
    public typealias Response = Device
    /// The subscription's address, at one of the push services that the host allows.
    public let endpoint: String
    /// The subscription's two keys, in base64url.
    public let p256dh: String
    public let auth: String
    /// The push service's host when nil.
    public var name: String?
    /// Says that the browser has replaced its subscription by itself. That keeps the device's name, and is refused if
    /// its pushes have been turned off.
    public var renewal: Bool?

    /// Takes the address and keys of a browser's push subscription.
    public init(endpoint: String, p256dh: String, auth: String, name: String? = nil) {
        self.endpoint = endpoint
        self.p256dh = p256dh
        self.auth = auth
        self.name = name
    }
}

extension AddDevice: WriteOperation {
    private static let mostEach: Int = 20

    func run(in context: Context) throws -> Device {
        let earlierName: String? = try renewal == true ? nameToRenew(in: context) : nil
        let login: Int = try login(in: context)
        let service: ServerURL = try context.hosting.pushAddress(endpoint).service
        let recipient = PushRecipient(
            publicKey: [UInt8](base64URL: p256dh) ?? [], secret: [UInt8](base64URL: auth) ?? [])
        // Keys that cannot be used are refused now, and not at each notice.
        _ = try recipient.encrypt([])
        let transaction: any Transaction = context.transaction
        try transaction.execute("DELETE FROM push_device WHERE credential = \(login) OR endpoint = \(endpoint)")
        let name: String = try context.limits.title(name, called: "name") ?? earlierName ?? service.host
        try transaction.execute("UPDATE credential SET device_name = \(name) WHERE seq = \(login)")
        try transaction.execute(
            .insert(
                into: "push_device",
                [
                    "credential": login, "name": name, "endpoint": endpoint, "public_key": recipient.publicKey,
                    "secret": recipient.secret, "created_at": context.now,
                ]))
        let all: [Device] = try ListDevices().run(in: context)
        for old in all.dropFirst(AddDevice.mostEach) { _ = try RemoveDevice(old.id).run(in: context) }
        return all[0]
    }

    private func login(in context: Context) throws -> Int {
        if let token: Int = context.access.token { return token }
        guard context.access.isProxied else {
            throw Problem(.invalidInput, "A device belongs to a login.", hint: "Send this to a server, with a token.")
        }
        let holders: SQL =
            "FROM credential WHERE person = \(context.access.caller) AND kind = \(Credentials.Kind.device)"
        try context.transaction.execute("DELETE \(holders) AND seq NOT IN (SELECT credential FROM push_device)")
        _ = try context.credentials.issue(.device, for: context.access.author())
        return try context.transaction.count("SELECT max(seq) \(holders)")
    }

    /// A login keeps its device's name when the push service drops the subscription, but not when its owner does.
    private func nameToRenew(in context: Context) throws -> String {
        let own: SQL = context.access.isProxied ? "kind = \(Credentials.Kind.device)" : "seq = \(context.access.token)"
        let find: SQL = """
            SELECT device_name FROM credential WHERE person = \(context.access.caller) AND \(own) AND device_name IS NOT NULL
            ORDER BY seq DESC
            """
        guard let name: String = try context.transaction.value(find) else {
            throw Problem(.notFound, "This login has no pushes to renew.", hint: "Turn them on under Account.")
        }
        return name
    }
}

/// Lists the caller's devices, newest first.
public struct ListDevices: Request {
    public typealias Response = [Device]

    public init() {}
}

extension ListDevices: ReadOperation {
    func run(in context: Context) throws -> [Device] {
        try context.access.requireAccount()
        return try context.transaction.rows(
            """
            SELECT d.seq, d.name, d.credential, d.created_at FROM credential c JOIN push_device d ON d.credential = c.seq
            WHERE c.person = \(context.access.caller) ORDER BY d.seq DESC
            """
        ).map {
            try Device(
                id: $0["seq"], name: $0["name"], current: $0["credential"] as Int == context.access.token,
                createdAt: $0["created_at"])
        }
    }
}

/// Stops the pushes to one of the caller's devices, which stays logged in.
public struct RemoveDevice: Request {
    public typealias Response = Device
    public let id: Int

    /// Takes an ID from `ListDevices`.
    public init(_ id: Int) { self.id = id }
}

extension RemoveDevice: WriteOperation {
    var isOpenToTheBanned: Bool { true }

    func run(in context: Context) throws -> Device {
        guard let device: Device = try ListDevices().run(in: context).first(where: { $0.id == id }) else {
            throw Problem(.notFound, "You have no device \(id).", advice: "\(command: "whistle devices") lists them.")
        }
        try context.transaction.execute(
            "UPDATE credential SET device_name = NULL WHERE seq = (SELECT credential FROM push_device WHERE seq = \(id))"
        )
        try context.transaction.execute("DELETE FROM push_device WHERE seq = \(id)")
        return device
    }
}

extension Hosting {
    /// A stranger chooses the address, so it must be HTTPS and at a host on the list.
    func pushAddress(_ endpoint: String) throws -> (service: ServerURL, target: String) {
        guard endpoint.utf8.count <= 2000, endpoint.utf8.allSatisfy({ (0x21...0x7E).contains($0) }),
            let (service, target) = try? ServerURL.split(endpoint), service.isSecure, target.hasPrefix("/"),
            pushHosts.contains(where: {
                $0.hasPrefix("*.") ? service.authority.hasSuffix($0.dropFirst()) : service.authority == $0
            })
        else {
            throw Problem(
                .invalidInput, "This site sends no pushes to that browser's push service.",
                hint: "Use the feed under Account, or ask the host to add the service to the setting server.push-hosts."
            )
        }
        return (service, target)
    }
}
