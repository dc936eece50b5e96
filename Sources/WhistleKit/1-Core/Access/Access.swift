/// Decides who may see and do what. Every list, search and lookup takes its condition from here.
struct Access {
    /// Nil for someone whom the library does not know yet.
    let person: Int?
    var role: Role = .member
    var isBanned: Bool = false
    /// Whether they are banned from a site that is for members, which leaves them only what is their own.
    var isShutOut: Bool = false
    /// Whether they opened the library's folder, and so can be anyone.
    var isHost: Bool = false
    /// Whether a proxy vouches for them, in place of a token.
    var isProxied: Bool = false
    /// The row of the token that they came with.
    var token: Int?

    var isAdministrator: Bool { isHost || role == .admin }

    /// Whether they may moderate when they ask to. The host may under any name.
    var isModerator: Bool { isHost || hasModeratorsRole }

    /// For what a moderator gets unasked, which acting under another name on a folder should not bring.
    var hasModeratorsRole: Bool { role != .member && !isBanned }

    var owns: SQL { "w.owner = \(caller)" }

    /// The person, for comparing with a column. For someone unknown it equals nobody.
    var caller: SQL { "\(person ?? -1)" }

    /// `action` completes "Only a moderator can …".
    func requireModerator(to action: String) throws {
        try requireAccount()
        guard isModerator else {
            throw Problem(.forbidden, "Only a moderator can \(action).", hint: "Ask whoever runs this library.")
        }
    }

    func requireGoodStanding() throws {
        try requireAccount()
        guard isBanned else { return }
        throw Problem(
            .forbidden, "A moderator has banned this account.",
            hint: "You can still export or delete what is yours.")
    }

    /// For what belongs to the site, and so to no owner.
    func requireAdmitted() throws { if isShutOut { try requireGoodStanding() } }

    /// `action` completes "Only an administrator can …".
    func requireAdministrator(to action: String) throws {
        try requireAccount()
        guard isAdministrator else {
            throw Problem(.forbidden, "Only an administrator can \(action).", hint: "Ask whoever runs this library.")
        }
    }

    func isPerson(_ other: Int?) -> Bool { person != nil && person == other }

    /// Phones write a location into a file's tags and name, so the original, its hash and its origin are the owner's.
    func maySeeOriginal(ownedBy owner: Int) -> Bool { isPerson(owner) }

    /// Records are other people's work, so a site plays them only to a closed circle.
    func mayHearRecords(on site: @autoclosure () throws -> SitePolicy) rethrows -> Bool {
        try isAdministrator || (person != nil && !isBanned && site().access == .members)
    }

    /// A way in as someone else would open their private whistles, so even an administrator cannot have one.
    func requireMayBecome(_ other: Int?) throws {
        guard isHost || isPerson(other) else {
            throw Problem(
                .forbidden, "Only the host can let someone in as another person.",
                hint: "Run it on the server's machine, with the library's folder.")
        }
    }

    /// On a folder, a name is an account.
    func requireAccount() throws { if !isHost { _ = try author() } }

    /// The person who signs a change.
    func author() throws -> Int {
        guard let person else {
            throw Problem(
                .unauthenticated, "This needs an account.",
                advice: "Use \(command: "whistle signup") or \(command: "whistle login") first.")
        }
        return person
    }
}
