import FoundationEssentials

/// Takes the caller's whistles out: the originals under `recordings`, and their records in one file beside it.
public struct Export: Sendable {
    /// What a whole export came to.
    public struct Summary: Codable, Hashable, Sendable {
        /// The file that holds the records.
        public let path: String
        public internal(set) var whistles: Int = 0
        public internal(set) var suggestions: Int = 0
        /// Those that were written as they are stored, still sealed.
        public internal(set) var sealed: Int = 0
        /// Those whose recordings could not be written. Their records are there.
        public internal(set) var failed: Int = 0
    }

    /// What became of one whistle.
    public struct Step: Codable, Sendable {
        public let id: Whistle.ID
        public let path: String?
        public let error: Problem?
    }

    public var folder: LocalPath
    public var format: ExportFormat
    /// Whether the records of an earlier export may be replaced. A recording never replaces another file.
    public var overwrites: Bool = false
    /// Which of the caller's whistles; nil for all.
    public var selection: [Whistle.ID]?
    /// Opens sealed whistles, so that they are written as ordinary private ones.
    public var vault: Vault?

    public init(to folder: LocalPath, format: ExportFormat = .json) {
        self.folder = folder
        self.format = format
    }
}

extension WhistleService {
    /// The records are written last. Running it again after an interruption keeps the recordings that are there.
    @discardableResult
    public func export(_ request: Export, progress: (Export.Step) throws -> Void = { _ in }) async throws
        -> Export.Summary
    {
        try request.format.require(among: ExportFormat.all, called: "format to export in")
        var records: [OwnRecord] = try await ownRecords()
        if let selection: Set<Whistle.ID> = request.selection.map(Set.init) {
            // It would replace an earlier export's records with none.
            if selection.isEmpty {
                throw Problem(.invalidInput, "The selection is empty.", hint: "Check the filter. Nothing was written.")
            }
            records.removeAll { !selection.contains($0.whistle.id) }
            if let other: Whistle.ID = selection.subtracting(records.map(\.whistle.id)).first {
                throw Problem(
                    .notFound, "You have no whistle \(other).",
                    hint: "Only your own can be exported. Nothing was written.")
            }
        }
        // First, so that a wrong passphrase leaves an earlier export as it was.
        for (index, record) in records.enumerated() where record.whistle.sealed {
            if let vault: Vault = request.vault { records[index] = try await record.unsealed(by: vault) }
        }
        try request.folder.createFolder()
        let outputs: [OutputFile] = try request.format.fileNames.map {
            try OutputFile(request.folder / $0, overwriting: request.overwrites)
        }
        var summary = Export.Summary(path: (request.folder / request.format.fileNames[0]).description)
        var names = ExportNames(folder: request.folder)
        var entries: [ExportEntry] = []
        for record in records {
            var (file, failure): (String?, Problem?)
            do {
                file = try await write(record, naming: &names, for: request)
            } catch let problem as Problem where problem.code == .notFound && !problem.isAboutLocalFile {
                // It was deleted since it was listed.
                continue
            } catch let problem as Problem where problem.code == .damaged {
                failure = problem
                summary.failed += 1
            }
            entries.append(ExportEntry(file: file, record: record))
            summary.whistles += 1
            summary.suggestions += record.suggestions.count
            summary.sealed += record.whistle.sealed ? 1 : 0
            try progress(
                Export.Step(id: record.whistle.id, path: file.map { (request.folder / $0).description }, error: failure)
            )
        }
        for (output, bytes) in zip(outputs, try request.format.contents(for: entries)).reversed() {
            try output.write(mode: 0o600) { try $0.write(bytes) }
        }
        return summary
    }

    private func write(_ record: OwnRecord, naming names: inout ExportNames, for request: Export) async throws -> String
    {
        let (name, isThere): (String, Bool) = try names.claim(for: record.whistle, sha256: record.sha256)
        if isThere { return name }
        let wanted = Download(record.whistle.id)
        let target: LocalPath = request.folder / name
        let audio: DownloadedAudio =
            if let vault: Vault = request.vault { try await vault.download(wanted) } else { try await download(wanted) }
        try await offload { cancellation in
            try cancellation.check()
            try target.parent.createFolder()
            try OutputFile(target, overwriting: false).write(mode: 0o600, audio.file.copy)
        }
        return name
    }
}

extension OwnRecord {
    fileprivate func unsealed(by vault: Vault) async throws -> OwnRecord {
        var open: OwnRecord = self
        open.whistle = try await vault.open(whistle)
        open.whistle.sealed = false
        open.sha256 = open.whistle.audio?.sha256 ?? sha256
        return open
    }
}
