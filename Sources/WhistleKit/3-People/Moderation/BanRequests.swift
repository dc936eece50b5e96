/// Stops someone from writing, and from reading what needs a membership or a share. They can still read what a passer-by
/// can, which on a site for members is nothing, and export or delete what is their own.
/// For moderators; only an administrator can ban a moderator.
public struct Ban: Request {
    public typealias Response = ModerationEntry

    public let name: String
    public var reason: String?
    /// Also hides all that they have put where anyone can see it.
    public var hideAll: Bool?

    /// `hideAll` also hides what they have posted openly.
    public init(_ name: String, reason: String? = nil, hideAll: Bool = false) {
        self.name = name
        self.reason = reason
        self.hideAll = hideAll
    }
}

/// Lifts a ban, and gives back what its `hideAll` hid. For moderators.
public struct Unban: Request {
    public typealias Response = ModerationEntry

    public let name: String
    public var reason: String?

    /// The reason goes in the moderators' log.
    public init(_ name: String, reason: String? = nil) {
        self.name = name
        self.reason = reason
    }
}

extension Ban: WriteOperation {
    func run(in context: Context) throws -> ModerationEntry {
        let person: Int = try context.changeBan(on: name, to: true, mayRepeat: hideAll == true)
        if hideAll == true { try SpamRemoval(context: context, person: person, reason: reason).run() }
        return try context.log(.banned, about: person, reason: reason)
    }
}

extension Unban: WriteOperation {
    func run(in context: Context) throws -> ModerationEntry {
        let person: Int = try context.changeBan(on: name, to: false, mayRepeat: false)
        try SpamRemoval(context: context, person: person, reason: reason).undo()
        return try context.log(.unbanned, about: person, reason: reason)
    }
}

extension Context {
    fileprivate func changeBan(on name: String, to isBanned: Bool, mayRepeat: Bool) throws -> Int {
        try access.requireModerator(to: "ban or unban people")
        let person: Int = try people.require(name)
        let account: Account = try account(of: person)
        if account.role != .member { try access.requireAdministrator(to: "ban or unban a moderator") }
        guard !isBanned || (account.role != .admin && !access.isPerson(person)) else {
            throw Problem(.forbidden, "You cannot ban yourself or an administrator.", hint: "Change their role first.")
        }
        guard account.isBanned != isBanned || mayRepeat else {
            throw Problem(
                .alreadyDone, "\(account.name) is \(isBanned ? "already" : "not") banned.", hint: "Nothing was changed."
            )
        }
        try setBan(on: person, to: isBanned)
        return person
    }
}
