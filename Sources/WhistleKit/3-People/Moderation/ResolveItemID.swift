/// Completes the start of the ID of a whistle, suggestion or message that the caller could list. For a moderator it also
/// looks among reports, and what has been hidden.
public struct ResolveItemID: Request {
    public typealias Response = String

    public let prefix: String

    public init(_ prefix: String) { self.prefix = prefix }
}

extension ResolveItemID: ReadOperation {
    func run(in context: Context) throws -> String {
        let access: Access = context.access
        let listed: [SQL] = [
            "SELECT w.id FROM whistle w WHERE \(access.mayList)",
            "SELECT s.id FROM \(SuggestionTable.tables) WHERE \(access.mayList)",
            "SELECT m.id FROM \(MessageTable.tables) WHERE \(access.mayReadMessage(givenID: false))",
        ]
        let own: SQL = """
            SELECT m.id FROM \(MessageTable.tables) WHERE m.author = \(access.caller)
            AND (\(access.mayBeRemindedOf) OR NOT EXISTS (SELECT 1 FROM former_id WHERE whistle = m.whistle))
            """
        let moderated: [SQL] =
            access.isModerator
            ? ["SELECT id FROM report", "SELECT item FROM report", "SELECT item FROM moderation"] : []
        let source: SQL = "FROM (\((listed + [own] + moderated).joined(" UNION ALL "))) known WHERE 1 = 1"
        guard let id: Whistle.ID = try .resolve(prefix, column: "id", in: source, transaction: context.transaction)
        else {
            throw Problem(
                .notFound, "There is nothing with the ID '\(prefix.prefix(40))' that you can see.",
                hint: "Check it, or give the whole ID.")
        }
        return id.rawValue
    }
}
