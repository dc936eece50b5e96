import FoundationEssentials

/// The people that a library knows. Names that differ only in case or accents are one person.
struct People {
    let transaction: any Transaction

    /// What messages call the matcher. Nobody may take it as a name.
    static let matcher: String = "The matcher"
    /// Ends the name of someone who guessed through a guest link, so that they cannot pass for a member.
    static let guestMark: String = " (guest)"
    private static let longestName: Int = 40

    /// A former name still finds its person, so a host who changes theirs is still themselves on the folder.
    func find(_ name: String) throws -> Int? {
        let key: String = name.trimmed.folded
        return try transaction.value(
            "SELECT seq FROM person WHERE name_key = \(key) UNION ALL SELECT person FROM former_name WHERE name_key = \(key)"
        )
    }

    func require(_ name: String) throws -> Int {
        guard let person: Int = try find(name) else {
            throw Problem.nobody(called: name)
        }
        return person
    }

    func name(of person: Int) throws -> String {
        try transaction.value("SELECT name FROM person WHERE seq = \(person)") ?? ""
    }

    /// For a folder, where a name is enough. The first is the library's creator, and administers it.
    func findOrAdd(_ name: String, limits: Limits) throws -> Int {
        let name: String = try limits.requiredTitle(name, called: "user's name")
        return try find(name) ?? insert(name, role: transaction.exists("SELECT 1 FROM person") ? .member : .admin)
    }

    func add(_ name: String, role: Role) throws -> Int { try insert(available(name, to: nil), role: role) }

    fileprivate func rename(_ person: Int, to name: String) throws {
        let name: String = try available(name, to: person)
        try transaction.execute(
            "INSERT INTO former_name (name_key, person) SELECT name_key, seq FROM person WHERE seq = \(person)")
        try transaction.execute("DELETE FROM former_name WHERE name_key = \(name.folded)")
        try transaction.execute(
            .update("person", set: ["name": name, "name_key": name.folded], where: "seq = \(person)"))
    }

    /// The name, tidied, if it is fit to show and has never been anyone else's.
    func available(_ typed: String, to person: Int?) throws -> String {
        let name: String = try People.fitToShow(typed)
        let isRetired: Bool = try transaction.exists(
            "SELECT 1 FROM retired_name WHERE digest = \(Digest.of(name.folded))")
        if try isRetired || name.comparisonKey == People.matcher.comparisonKey || name.folded.isGuestsName
            || find(name).map({ $0 != person }) == true
        {
            throw Problem(
                .alreadyExists, "The name '\(name)' is taken.",
                advice:
                    "Choose another. If it is yours, log in, or ask the host for a link (\(command: "whistle users link"))."
            )
        }
        return name
    }

    /// A person's or a channel's name, tidied.
    static func fitToShow(_ typed: String) throws -> String {
        let name: String = typed.composed.split(whereSeparator: \.isWhitespace).joined(separator: " ")
        // Joiners are part of some scripts and emoji. The other invisible characters could only disguise a name.
        let isDisguised: Bool = name.unicodeScalars.contains {
            [.control, .format].contains($0.properties.generalCategory) && !(0x200C...0x200D).contains($0.value)
        }
        guard name.unicodeScalars.count <= People.longestName, !isDisguised,
            name.folded.contains(where: { $0.isLetter || $0.isNumber }), name.folded == name.folded.trimmed
        else {
            throw Problem(
                .invalidInput, "'\(typed.prefix(60))' cannot be a name.",
                hint: "Use up to \(People.longestName) visible characters, with at least one letter or digit.")
        }
        guard !name.folded.split(whereSeparator: { !$0.isLetter }).contains(where: People.mixesAlphabets) else {
            throw Problem(
                .invalidInput,
                "'\(name)' has a word that mixes Latin letters with Greek or Cyrillic ones, which look alike.",
                hint: "Keep each word to one alphabet.")
        }
        return name
    }

    /// Only hashes of their names stay, so that nobody can pass for them.
    func erase(_ person: Int) throws {
        let names: SQL =
            "SELECT name_key FROM person WHERE seq = \(person) UNION SELECT name_key FROM former_name WHERE person = \(person)"
        for key: String in try transaction.values(names) {
            try transaction.execute(
                "\(SQL.insert(into: "retired_name", ["digest": Digest.of(key)])) ON CONFLICT DO NOTHING")
        }
        let statements: [SQL] = [
            "DELETE FROM former_name WHERE person = \(person)", "DELETE FROM notice WHERE actor = \(person)",
            "DELETE FROM import_run WHERE owner = \(person)", "DELETE FROM person WHERE seq = \(person)",
        ]
        for statement in statements { try transaction.execute(statement) }
    }

    func requireAnotherAdministrator(than person: Int) throws {
        let others: SQL = "SELECT 1 FROM person WHERE seq <> \(person)"
        guard try transaction.exists(others),
            try !transaction.exists("\(others) AND role = \(Role.admin) AND is_removed = 0")
        else { return }
        throw Problem(
            .invalidInput, "That would leave the library with no administrator.", hint: "Make someone else one first.")
    }

    func markActive(_ person: Int, at now: Date) throws {
        try transaction.execute(
            "UPDATE person SET active_at = \(now) WHERE seq = \(person) AND active_at < \(now - 60)")
    }

    private static func mixesAlphabets(_ word: Substring) -> Bool {
        word.contains(where: \.isASCII) && word.unicodeScalars.contains { (0x370...0x52F).contains($0.value) }
    }

    private func insert(_ name: String, role: Role) throws -> Int {
        try transaction.insertNumbered(
            into: "person",
            [
                "name": name, "name_key": name.folded, "role": role, "joined_at": Date.timestamp,
                "active_at": Date.timestamp,
            ])
    }
}

extension String {
    package var isGuestsName: Bool { hasSuffix(People.guestMark) }
}

extension Problem {
    static func nobody(called name: String) -> Problem {
        Problem(.notFound, "Nobody here is called '\(name)'.", hint: "Check the spelling.")
    }
}

extension Context {
    var people: People { People(transaction: transaction) }

    func rename(_ person: Int, to name: String) throws {
        try record(.person(person, .renamed))
        try people.rename(person, to: name)
    }

    func setBan(on person: Int, to isBanned: Bool) throws {
        try record(.person(person, .bannedOrUnbanned))
        try transaction.execute("UPDATE person SET is_banned = \(isBanned) WHERE seq = \(person)")
        if isBanned { try credentials.endInvitations(by: person) }
    }
}
