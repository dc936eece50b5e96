/// What a filter finds among the caller's own whistles, for browsing them.
package struct ArchiveSummary: Sendable {
    package struct Folder: Sendable {
        /// From the root.
        package let path: String
        package let count: Int
    }

    package let count: Int
    package let seconds: Double
    /// The folders directly inside the filter's path, or with no path, those that were imported.
    package let folders: [Folder]
    /// The imported folder that the filter's path is in.
    package let root: String?
    /// Of the latest that have any.
    package let fieldNames: [String]
}

extension Library {
    package func summary(of request: ListWhistles) throws -> ArchiveSummary {
        try read { context in
            let conditions: [SQL] = [StoredWhistle.joins, context.access.owns] + (try request.filters(in: context))
            let rows: [Row] = try context.transaction.rows(
                "SELECT w.import_folder, w.import_path, w.milliseconds FROM \(StoredWhistle.tables) WHERE \(conditions.joined(" AND "))"
            )
            let here: [Substring] = (request.path ?? "").split(separator: "/")
            var counts: [String: Int] = [:]
            var root: String? = nil
            for row in rows {
                guard let folder: String = try row["import_folder"], let path: String = try row["import_path"] else {
                    continue
                }
                let parts: [Substring] = (folder + "/" + path).split(separator: "/").dropLast()
                let depth: Int = max(here.count + 1, folder.split(separator: "/").count)
                if parts.count >= depth { counts["/" + parts[..<depth].joined(separator: "/"), default: 0] += 1 }
                if folder.count < root?.count ?? .max { root = folder }
            }
            let fields: [StoredJSON<[String: String]>] = try context.transaction.values(
                """
                SELECT fields FROM whistle w WHERE \(context.access.owns) AND fields <> '{}' AND length(fields) < 5000 \
                ORDER BY seq DESC LIMIT 500
                """
            )
            return ArchiveSummary(
                count: rows.count, seconds: try rows.reduce(0) { $0 + Double(try $1["milliseconds"] as Int) / 1000 },
                folders: counts.map { (WhistleOrder.titleKey($0), ArchiveSummary.Folder(path: $0, count: $1)) }.sorted {
                    $0.0 < $1.0
                }.map(\.1),
                root: root, fieldNames: Set(fields.flatMap(\.value.keys)).sorted())
        }
    }
}
