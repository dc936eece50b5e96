import FoundationEssentials

/// One run of an import, for as long as any whistle that it added or changed remains.
public struct PastImport: Codable, Hashable, Identifiable, Sendable {
    public let id: RecordID<PastImport>
    /// The folder of its first file.
    public let source: String
    public let createdAt: Date
    public let whistles: Int
    /// How many earlier whistles its sheet changed. Nil from an older server.
    public let updated: Int?
}

extension Context {
    /// One of the caller's.
    func importRun(_ id: PastImport.ID) throws -> Int {
        try access.requireAccount()
        guard
            let run: Int = try transaction.value(
                "SELECT seq FROM import_run WHERE id = \(id) AND owner = \(access.caller)")
        else { throw Problem.noImport(id.rawValue) }
        return run
    }
}

extension Problem {
    package static func noImport(_ typed: String) -> Problem {
        Problem(.notFound, "You have no import '\(typed)'.", advice: "\(command: "whistle imports") lists them.")
    }
}
