import FoundationEssentials

/// A whistle as an export has it. It is read apart from `Whistle`, so that what that gains cannot spoil old exports.
struct ExportedRecord: Decodable, Sendable {
    /// Some programs leave out what is empty.
    struct Facts: Decodable, Sendable {
        let file: String?
        let sha256: String
        let id: Whistle.ID
        let owner: String
        /// Needed here, so that a record which has lost it is not published.
        let visibility: Visibility
        let wasListed: Bool?
        let privateFields: [String]?
        let createdAt: Date
        let revision: Int
        let origin: Origin?
        let suggestions: [History.Guess]?
        let comments: [History.Comment]?
        let notes: [String: String]?
    }

    let details: WhistleChanges
    let facts: Facts

    init(from decoder: any Decoder) throws {
        facts = try Facts(from: decoder)
        details = try WhistleChanges(from: decoder)
    }

    /// What brings it back, outside any channel. `source` is where it comes from.
    func submission(from source: String) -> Submission {
        var submission = Submission(details)
        submission.details.channel = nil
        submission.details.visibility = facts.visibility.outsideItsChannel
        submission.details.shownFields = details.fields.map { fields in
            Dictionary(uniqueKeysWithValues: fields.keys.map { ($0, !isPrivate(field: $0)) })
        }
        submission.fileName = facts.origin?.fileName
        submission.importFolder = facts.origin?.folder
        submission.importPath = facts.origin?.path
        submission.history = History(
            id: facts.id, owner: facts.owner, createdAt: facts.createdAt, revision: facts.revision, source: source,
            visibility: facts.visibility, wasListed: facts.wasListed, suggestions: facts.suggestions ?? [],
            comments: facts.comments,
            notes: facts.notes ?? [:])
        return submission
    }

    /// An earlier version's export does not say, so there it is whatever an import may have made.
    private func isPrivate(field name: String) -> Bool {
        facts.privateFields?.contains(name)
            ?? (facts.origin?.path != nil || facts.notes?[Cell.fieldPrefix + name.asHeading] != nil)
    }
}

extension OwnRecord {
    /// What brings it into a library as an export of it would.
    package func submission(from source: String) throws -> Submission {
        try JSON.decode(ExportedRecord.self, from: JSON.text(ExportEntry(file: nil, record: self))).submission(
            from: source)
    }
}
