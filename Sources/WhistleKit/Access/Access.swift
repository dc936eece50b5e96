/// Decides who may see and do what. Every list, search and lookup takes its condition from here.
/// In the SQL, `w` is the whistle.
struct Access {
    /// Nil for someone whom the library does not know yet.
    let person: Int?
    /// Whoever can open a library's folder administers it.
    let isAdministrator: Bool

    /// Whistles that appear in this person's lists and searches, and can be named by a prefix.
    var mayList: SQL { "(w.visibility = \(Visibility.public) OR \(owns))" }

    /// Whistles that this person may hear and answer, given the whole ID.
    var mayOpen: SQL { "(w.visibility <> \(Visibility.private) OR \(owns))" }

    var owns: SQL { "w.owner = \(caller)" }

    /// The person, for comparing with a column. For someone unknown it equals nobody.
    var caller: SQL { "\(person ?? -1)" }

    /// Whistles `w` that everyone who can hear `target` could list, and so may name its song without telling a secret.
    static func wholeAudienceMayList(of target: StoredWhistle) -> SQL {
        Access(person: target.record.visibility == .private ? target.owner : nil, isAdministrator: false).mayList
    }

    /// The same rule from the other side: whistles `w` whose whole audience could list `source`.
    static func wholeAudienceMayList(_ source: StoredWhistle) -> SQL {
        source.record.visibility == .public
            ? "1 = 1" : "(w.visibility = \(Visibility.private) AND w.owner = \(source.owner))"
    }

    /// `action` completes "Only an administrator can …".
    func requireAdministrator(to action: String) throws {
        guard isAdministrator else {
            throw Problem(.forbidden, "Only an administrator can \(action).", hint: "Ask whoever runs this library.")
        }
    }

    func isPerson(_ other: Int?) -> Bool { person != nil && person == other }

    /// Phones write a location into a file's tags and name, so the original, its hash and its origin are the owner's.
    func maySeeOriginal(ownedBy owner: Int) -> Bool { isPerson(owner) }

    /// `action` completes "can … it".
    func requireOwner(of whistle: StoredWhistle, to action: String) throws {
        guard isPerson(whistle.owner) else {
            throw Problem(
                .forbidden, "Whistle \(whistle.record.id) belongs to \(whistle.record.owner).",
                hint: "Only its owner can \(action).")
        }
    }

    /// The person who signs a change.
    func author() throws -> Int {
        guard let person else {
            throw Problem(.forbidden, "Changing a library needs a name.", hint: "Say who you are, then try again.")
        }
        return person
    }
}
