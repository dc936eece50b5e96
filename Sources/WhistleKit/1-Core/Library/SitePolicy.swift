import FoundationEssentials

/// Who may make an account.
public struct SignUpPolicy: OpenSet, ListedSet {
    public let rawValue: String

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
    /// Whether an asker may make a link for people who have no account. Nil from an older server.
    public let guestLinks: Bool?
    /// Empty, since the library is the only home of all of the above.
    public let overridden: [String]

    package init(_ chosen: ChangeSitePolicy = ChangeSitePolicy()) {
        name = chosen.name?.nonEmpty ?? "Whistle"
        description = chosen.description?.nonEmpty
        contact = chosen.contact?.nonEmpty
        access = chosen.access ?? .everyone
        // A site for members would be no such thing if anyone could become one.
        signUp = chosen.signUp ?? (access == .everyone ? .open : .invite)
        quota = chosen.quota ?? 1_000_000_000
        guestLinks = chosen.guestLinks ?? true
        overridden = []
    }

    /// The changes that would give any site this policy.
    package var asChanges: ChangeSitePolicy {
        var changes = ChangeSitePolicy()
        changes.name = name
        changes.description = description ?? ""
        changes.contact = contact ?? ""
        changes.access = access
        changes.signUp = signUp
        changes.quota = quota
        changes.guestLinks = guestLinks
        return changes
    }

    /// Members of a closed site know each other, so each is found and told of questions until they choose otherwise.
    var isForAGroup: Bool { access == .members }

    /// Holds for a person `p` whom others may find by name.
    var isFindable: SQL { isForAGroup ? "(p.is_findable = 1 OR p.has_chosen_findable = 0)" : "p.is_findable = 1" }

    /// Holds for a person `p` who is told of each new question.
    var followsEverything: SQL { isForAGroup ? "coalesce(p.follows_everything, 1) = 1" : "p.follows_everything = 1" }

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
    public var guestLinks: Bool?

    /// Changes nothing, until its properties are set.
    public init() {}

    package func updated(by later: ChangeSitePolicy) -> ChangeSitePolicy {
        var result: ChangeSitePolicy = later
        result.name = later.name ?? name
        result.description = later.description ?? description
        result.contact = later.contact ?? contact
        result.access = later.access ?? access
        // Closing a site would do nothing if anyone could still join.
        let isClosing: Bool = later.access == .members && access != .members
        result.signUp = later.signUp ?? (isClosing && signUp == .open ? .invite : signUp)
        result.quota = later.quota ?? quota
        result.guestLinks = later.guestLinks ?? guestLinks
        return result
    }

    /// The parts that name a site which has no name, or that close it further.
    fileprivate func keptIfSafe(for stored: ChangeSitePolicy) -> ChangeSitePolicy {
        let now = SitePolicy(stored)
        func room(_ quota: Int) -> Int { quota == 0 ? .max : quota }
        func strictness(_ policy: SignUpPolicy) -> Int { SignUpPolicy.all.firstIndex(of: policy) ?? 0 }
        var safe = ChangeSitePolicy()
        safe.name = stored.name == nil ? name : nil
        safe.description = stored.description == nil ? description : nil
        safe.contact = stored.contact == nil ? contact : nil
        safe.access = access == .members ? access : nil
        safe.signUp = signUp.flatMap { strictness($0) > strictness(now.signUp) ? $0 : nil }
        safe.quota = quota.flatMap { room($0) < room(now.quota) ? $0 : nil }
        safe.guestLinks = guestLinks == false ? false : nil
        return safe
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
        if guestLinks == false { try context.transaction.execute("DELETE FROM credential WHERE whistle IS NOT NULL") }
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

    func sitePolicy() throws -> SitePolicy { SitePolicy(try storedPolicy()) }
}

extension Context {
    func policy() throws -> SitePolicy { try transaction.sitePolicy() }
}

extension Library {
    /// Takes in, once, what a settings file from before the library kept these says. It never opens the site further.
    package func carryOver(_ settings: ChangeSitePolicy) throws {
        let isDue: SQL = "FROM site WHERE has_taken_settings = 0"
        guard settings != ChangeSitePolicy(), try database.read({ try $0.exists("SELECT 1 \(isDue)") }) else { return }
        try database.write { transaction in
            guard try transaction.execute("UPDATE site SET has_taken_settings = 1 WHERE has_taken_settings = 0") > 0
            else { return }
            try transaction.changePolicy { $0 = $0.updated(by: settings.keptIfSafe(for: $0)) }
        }
    }

    /// What `carryOver` would leave.
    package func policy(afterCarryingOver settings: ChangeSitePolicy) throws -> SitePolicy {
        try database.read { transaction in
            let stored: ChangeSitePolicy = try transaction.storedPolicy()
            let isDue: Bool = try transaction.exists("SELECT 1 FROM site WHERE has_taken_settings = 0")
            return SitePolicy(isDue ? stored.updated(by: settings.keptIfSafe(for: stored)) : stored)
        }
    }

    /// When the last whole snapshot was made.
    package func lastBackup() throws -> Date? {
        try database.read { try $0.value("SELECT backed_up_at FROM site WHERE backed_up_at IS NOT NULL") }
    }
}
