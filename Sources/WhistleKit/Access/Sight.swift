import WhistleStorage

/// Who may see what. In the SQL, `w` is a whistle, `ch` a channel and `m` a message.
extension Access {
    /// Whistles that appear in this person's lists and searches, and can be named by a prefix.
    var mayList: SQL { Access.admits(caller, to: Access.isPublic, orByGrant: holdsGrants) }

    /// Whistles that this person may hear and answer, given the whole ID.
    var mayOpen: SQL { Access.admits(caller, to: Access.isOpenToAnyone, orByGrant: holdsGrants) }

    /// The same, for the person in a column.
    static func mayOpen(as person: SQL) -> SQL { admits(person, to: isOpenToAnyone, orByGrant: true) }

    /// Needs no membership or share. This is all that being a moderator lets anyone review.
    static let isOpenToAnyone: SQL = "w.visibility IN ('public', 'unlisted')"

    /// Channels whose names they may know. An invitation is enough.
    var mayKnowChannel: SQL {
        holdsGrants
            ? "(ch.is_private = 0 OR ch.seq IN (SELECT channel FROM membership WHERE person = \(caller)))"
            : "ch.is_private = 0"
    }

    var mayReadChannel: SQL {
        holdsGrants ? "(ch.is_private = 0 OR ch.seq IN (\(Access.channels(of: caller))))" : "ch.is_private = 0"
    }

    /// A comment goes with its whistle, and the rest with their channel.
    func mayReadMessage(givenID: Bool) -> SQL {
        """
        (m.is_hidden = 0 AND m.kept_for IS NULL AND CASE WHEN m.channel IS NULL THEN \(givenID ? mayOpen : mayList)
        ELSE \(mayReadChannel) AND coalesce(w.is_hidden, 0) = 0 END)
        """
    }

    /// Whistles whose sound they may have though they cannot open them: a reply clip, or what a moderator reviews.
    /// The inner `w` is the whistle that the clip answers.
    var mayOnlyHear: SQL {
        let reviews: SQL = hasModeratorsRole ? Access.isOpenToAnyone : "1 = 0"
        return """
            (\(reviews) OR (w.is_hidden = 0 AND w.seq IN (SELECT m.clip FROM message m JOIN whistle w ON w.seq = m.whistle
            WHERE m.clip IS NOT NULL AND m.kept_for IS NULL AND ((m.is_hidden = 0 AND \(mayOpen)) OR \(reviews)))))
            """
    }

    /// `mayList`, or with the ID `mayOpen`, as it stood on one side of a change `c`. A null visibility is no record.
    func mayKnow(of visibility: SQL, givenID: Bool) -> SQL {
        let isShared: SQL = givenID ? "\(visibility) <> \(Visibility.private)" : "\(visibility) = \(Visibility.public)"
        // An update has one row for all who hold a grant. Their own earlier rows say who did at the time.
        let heldGrant: SQL = """
            c.is_granted = 1 AND c.owner = 0 AND (SELECT g.visibility_after FROM change g WHERE g.is_granted = 1
            AND g.record = c.record AND g.owner = \(caller) AND g.seq < c.seq ORDER BY g.seq DESC LIMIT 1) IS NOT NULL
            """
        return "(\(visibility) IS NOT NULL AND (\(isShared) OR c.owner = \(caller) OR (\(heldGrant))))"
    }

    /// A ban suspends memberships and shares, so that lifting it gives them back.
    static func members(of channel: Int, orInvited: Bool = false) -> SQL {
        """
        SELECT x.person FROM membership x JOIN person p ON p.seq = x.person
        WHERE x.channel = \(channel) AND x.is_invited <= \(orInvited) AND p.is_banned = 0 ORDER BY x.seq
        """
    }

    private var holdsGrants: Bool { person != nil && !isBanned }

    static let isPublic: SQL = "w.visibility = 'public'"

    static func channels(of person: SQL) -> SQL {
        "SELECT channel FROM membership WHERE person = \(person) AND is_invited = 0"
    }

    /// What a moderator has hidden is left to its owner alone.
    static func admits(_ person: SQL, to anyone: SQL, orByGrant: Bool) -> SQL {
        let granted: SQL =
            orByGrant
            ? " OR w.channel IN (\(channels(of: person))) OR w.seq IN (SELECT whistle FROM share WHERE person = \(person))"
            : ""
        return "(w.owner = \(person) OR (w.is_hidden = 0 AND (\(anyone)\(granted))))"
    }
}
