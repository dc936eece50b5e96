import FoundationEssentials

extension Library {
    private static let mostZipBytes: Int = 2_000_000_000

    /// The originals of some of the caller's whistles, named as an export names them, in a file with no name.
    package func zipFile(of ids: [Whistle.ID], _ cancellation: Cancellation) throws -> File {
        let whistles: [StoredWhistle] = try read { try $0.whistles.requireOwned(ids, to: "download the original") }
        guard whistles.reduce(0, { $0 + $1.bytes }) <= Library.mostZipBytes else {
            throw Problem(
                .limitExceeded, "They come to more than \(ByteCount.text(Library.mostZipBytes)).",
                hint: "Choose fewer at a time.")
        }
        var names = ExportNames(folder: nil)
        let zip: File = try File.temporary(name: "the zip")
        try writeZip(
            of: whistles.map { stored in
                let whistle: Whistle = stored.record
                return (
                    try names.claim(for: whistle, sha256: stored.asset.rawValue).path,
                    whistle.recordedAt ?? whistle.createdAt,
                    { try self.fetch(Download(whistle.id), cancellation).file }
                )
            }, into: zip)
        return zip
    }
}
