import WhistleSystem

/// One step in a schema's history. Steps are only ever appended, and a released one never changes.
package struct Migration: Sendable {
    package let name: String
    let sqlite: String
    /// Empty for a step from before PostgreSQL, whose first step makes everything.
    package let postgres: String

    package init(_ name: String, sqlite: String, postgres: String = "") {
        self.name = name
        self.sqlite = sqlite
        self.postgres = postgres
    }

    package static func pending(_ migrations: [Migration], after applied: Set<String>) throws -> [Migration] {
        guard applied.isSubset(of: migrations.map(\.name)) else {
            throw Problem(
                .newerLibrary, "This library was written by a newer version of Whistle.",
                hint: "Upgrade Whistle to open it. Nothing was changed.")
        }
        return migrations.filter { !applied.contains($0.name) }
    }
}
