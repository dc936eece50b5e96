extension Lyrics {
    private static let largestFile: Int = 1_000_000

    /// Those of an `.lrc` file that has the record's name. Nil when there is none.
    init?(beside record: LocalPath) throws {
        let names: [String] = [record.stem + ".lrc", record.stem + ".LRC", record.name + ".lrc"]
        guard
            let path: LocalPath = try names.map({ record.parent / $0 }).first(where: {
                try $0.status()?.kind == .regular
            })
        else { return nil }
        self.init(text: DecodedText(try File(path).contents(limit: Lyrics.largestFile)).text)
    }
}
