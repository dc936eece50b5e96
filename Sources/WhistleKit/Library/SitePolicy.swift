import FoundationEssentials

/// Who may make an account.
public struct SignUpPolicy: OpenSet, ListedSet {
    public let rawValue: String

    /// Wraps a name, even one that only a later version knows.
    public init(rawValue: String) { self.rawValue = rawValue }

    public static let open: SignUpPolicy = SignUpPolicy(rawValue: "open")
    /// Whoever has an invitation.
    public static let invite: SignUpPolicy = SignUpPolicy(rawValue: "invite")
    public static let closed: SignUpPolicy = SignUpPolicy(rawValue: "closed")
    public static let all: [SignUpPolicy] = [.open, .invite, .closed]
}

/// Who may see a site at all.
public struct SiteAccess: OpenSet, ListedSet {
    public let rawValue: String

    /// Wraps a name, even one that only a later version knows.
    public init(rawValue: String) { self.rawValue = rawValue }

    public static let everyone: SiteAccess = SiteAccess(rawValue: "everyone")
    /// Only those who are logged in.
    public static let members: SiteAccess = SiteAccess(rawValue: "members")
    public static let all: [SiteAccess] = [.everyone, .members]
}

/// What a site is called and whom it lets in. It is kept in the library, so a backup and every server have it.
public struct SitePolicy: Codable, Hashable, Sendable {
    public let name: String
    public let description: String?
    /// How to reach whoever runs it.
    public let contact: String?
    public let access: SiteAccess
    public let signUp: SignUpPolicy
    /// The bytes that a member may keep; 0 for any amount.
    public let quota: Int
    /// The names of those of the above that this machine's settings file overrides.
    public let overridden: [String]

    package init(
        _ stored: ChangeSitePolicy = ChangeSitePolicy(), overriddenBy file: ChangeSitePolicy = ChangeSitePolicy()
    ) {
        let chosen: ChangeSitePolicy = stored.updated(by: file)
        name = chosen.name?.nonEmpty ?? "Whistle"
        description = chosen.description?.nonEmpty
        contact = chosen.contact?.nonEmpty
        access = chosen.access ?? .everyone
        // A site for members would be no such thing if anyone could become one.
        signUp = chosen.signUp ?? (access == .everyone ? .open : .invite)
        quota = chosen.quota ?? 1_000_000_000
        overridden = file.given
    }

    /// Refuses a passer-by on a site that is for members.
    package func requireOpenToPassersBy() throws {
        if access == .everyone { return }
        throw Problem(
            .unauthenticated, "\(name) is for its members.",
            hint: "Log in, or join with an invitation from its host.")
    }
}

/// Gets a site's name and rules.
public struct GetSitePolicy: Request {
    public typealias Response = SitePolicy

    /// Makes the request, which has no options.
    public init() {}
}

extension GetSitePolicy: ReadOperation {
    func run(in context: Context) throws -> SitePolicy { try context.policy() }
}

/// Changes a site's policy at once, on all of its servers. For administrators.
/// Nil leaves a part as it is, and empty text clears it.
public struct ChangeSitePolicy: Request, Equatable {
    public typealias Response = SitePolicy

    public var name: String?
    public var description: String?
    public var contact: String?
    public var access: SiteAccess?
    public var signUp: SignUpPolicy?
    public var quota: Int?

    /// Changes nothing, until its properties are set.
    public init() {}

    fileprivate func updated(by later: ChangeSitePolicy) -> ChangeSitePolicy {
        var result: ChangeSitePolicy = later
        result.name = later.name ?? name
        result.description = later.description ?? description
        result.contact = later.contact ?? contact
        result.access = later.access ?? access
        // Closing a site would do nothing if anyone could still join.
        let isClosing: Bool = later.access == .members && access != .members
        result.signUp = later.signUp ?? (isClosing && signUp == .open ? .invite : signUp)
        result.quota = later.quota ?? quota
        return result
    }

    fileprivate var given: [String] {
        let parts: KeyValuePairs<String, Any?> = [
            "name": name, "description": description, "contact": contact, "access": access, "signUp": signUp,
            "quota": quota,
        ]
        return parts.filter { $0.value != nil }.map(\.key)
    }
}

extension ChangeSitePolicy: WriteOperation {
    func run(in context: Context) throws -> SitePolicy {
        try context.access.requireAdministrator(to: "change the site")
        try access?.require(among: SiteAccess.all, called: "access")
        try signUp?.require(among: SignUpPolicy.all, called: "sign-up policy")
        guard quota ?? 0 >= 0 else {
            throw Problem(.invalidInput, "A quota cannot be negative.", hint: "Use 0 for no limit.")
        }
        var checked: ChangeSitePolicy = self
        checked.name = try name.map { try context.limits.title($0, called: "site's name") ?? "" }
        checked.contact = try contact.map { try context.limits.title($0, called: "contact") ?? "" }
        checked.description = try description.map { try context.limits.text($0, called: "description") ?? "" }
        try context.transaction.changePolicy { $0 = $0.updated(by: checked) }
        return try context.policy()
    }
}

extension Transaction {
    fileprivate func storedPolicy() throws -> ChangeSitePolicy {
        try (value("SELECT policy FROM site") as StoredJSON<ChangeSitePolicy>?)?.value ?? ChangeSitePolicy()
    }

    fileprivate func changePolicy(_ change: (inout ChangeSitePolicy) -> Void) throws {
        let before: ChangeSitePolicy = try storedPolicy()
        var policy: ChangeSitePolicy = before
        change(&policy)
        if policy != before { try execute("UPDATE site SET policy = \(try StoredJSON(policy))") }
    }
}

extension Context {
    func policy() throws -> SitePolicy { SitePolicy(try transaction.storedPolicy(), overriddenBy: hosting.policy) }
}

extension Library {
    /// Copies in what the settings file says, so that it goes wherever the library does.
    func storePolicyFromSettings() throws {
        try changeStoredPolicy { $0 = $0.updated(by: options.hosting.policy) }
    }

    package func changeStoredPolicy(_ change: (inout ChangeSitePolicy) -> Void) throws {
        try database.write { try $0.changePolicy(change) }
    }

    /// When the last whole snapshot was made.
    package func lastBackup() throws -> Date? {
        try database.read { try $0.value("SELECT backed_up_at FROM site WHERE backed_up_at IS NOT NULL") }
    }
}
