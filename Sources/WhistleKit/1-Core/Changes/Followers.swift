/// What follows from a write. Tables record what they do, and the commit runs the followers, so a request cannot
/// forget one.
extension Context {
    /// For a table: just after it adds a row, and just before it changes or deletes one.
    func record(_ event: Event) throws {
        if journal.add(event) { try changeLog.prepare(for: event) }
    }

    /// Each sees what those before it have recorded.
    func runFollowers() throws {
        if journal.events.isEmpty { return }
        try ChannelPosts(context: self).follow(journal.events)
        try AutomaticSuggestionReview(context: self).follow(journal.events)
        try SearchIndex(transaction: transaction).follow(journal.events)
        try ImportMemory(context: self).follow(journal.events)
        try Notifier(context: self).follow(journal.events)
        try PushTopic.follow(journal.events, in: self)
        try noteDeletedWords(in: journal.events)
        let logged: ChangeLog.Tally = try changeLog.save()
        try quota.charge(changes: logged.rows, mayExceed: logged.hasLosses && !logged.hasGains)
        journal = Journal()
        changeLog = ChangeLog(transaction: transaction, now: now)
    }
}
