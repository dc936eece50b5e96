/// Whose answers the matcher may use for whom.
extension Access {
    /// Whistles `w` that everyone who can hear `target` could list, and so may name its song without telling a secret.
    static func wholeAudienceMayList(of target: StoredWhistle) -> SQL {
        let owner: SQL = "\(target.owner)"
        // A banned person learns only from their own answers.
        let isInGoodStanding: SQL = "NOT EXISTS (SELECT 1 FROM person WHERE seq = \(owner) AND is_banned = 1)"
        let alsoSafe: SQL =
            switch target.record.visibility {
            case .private:
                "NOT EXISTS (SELECT 1 FROM share WHERE whistle = \(target.seq)) AND \(admits(owner, to: isPublic, orByGrant: true))"
            case .channel: "w.channel = \(target.channel) AND w.channel IN (\(channels(of: owner)))"
            default: "1 = 0"
            }
        return "(w.is_hidden = 0 AND (w.owner = \(owner) OR \(isInGoodStanding)) AND (\(isPublic) OR (\(alsoSafe))))"
    }

    /// From the other side, and only to narrow a search: whistles `w` whose whole audience might list `source`.
    static func mightAllList(_ source: StoredWhistle) -> SQL {
        if source.record.visibility == .public { return "1 = 1" }
        let listeners: SQL = """
            SELECT owner FROM whistle WHERE seq = \(source.seq)
            UNION SELECT person FROM share WHERE whistle = \(source.seq)
            UNION SELECT person FROM membership WHERE channel = \(source.channel)
            """
        return "(w.channel = \(source.channel) OR (w.visibility = \(Visibility.private) AND w.owner IN (\(listeners))))"
    }
}
