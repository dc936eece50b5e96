/// Reads the tunes of one file at a time, on any thread.
struct TuneReader: Sendable {
    var limits: Limits = Limits()
    var decoder: any RecordingDecoder = InProcessDecoder()

    private static let largestLyricsFile: Int = 1_000_000

    @Sendable func read(_ source: TuneSource, _ cancellation: Cancellation) -> TuneFile {
        let path: LocalPath = source.found.path
        var read = TuneFile(path: path)
        do {
            switch source.content {
            case .other: break
            case .leftOut(let problem): read.warnings = [problem]
            case .unreadable(let problem): throw problem
            case .written, .chart:
                read = try self.read(written: File(path), named: path, encoding: source.folder.encoding)
                try addRecord(of: source, to: &read, cancellation)
            case .record(let extraction):
                let beside: (lines: [LyricLine]?, warning: Problem?) = lyrics(beside: source)
                let record = RecordFile(
                    path: source.found.wholePath, extraction: extraction, folder: source.folder, lyrics: beside.lines)
                read = try self.read(record, from: File(path), named: path, cancellation)
                read.warnings += [beside.warning].compactMap { $0 }
            }
            if read.tunes.contains(where: \.hasUnreadableName) {
                read.warnings.append(
                    Problem(
                        TuneFault(
                            "Its name is not UTF-8, so letters of its title are missing.",
                            remedy: TuneFault.encodingRemedy), in: path))
            }
        } catch {
            // A silent video is no failure, and nor is a file that was only given a try.
            let problem = Problem(error, in: path, remedy: "It was left out.")
            let isNoMusic: Bool =
                problem.code == .noSoundTrack || (source.extraction != nil && !TuneReader.claimsMedia(path))
            if isNoMusic, !source.found.isNamed { read.warnings.append(problem) } else { read.problems.append(problem) }
        }
        return read
    }

    func read(written file: File, named path: LocalPath, encoding: TextEncoding? = nil) throws -> TuneFile {
        let isBook: Bool = path.fileExtension == TunebookFile.fileExtension
        return TuneFile(
            bytes: try file.contents(limit: isBook ? TunebookFile.largest : TuneFile.largest), path: path,
            encoding: encoding)
    }

    func read(_ record: RecordFile, from file: File, named path: LocalPath, _ cancellation: Cancellation) throws
        -> TuneFile
    {
        var read = TuneFile(path: path)
        let heard: Analysis = try decoder.inspect(record: file, limits: limits, cancellation: cancellation)
        read.tunes = try record.tunes(heardAs: heard)
        read.warnings = record.cueFault(heardAs: heard).map { [Problem($0, in: path)] } ?? []
        return read
    }

    /// What a book needs to know a source's record again: its fingerprint, and with `bySound` the hash of its samples.
    /// None when the file cannot tell, which a full reading then reports.
    func recognise(_ source: TuneSource, bySound: Bool, _ cancellation: Cancellation) -> [RelinkRecords.Record] {
        guard let record: TuneSource.Record = source.record else { return [] }
        guard source.extraction != nil else {
            // No extractor made a chart's notes.
            return [
                .init(
                    extraction: NewTune.Extraction(fingerprint: record.extraction.fingerprint, version: 0),
                    path: record.path.description)
            ]
        }
        do {
            let file = try File(record.path)
            let audio: AudioMeasurement? = bySound ? try decoder.measure(record: file, cancellation: cancellation) : nil
            let beside: (lines: [LyricLine]?, warning: Problem?) = lyrics(beside: source)
            let whole = RecordFile(
                path: record.path, extraction: record.extraction, folder: source.folder, lyrics: beside.lines)
            let songs: [RecordFile.Song] = try whole.songs(tags: audio?.tags ?? Tags.read(file), sound: audio?.sound)
            if beside.warning != nil || songs.contains(where: \.tune.hasUnreadableName) { return [] }
            let keepsNames: Bool = try !bySound && whole.cueTracks == nil && !FileSignature(file).hasPlainTags
            return songs.map(\.tune).map { tune in
                var details: NewTune = tune
                details.lyrics = nil
                return RelinkRecords.Record(
                    extraction: tune.extraction ?? record.extraction, path: record.path.description,
                    lyrics: tune.lyrics,
                    details: details, keepsNames: keepsNames)
            }
        } catch {
            return []
        }
    }

    /// The chart is kept even if its record cannot be read.
    private func addRecord(of source: TuneSource, to chart: inout TuneFile, _ cancellation: Cancellation) throws {
        guard let record: TuneSource.Record = source.record, chart.tunes.count == 1 else { return }
        chart.tunes[0].recordPath = record.path.description
        chart.tunes[0].recordFingerprint = record.extraction.fingerprint
        if !source.isRecordKnown {
            chart.tunes[0].peaks = try decoder.peaks(of: File(record.path), cancellation: cancellation).reference
        }
    }

    /// A record is learnt even if its words cannot be read.
    private func lyrics(beside source: TuneSource) -> (lines: [LyricLine]?, warning: Problem?) {
        guard let path: LocalPath = source.folder.lyricsFile(of: source.found.path) else { return (nil, nil) }
        do {
            let bytes: [UInt8] = try File.recording(at: path).contents(limit: TuneReader.largestLyricsFile)
            let (lyrics, fault): (Lyrics?, TuneFault?) = Lyrics.read(bytes, encoding: source.folder.encoding)
            return (lyrics?.lines, fault.map { Problem($0, in: path) })
        } catch {
            return (nil, Problem(error))
        }
    }

    private static func claimsMedia(_ path: LocalPath) -> Bool {
        (try? FileSignature(File(path)))?.claimsMedia(fileExtension: path.fileExtension) ?? true
    }
}

extension [TuneSource] {
    /// Works on all cores, and visits the results some at a time. Cancelling the task stops it.
    func inBatches<Output: Sendable>(
        keepsOrder: Bool, _ work: @escaping @Sendable (TuneSource, Cancellation) -> Output,
        visit: ([(source: TuneSource, result: Output)]) async throws -> Void
    ) async throws {
        let cancellation = Cancellation()
        let results: ParallelMap<(source: TuneSource, result: Output)> = ParallelMap(
            self, lookahead: 400, keepsOrder: keepsOrder
        ) {
            ($0, work($0, cancellation))
        }
        defer {
            cancellation.cancel()
            results.stop()
        }
        while !results.isFinished {
            if Task.isCancelled { cancellation.cancel() }
            try cancellation.check()
            try await visit(offload { _ in results.take(most: 200, within: 0.5) })
        }
    }
}

extension NewTune {
    fileprivate var hasUnreadableName: Bool {
        [title, artist ?? ""].contains { $0.unicodeScalars.contains("\u{FFFD}") }
    }
}
