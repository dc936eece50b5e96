/// Decides who may see and do what. Every list, search and lookup takes its condition from here.
/// In the SQL, `w` is the whistle.
struct Access {
    /// Nil for someone whom the library does not know yet.
    let person: Int?
    var isAdministrator: Bool = false
    /// Whether they opened the library's folder, and so can be anyone.
    var isHost: Bool = false
    /// The row of the token that they came with.
    var token: Int?

    /// Whistles that appear in this person's lists and searches, and can be named by a prefix.
    var mayList: SQL { "(w.visibility = \(Visibility.public) OR \(owns))" }

    /// Whistles that this person may hear and answer, given the whole ID.
    var mayOpen: SQL { Access.mayOpen(as: caller) }

    /// The same, for the person in a column.
    static func mayOpen(as person: SQL) -> SQL { "(w.visibility <> \(Visibility.private) OR w.owner = \(person))" }

    /// `mayList`, or with the ID `mayOpen`, as it stood on one side of a change `c`. A null visibility is no record.
    func mayKnow(of visibility: SQL, givenID: Bool) -> SQL {
        let isShared: SQL = givenID ? "\(visibility) <> \(Visibility.private)" : "\(visibility) = \(Visibility.public)"
        return "(\(visibility) IS NOT NULL AND (\(isShared) OR c.owner = \(caller)))"
    }

    var owns: SQL { "w.owner = \(caller)" }

    /// The person, for comparing with a column. For someone unknown it equals nobody.
    var caller: SQL { "\(person ?? -1)" }

    /// Whistles `w` that everyone who can hear `target` could list, and so may name its song without telling a secret.
    static func wholeAudienceMayList(of target: StoredWhistle) -> SQL {
        Access(person: target.record.visibility == .private ? target.owner : nil).mayList
    }

    /// The same rule from the other side: whistles `w` whose whole audience could list `source`.
    static func wholeAudienceMayList(_ source: StoredWhistle) -> SQL {
        source.record.visibility == .public
            ? "1 = 1" : "(w.visibility = \(Visibility.private) AND w.owner = \(source.owner))"
    }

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

    /// `action` completes "can … it".
    func requireOwner(of whistle: StoredWhistle, to action: String) throws {
        try requireAccount()
        guard isPerson(whistle.owner) else {
            throw Problem(
                .forbidden, "Whistle \(whistle.record.id) belongs to \(whistle.record.owner).",
                hint: "Only its owner can \(action).")
        }
    }

    /// A way in as someone else would open their private whistles, so even an administrator cannot have one.
    func requireMayBecome(_ other: Int) throws {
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
                .unauthenticated, "This needs an account.", hint: "Use `whistle signup` or `whistle login` first.")
        }
        return person
    }
}
