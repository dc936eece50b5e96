import WhistleSystem

/// A SQLite file that holds a database as it was before its last upgrade, for the version that wrote it.
package struct UpgradeCopy: Sendable {
    private let path: LocalPath
    /// Tables that are not copied from another kind of database.
    private let skipped: Set<String>

    package init(at path: LocalPath, skipping skipped: Set<String>) {
        self.path = path
        self.skipped = skipped
    }

    /// From a database of any kind that has had these migrations.
    package func write(from source: any Transaction, after migrations: [Migration]) throws {
        try write { partial in
            let target = try SQLiteDatabase(partial, migrations: migrations)
            try target.write { try RowCopy(migrations: migrations, skipping: skipped).copy(from: source, to: $0) }
            try target.checkpoint()
        }
    }

    /// The upgrade must not go on unless this succeeds.
    func write(_ fill: (LocalPath) throws -> Void) throws {
        let partial: LocalPath = try path.absolute().parent / (path.name + ".partial")
        do {
            try path.parent.createFolder()
            try partial.remove()
            try partial.makeFile()
            try fill(partial)
            try File(partial).sync()
            try partial.move(to: path)
            try File(path.parent).sync()
        } catch let problem as Problem {
            try partial.remove()
            throw Problem(
                problem.code,
                "The library was not upgraded, since no copy of its database could be kept. \(problem.message)",
                advice: problem.advice)
        }
    }
}
