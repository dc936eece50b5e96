/// Whom the caller can reach by name. Someone who cannot be reached is as missing as someone who never was.
struct PeopleDirectory {
    let context: Context

    /// To share with or invite: they allow it, or are already in a private channel with the caller, or have shared with them.
    func addressee(_ name: String) throws -> Int {
        guard let person: Int = try context.people.find(name), try canAddress(person) else {
            throw Problem(
                .notFound, "Nobody called '\(name)' can be found.",
                advice:
                    "Check the spelling, or ask them to allow it on their Account page, or with \(command: "whistle findable on")."
            )
        }
        return person
    }

    /// To look at or follow: that, or their name is on something that the caller can see.
    func acquaintance(_ name: String) throws -> Int {
        let person: Int = try context.people.require(name)
        let access: Access = context.access
        let signs: [SQL] = [
            "SELECT 1 FROM whistle w WHERE w.owner = \(person) AND \(access.mayOpen)",
            "SELECT 1 FROM \(SuggestionTable.tables) JOIN vote v ON v.suggestion = s.seq WHERE v.voter = \(person) AND \(access.mayOpen)",
            "SELECT 1 FROM \(MessageTable.tables) WHERE m.author = \(person) AND \(access.mayReadMessage(givenID: true))",
            "SELECT 1 FROM channel ch WHERE ch.owner = \(person) AND \(access.mayKnowChannel)",
            """
            SELECT 1 FROM membership x JOIN membership own ON own.channel = x.channel WHERE x.person = \(person) \
            AND own.person = \(access.caller)
            """,
            "SELECT 1 FROM follow WHERE person = \(person) AND follower = \(access.caller)",
        ]
        guard try access.hasModeratorsRole || canAddress(person) || signs.contains(where: context.transaction.exists)
        else {
            throw Problem.nobody(called: name)
        }
        return person
    }

    /// An administrator can list everyone anyway.
    private func canAddress(_ person: Int) throws -> Bool {
        let caller: SQL = context.access.caller
        return try context.access.isAdministrator || context.access.isPerson(person)
            || context.transaction.exists(
                """
                SELECT 1 FROM person p WHERE seq = \(person) AND \(try context.policy().isFindable)
                UNION ALL SELECT 1 FROM share x JOIN whistle w ON w.seq = x.whistle
                WHERE (x.person = \(caller) AND w.owner = \(person)) OR (x.person = \(person) AND w.owner = \(caller))
                UNION ALL SELECT 1 FROM membership x JOIN membership own ON own.channel = x.channel JOIN channel ch ON ch.seq = x.channel
                WHERE x.person = \(person) AND own.person = \(caller) AND ch.is_private = 1 AND x.is_invited + own.is_invited = 0
                """)
    }
}

extension Context {
    var directory: PeopleDirectory { PeopleDirectory(context: self) }
}
