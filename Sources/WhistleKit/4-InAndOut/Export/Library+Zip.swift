extension Library {
    /// The originals of some of the caller's whistles, named as an export names them.
    package func zipWriter(of ids: [Whistle.ID], _ cancellation: Cancellation) throws -> ZipWriter {
        let whistles: [StoredWhistle] = try read { try $0.whistles.requireOwned(ids, to: "download the original") }
        var names = ExportNames(folder: nil)
        return try ZipWriter(
            of: whistles.map { stored in
                let whistle: Whistle = stored.record
                return (
                    try names.claim(for: whistle, sha256: stored.asset.rawValue).path,
                    whistle.recordedAt ?? whistle.createdAt,
                    { try self.fetch(Download(whistle.id), cancellation).file }
                )
            })
    }
}
