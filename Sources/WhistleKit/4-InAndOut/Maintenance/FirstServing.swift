import FoundationEssentials

/// What was uploaded to a library that only its own machine could reach was never meant for the network.
extension Library {
    /// The public whistles of a library that has never been served to the network. Nil once it has.
    package func whistlesAwaitingNetwork() throws -> Int? {
        try read { context in
            try context.transaction.exists("SELECT 1 FROM site WHERE has_met_network = 0")
                ? context.whistles.census()[.public] ?? 0 : nil
        }
    }

    /// Whether the last version served it, and the settings that open it to the network are from before the upgrade.
    package func wasServed(underSettingsFrom settings: LocalPath) throws -> Bool {
        guard let upgraded: Date = try LibraryFolder(root: folder).upgradeCopy.status()?.modified,
            let changed: Date = try settings.status()?.modified
        else { return false }
        return try changed < upgraded && database.read { try $0.pushKey() } != nil
    }

    /// Unless they are kept, the public whistles become private, as an edit that each owner can undo.
    package func meetNetwork(keepingPublic: Bool) throws {
        let find: SQL = "SELECT id, owner FROM whistle w WHERE \(Access.isPublic)"
        let rows: [Row] = keepingPublic ? [] : try database.read { try $0.rows(find) }
        for (owner, own) in try Dictionary(grouping: rows, by: { try $0["owner"] as Int }) {
            let edit = try EditWhistles(own.map { try $0["id"] }, changes: WhistleChanges(visibility: .private))
            _ = try acting(as: read { try $0.people.name(of: owner) }).write(evenIfBanned: true, edit.run)
        }
        _ = try database.write { try $0.execute("UPDATE site SET has_met_network = 1") }
    }
}
