/// A build plugin compiles `Media/Tunes` into `embeddedFiles`.
extension StarterBook {
    private static let tunes: [NewTune] = embeddedFiles.filter { $0.name.hasSuffix(".abc") }.flatMap {
        TuneFile(bytes: $0.text.withUTF8Buffer(Array.init), path: LocalPath($0.name)).tunes
    }

    /// Makes a library's copy match this program's. Tunes that have not changed keep their IDs.
    static func install(in database: any Database) throws {
        let isCurrent: SQL = "SELECT 1 FROM book WHERE name_key = \(name) AND edition = \(embeddedFilesVersion)"
        if try database.read({ try $0.exists(isCurrent) }) { return }
        // Read before the write begins, so that other writers do not wait for it.
        let tunes: [NewTune] = StarterBook.tunes
        try database.write { transaction in
            let table = TuneTable(transaction: transaction)
            let book: Int = try table.findOrAddBook(name)
            let kept: [SQL] = try tunes.map {
                "\(try table.add($0, Melody(notes: $0.notes), to: book, isBuiltIn: true).tune.id)"
            }
            _ = try table.remove(where: "book = \(book) AND id NOT IN (\(kept.joined(", ")))")
            try transaction.execute("UPDATE book SET edition = \(embeddedFilesVersion) WHERE seq = \(book)")
        }
    }
}
