import FoundationEssentials

/// A recording to post, and what to say about it. It is public unless its details say otherwise.
public struct Upload: Sendable {
    /// Nil for standard input.
    public let file: LocalPath?
    public var details: WhistleChanges
    /// Whether a confident match becomes an automatic suggestion.
    public var identifies: Bool = true

    public init(_ file: LocalPath, details: WhistleChanges = WhistleChanges()) {
        self.file = file
        self.details = details
    }

    public init(standardInputWith details: WhistleChanges) {
        file = nil
        self.details = details
    }
}

public struct UploadResult: Codable, Hashable, Sendable {
    public let whistle: Whistle
    /// Flaws that did not stop the upload, such as clipping.
    public let warnings: [String]
    /// What the matcher suggested, if it was sure.
    public let suggestions: [Suggestion]
}

extension Library {
    public func upload(_ upload: Upload) async throws -> UploadResult {
        try await offload { cancellation in
            // A mistyped genre should not have to wait for an hour of audio to decode.
            var details: WhistleDetails = try read {
                try WhistleDetails(visibility: .public).applying(upload.details, in: $0)
            }
            let source: File = try Library.open(upload)
            if try source.status().kind == .regular {
                try options.limits.checkSize(source.status().size, of: source.name)
            }

            // The copy is what gets decoded, so the verdict is on exactly the bytes that are kept.
            let area: StagingArea = try StagingArea(in: stagingFolder)
            let staged: StagedAsset = try area.stage(source) { size in
                try cancellation.check()
                try options.limits.checkSize(size, of: source.name)
            }
            let analysis: Analysis = try inspector.inspect(
                File(staged.path).named(source.name), limits: options.limits, cancellation: cancellation)

            details.recordedAt = details.recordedAt ?? analysis.audio.taggedDate
            let origin: Origin = Origin(
                fileName: upload.file?.name.composed, folder: nil, path: nil, tags: analysis.audio.tags)
            let posted: Whistle = try admit([staged], from: area) { context in
                let id: Whistle.ID = try context.whistles.insert(details, staged, analysis, origin: origin)
                if upload.identifies { try context.schedule(.suggestSong, id.rawValue) }
                return try context.whistles.opened(id).record
            }
            return try read { context in
                // Another process may have deleted it already, which does not undo the upload.
                let now: StoredWhistle? = try context.whistles.all(where: "w.id = \(posted.id)").first
                return UploadResult(
                    whistle: now?.record ?? posted, warnings: analysis.audio.warnings,
                    suggestions: try context.suggestions.all(where: "w.id = \(posted.id)").map(\.record))
            }
        }
    }

    private static func open(_ upload: Upload) throws -> File {
        guard let path: LocalPath = upload.file else { return try File.standardInput() }
        // A pipe is welcome, as in `upload <(…)`.
        guard try path.status()?.kind != .folder else { throw Problem.notAFile(path.description, .folder) }
        return try File(path)
    }
}
