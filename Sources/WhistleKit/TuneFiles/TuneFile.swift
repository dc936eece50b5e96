/// The tunes in one file, and what could not be read.
public struct TuneFile: Sendable {
    public let path: LocalPath
    public private(set) var tunes: [NewTune] = []
    /// One for each bad tune. Each names the file, and the line if there is one.
    public private(set) var problems: [Problem] = []

    static let largest: Int = 100_000_000

    /// Reads scores, charts and tunebooks, and those under folders, on all cores, and visits them in order, some at a
    /// time. Records are left to `WhistleService.addTunes`.
    public static func read(_ paths: [LocalPath], visit: ([TuneFile]) async throws -> Void) async throws {
        let sources: [TuneSource] = try await offload { try TuneSource.find(under: paths, cancellation: $0) }
        try await read(
            sources.filter { $0.isNamed || $0.extraction == nil }, limits: Limits(), keepsOrder: true, visit: visit)
    }

    static func read(
        _ sources: [TuneSource], limits: Limits, keepsOrder: Bool, visit: ([TuneFile]) async throws -> Void
    ) async throws {
        let cancellation = Cancellation()
        let files: ParallelMap<TuneFile> = ParallelMap(sources, lookahead: 400, keepsOrder: keepsOrder) {
            TuneFile($0, limits: limits, cancellation)
        }
        defer {
            cancellation.cancel()
            files.stop()
        }
        while !files.isFinished {
            if Task.isCancelled { cancellation.cancel() }
            try cancellation.check()
            try await visit(offload { _ in files.take(most: 200, within: 0.5) })
        }
    }

    private init(_ source: TuneSource, limits: Limits, _ cancellation: Cancellation) {
        do {
            if case .unreadable(let problem) = source.content { throw problem }
            try self.init(
                File(source.found.path), named: source.found.path, as: source.extraction, by: InProcessDecoder(),
                limits: limits, cancellation)
            if let record: TuneSource.Record = source.record, tunes.count == 1 {
                link(to: record, of: source, cancellation)
            }
        } catch {
            // A chart's folder often has a silent video to sing along to.
            let problem = Problem(error)
            self.init(
                path: source.found.path, problems: problem.code == .noSoundTrack && !source.isNamed ? [] : [problem])
        }
    }

    /// Adds what lies beside the file: a record's words, or a chart's record. The tune is kept even if that fails.
    private mutating func link(to record: TuneSource.Record, of source: TuneSource, _ cancellation: Cancellation) {
        tunes[0].recordPath = record.path.description
        tunes[0].recordFingerprint = record.extraction.fingerprint
        do {
            if source.extraction != nil {
                tunes[0].lyrics = try Lyrics(beside: record.path)?.lines ?? tunes[0].lyrics
            } else if !source.isRecordKnown {
                tunes[0].peaks = try HeardClip(
                    File(record.path), tracksPitch: false, mostSeconds: Melody.mostSeconds, cancellation
                ).peaks.reference
            }
        } catch {
            problems.append(Problem(error))
        }
    }

    private init(path: LocalPath, problems: [Problem]) {
        self.path = path
        self.problems = problems
    }

    /// With an extraction, it is a record.
    init(
        _ file: File, named path: LocalPath, as extraction: NewTune.Extraction?, by decoder: any RecordingDecoder,
        limits: Limits, _ cancellation: Cancellation
    ) throws {
        guard let extraction else {
            let isBook: Bool = path.fileExtension == TunebookFile.fileExtension
            self.init(bytes: try file.contents(limit: isBook ? TunebookFile.largest : TuneFile.largest), path: path)
            return
        }
        let record: Analysis = try decoder.inspect(record: file, limits: limits, cancellation: cancellation)
        self.init(path: path, problems: [])
        take([Result { try ParsedTune(record: record, named: path) }], remedy: "It was left out.")
        for index in tunes.indices {
            tunes[index].extraction = extraction
            tunes[index].peaks = record.peaks
        }
    }

    /// The contents say which kind of file it is.
    package init(bytes: [UInt8], path: LocalPath) {
        self.path = path
        let head: [UInt8] = Array(bytes.prefix(65536))
        if TunebookFile.isTunebook(head) {
            for result in TunebookFile.read(bytes) {
                do { tunes.append(try result.get()) } catch { report(error, remedy: "Export the book again.") }
            }
        } else if MIDIMelody.isMIDI(head) {
            take([Result { try MIDIMelody.read(bytes) }])
        } else if MusicXMLFile.isMusicXML(head) {
            take([Result { try MusicXMLFile.read(bytes) }])
        } else if UltraStarChart.isChart(head) {
            take([Result { try UltraStarChart.read(bytes) }])
        } else {
            take(ABCFile.read(bytes).map { $0.mapError { $0 } })
        }
        guard tunes.isEmpty, problems.isEmpty else { return }
        report(
            TuneFault("It is not audio, ABC, MIDI, MusicXML, an UltraStar chart or a tunebook."),
            remedy: "An ABC tune starts with an X: or T: line, and a chart with #TITLE:.")
    }

    private mutating func take(
        _ results: [Result<ParsedTune, any Error>], remedy: String = "Correct it, then add the file again."
    ) {
        for (index, result) in results.enumerated() {
            do {
                let parsed: ParsedTune = try result.get()
                let fallback: String = path.spacedStem + (results.count > 1 ? " \(index + 1)" : "")
                var tune = NewTune(
                    title: TuneFile.fitted(parsed.title) ?? TuneFile.fitted(fallback) ?? "Untitled",
                    composer: TuneFile.fitted(parsed.composer), source: path.name.composed, notes: parsed.melody.notes)
                let others: [String] = parsed.otherTitles.prefix(NewTune.mostOtherTitles).compactMap(TuneFile.fitted)
                tune.otherTitles = others.isEmpty ? nil : others
                tune.artist = TuneFile.fitted(parsed.artist)
                tune.album = TuneFile.fitted(parsed.album)
                tune.keepsTimes = true
                tune.lyrics = parsed.lyrics?.lines
                tunes.append(tune)
            } catch {
                report(error, remedy: remedy)
            }
        }
    }

    private mutating func report(_ error: any Error, remedy: String) {
        let fault: TuneFault? = error as? TuneFault
        let place: String = "\(path)" + (fault?.line.map { ", line \($0)" } ?? "")
        problems.append(Problem(.invalidInput, "\(place): \(fault?.reason ?? "\(error)")", hint: remedy))
    }

    /// An overlong title is no reason to lose a tune.
    private static func fitted(_ text: String?) -> String? {
        text.flatMap { String($0.unicodeScalars.filter { $0 != "\0" }.prefix(Limits().titleLength)).trimmed.nonEmpty }
    }
}

extension Library {
    package func requireAdministrator(to action: String) throws {
        try read { try $0.access.requireAdministrator(to: action) }
    }

    /// The tunes in a file that was sent to a server.
    package func tunes(in staged: StagedAsset, name: String, _ cancellation: Cancellation) throws -> TuneFile {
        let file: File = try File(staged.path).named(name)
        let path = LocalPath(name)
        let extraction: NewTune.Extraction? =
            if case .record(let extraction) = try TuneSource.content(of: file, named: path) { extraction } else { nil }
        return try TuneFile(file, named: path, as: extraction, by: decoder, limits: options.limits, cancellation)
    }
}
