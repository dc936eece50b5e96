/// Who may see what. In the SQL, `w` is a whistle, `ch` a channel and `m` a message.
extension Access {
    /// Whistles that appear in this person's lists and searches, and can be named by a prefix.
    var mayList: SQL { isShutOut ? owns : Access.admits(caller, to: Access.isPublic, orByGrant: holdsGrants) }

    /// Whistles that this person may hear and answer, given the whole ID.
    var mayOpen: SQL { isShutOut ? owns : Access.admits(caller, to: Access.isOpenToAnyone, orByGrant: holdsGrants) }

    /// The same, for the person in a column.
    static func mayOpen(as person: SQL) -> SQL { admits(person, to: isOpenToAnyone, orByGrant: true) }

    /// Needs no membership or share. This is all that being a moderator lets anyone review.
    static let isOpenToAnyone: SQL = "w.visibility IN ('public', 'unlisted')"

    /// Channels whose names they may know. An invitation is enough.
    var mayKnowChannel: SQL { admitsToChannel(orIn: "SELECT channel FROM membership WHERE person = \(caller)") }

    /// Channels whose messages and whistles they may read.
    var mayReadChannel: SQL { admitsToChannel(orIn: Access.channels(of: caller)) }

    private func admitsToChannel(orIn theirs: SQL) -> SQL {
        if isShutOut { return "1 = 0" }
        return holdsGrants ? "(ch.is_private = 0 OR ch.seq IN (\(theirs)))" : "ch.is_private = 0"
    }

    /// A comment goes with its whistle, and the rest with their channel.
    func mayReadMessage(givenID: Bool) -> SQL {
        let isShown: SQL = "m.is_hidden = 0 AND m.kept_for IS NULL"
        let asComment: SQL = "\(givenID ? mayOpen : mayList) AND \(mayReadWords(of: "m", by: "m.author"))"
        let inChannel: SQL = "\(mayReadChannel) AND coalesce(w.is_hidden, 0) = 0"
        return "(\(isShown) AND CASE WHEN m.channel IS NULL THEN \(asComment) ELSE \(inChannel) END)"
    }

    /// Whom a whistle is for. A comment or a vote keeps this as its `audience`, as it was when the words were written.
    static let audience: SQL = "CASE w.visibility WHEN 'channel' THEN 'channel ' || w.channel ELSE w.visibility END"

    /// Whether a comment or a vote was written for an audience at least as wide as the one that its whistle has now.
    static func fitsAudience(_ row: SQL) -> SQL {
        "(\(row).audience IN ('public', \(audience)) OR (\(row).audience = 'unlisted' AND NOT \(isPublic)))"
    }

    /// Words that do not fit stay with the whistle's owner, and with their author if it takes no grant to open it.
    func mayReadWords(of row: SQL, by author: SQL) -> SQL {
        "(\(Access.fitsAudience(row)) OR \(owns) OR (\(author) = \(caller) AND \(Access.isOpenToAnyone)))"
    }

    /// Whistles whose sound they may have though they cannot open them: a reply clip, or what a moderator reviews.
    /// The inner `w` is the whistle that the clip answers.
    var mayOnlyHear: SQL {
        let reviews: SQL = hasModeratorsRole ? Access.isOpenToAnyone : "1 = 0"
        let mayReadComment: SQL =
            "(m.is_hidden = 0 AND \(mayOpen) AND \(mayReadWords(of: "m", by: "m.author"))) OR (\(reviews) AND \(Access.fitsAudience("m")))"
        let replyClips: SQL = """
            SELECT m.clip FROM message m JOIN whistle w ON w.seq = m.whistle
            WHERE m.clip IS NOT NULL AND m.kept_for IS NULL AND (\(mayReadComment))
            """
        return "(\(reviews) OR (w.is_hidden = 0 AND w.seq IN (\(replyClips))))"
    }

    /// `mayList`, or with the ID `mayOpen`, as it stood on one side of a change `c`. A null visibility is no record.
    func mayKnow(of visibility: SQL, givenID: Bool) -> SQL {
        let isShared: SQL = givenID ? "\(visibility) <> \(Visibility.private)" : "\(visibility) = \(Visibility.public)"
        // An update has one row for all who hold a grant. Their own earlier rows say who did at the time.
        let lastGrant: SQL = """
            SELECT g.visibility_after FROM change g
            WHERE g.is_granted = 1 AND g.record = c.record AND g.owner = \(caller) AND g.seq < c.seq
            ORDER BY g.seq DESC LIMIT 1
            """
        let heldGrant: SQL = "c.is_granted = 1 AND c.owner = 0 AND (\(lastGrant)) IS NOT NULL"
        let lastMembership: SQL = """
            SELECT g.visibility_after FROM change g
            WHERE g.scope = 'membership' AND g.channel = c.channel AND g.owner = \(caller) AND g.seq < c.seq
            ORDER BY g.seq DESC LIMIT 1
            """
        // An owner is told by the record's own row. One with no time was written by a migration, and is no news.
        return """
            (\(visibility) IS NOT NULL AND CASE c.scope
            WHEN 'record' THEN \(isShared) OR c.owner = \(caller) OR (\(heldGrant))
            WHEN 'members' THEN c.owner <> \(caller) AND c.made_at > 0 AND (\(lastMembership)) IS NOT NULL
            ELSE c.owner = \(caller) END)
            """
    }

    /// A ban suspends memberships and shares, so that lifting it gives them back.
    static func members(of channel: Int, orInvited: Bool = false) -> SQL {
        """
        SELECT x.person FROM membership x JOIN person p ON p.seq = x.person
        WHERE x.channel = \(channel) AND x.is_invited <= \(orInvited) AND p.is_banned = 0
        """
    }

    /// A grant is a membership or a share.
    private var holdsGrants: Bool { person != nil && !isBanned }

    static let isPublic: SQL = "w.visibility = 'public'"

    static func channels(of person: SQL) -> SQL {
        "SELECT channel FROM membership WHERE person = \(person) AND is_invited = 0"
    }

    /// What a moderator has hidden is left to its owner alone.
    static func admits(_ person: SQL, to anyone: SQL, orByGrant: Bool) -> SQL {
        let isInTheirChannel: SQL = "w.channel IN (\(channels(of: person)))"
        let isSharedWithThem: SQL = "w.seq IN (SELECT whistle FROM share WHERE person = \(person))"
        let isAdmitted: SQL = orByGrant ? "\(anyone) OR \(isInTheirChannel) OR \(isSharedWithThem)" : anyone
        return "(w.owner = \(person) OR (w.is_hidden = 0 AND (\(isAdmitted))))"
    }
}
