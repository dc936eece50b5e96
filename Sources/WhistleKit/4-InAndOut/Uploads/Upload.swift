import FoundationEssentials

/// A recording to post, and what to say about it. It is public unless its details say otherwise.
public struct Upload: Sendable {
    /// Nil for standard input.
    public let file: LocalPath?
    public var details: WhistleChanges
    /// Whether a confident match becomes an automatic suggestion.
    public var identifies: Bool = true
    /// Returns the caller's whistle with the same bytes, if there is one, instead of adding another.
    public var skipsDuplicate: Bool = false
    /// Any text. Uploads that share it make one notice between them.
    public var occasion: String?
    /// Stands in for all of the above, for bytes that are already open.
    var prepared: (bytes: File, submission: Submission, warnings: [String])?

    public init(_ file: LocalPath, details: WhistleChanges = WhistleChanges()) {
        self.file = file
        self.details = details
    }

    /// Posts what is read from standard input.
    public init(standardInputWith details: WhistleChanges) {
        file = nil
        self.details = details
    }
}

/// The whistle that an upload made, with any warnings and suggestions.
public struct UploadResult: Codable, Hashable, Sendable {
    public package(set) var whistle: Whistle
    /// Flaws that did not stop the upload, such as clipping.
    public let warnings: [String]
    /// What the matcher suggested, if it was sure.
    public let suggestions: [Suggestion]
    /// Whether the whistle is an earlier one, as `skipsDuplicate` allows.
    public let isDuplicate: Bool
}

extension Library {
    public func upload(_ upload: Upload) async throws -> UploadResult {
        try await offload { cancellation in
            // A mistyped genre should not have to wait for an hour of audio to decode.
            _ = try read(upload.submission.checkedDetails)
            let source: File = try upload.open()
            if try source.status().kind == .regular {
                try options.limits.checkSize(source.status().size, of: source.name)
            }
            let staged: StagedAsset = try StagingArea(in: stagingFolder).stage(source) { size in
                try cancellation.check()
                try options.limits.checkSize(size, of: source.name)
            }
            return try accept(staged, as: upload.submission, name: source.name, cancellation)
        }
    }
}

extension Upload {
    package init(_ bytes: File, as submission: Submission, warnings: [String] = []) {
        file = nil
        details = WhistleChanges()
        prepared = (bytes, submission, warnings)
    }

    /// The recording as a file that can be read twice. A pipe is first copied to the one that `spool` makes.
    package func openForRereading(
        limits: Limits = Limits(), _ cancellation: Cancellation, spool: (String) throws -> File = File.temporary
    ) throws -> File {
        let source: File = try open()
        if try source.status().kind == .regular { return source }
        let copy: File = try spool(source.name)
        var size: Int = 0
        try source.forEachBlock { block in
            size += block.count
            try cancellation.check()
            try limits.checkSize(size, of: source.name)
            try copy.write(block)
        }
        return copy
    }

    package var submission: Submission {
        if let prepared { return prepared.submission }
        var submission = Submission(details)
        submission.identify = identifies
        submission.skipDuplicate = skipsDuplicate
        submission.occasion = occasion
        submission.fileName = file?.name
        return submission
    }

    func open() throws -> File {
        if let prepared { return prepared.bytes }
        guard let file else { return try File.standardInput() }
        // A pipe is welcome, as in `upload <(…)`.
        guard try file.status()?.kind != .folder else { throw Problem.notAFile(file.description, .folder) }
        return try File(file)
    }
}
