/// The tunes in one file, and what could not be read.
public struct TuneFile: Sendable {
    public let path: LocalPath
    public internal(set) var tunes: [NewTune] = []
    /// One for each bad tune. Each names the file, and the line if there is one.
    public internal(set) var problems: [Problem] = []
    /// What was passed over without the file's having failed, such as a name in another encoding.
    public internal(set) var warnings: [Problem] = []

    static let largest: Int = 100_000_000

    /// Reads scores, charts and tunebooks, and those under folders, on all cores, and visits them in order, some at a
    /// time. Records are left to `WhistleService.addTunes`.
    public static func read(_ paths: [LocalPath], visit: ([TuneFile]) async throws -> Void) async throws {
        let sources: [TuneSource] = try await offload {
            try TuneSource.sources(of: MusicWalk().files(under: paths, $0), in: MusicPlaces(), $0)
        }
        let wanted: [TuneSource] = sources.filter { !$0.isOther && ($0.found.isNamed || $0.extraction == nil) }
        guard !sources.allSatisfy(\.isOther) else { throw Problem.noMusic }
        try await wanted.inBatches(keepsOrder: true, TuneReader().read) { try await visit($0.map(\.result)) }
    }

    init(path: LocalPath) { self.path = path }

    /// The contents say which kind of file it is. `encoding` is for one that declares none.
    package init(bytes: [UInt8], path: LocalPath, encoding: TextEncoding? = nil) {
        self.path = path
        let head: [UInt8] = Array(bytes.prefix(65536))
        if TunebookFile.isTunebook(head) {
            for result in TunebookFile.read(bytes) {
                do { tunes.append(try result.get()) } catch {
                    problems.append(Problem(error, in: path, remedy: "Export the book again."))
                }
            }
        } else if MIDIMelody.isMIDI(head) {
            take([Result { try MIDIMelody.read(bytes, encoding: encoding) }], encoding: encoding)
        } else if MusicXMLFile.isMusicXML(head) {
            take([Result { try MusicXMLFile.read(bytes, encoding: encoding) }], encoding: encoding)
        } else if UltraStarChart.isChart(head) {
            take([Result { try UltraStarChart.read(bytes, encoding: encoding) }], encoding: encoding)
        } else {
            take(ABCFile.read(bytes, encoding: encoding).map { $0.mapError { $0 } }, encoding: encoding)
        }
        guard tunes.isEmpty, problems.isEmpty else { return }
        let fault = TuneFault("It is not audio, ABC, MIDI, MusicXML, an UltraStar chart or a tunebook.")
        problems.append(
            Problem(fault, in: path, remedy: "An ABC tune starts with an X: or T: line, and a chart with #TITLE:."))
    }

    private mutating func take(_ results: [Result<ParsedTune, any Error>], encoding: TextEncoding?) {
        for (index, result) in results.enumerated() {
            do {
                let parsed: ParsedTune = try result.get()
                let names = TuneNames(
                    title: parsed.title?.trimmed.nonEmpty ?? path.decoded(as: encoding).spacedStem
                        + (results.count > 1 ? " \(index + 1)" : ""),
                    otherTitles: parsed.otherTitles, composer: parsed.composer, artist: parsed.artist,
                    album: parsed.album)
                var tune = NewTune(fitting: names, from: path, notes: parsed.melody.notes)
                tune.lyrics = parsed.lyrics?.lines
                tunes.append(tune)
                warnings += parsed.warnings.map { Problem($0, in: path) }
            } catch {
                problems.append(Problem(error, in: path))
            }
        }
    }
}

extension NewTune {
    /// An overlong name is no reason to lose a tune.
    init(fitting names: TuneNames, from path: LocalPath, notes: [Note]) {
        func fitted(_ text: String?) -> String? {
            text.flatMap {
                String($0.unicodeScalars.filter { $0 != "\0" }.prefix(Limits().titleLength)).trimmed.nonEmpty
            }
        }
        let others: [String] = (names.otherTitles ?? []).prefix(NewTune.mostOtherTitles).compactMap(fitted)
        let kept = TuneNames(
            title: fitted(names.title) ?? "Untitled", otherTitles: others.isEmpty ? nil : others,
            composer: fitted(names.composer),
            artist: fitted(names.artist), album: fitted(names.album))
        self.init(kept, source: path.name.composed, notes: notes)
        keepsTimes = true
    }
}

extension Problem {
    static let noMusic: Problem = Problem(
        .notFound, "There are no records, scores or charts there.",
        hint: "A folder is searched for audio, ABC, MIDI, MusicXML, UltraStar and tunebook files.")

    /// Says where in a file a fault is. Any other error has named its file already.
    init(_ error: any Error, in path: LocalPath?, remedy: String = "Correct it, then add the file again.") {
        guard let fault: TuneFault = error as? TuneFault else {
            self.init(error)
            return
        }
        let place: [String] = [path?.description, fault.line.map { "line \($0)" }].compactMap { $0 }
        self.init(
            .invalidInput, (place.isEmpty ? "" : place.joined(separator: ", ") + ": ") + fault.reason,
            hint: fault.remedy ?? remedy)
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
        let reader = TuneReader(limits: options.limits, decoder: decoder)
        guard case .record(let extraction) = try TuneSource.content(of: file, named: path) else {
            return try reader.read(written: file, named: path)
        }
        return try reader.read(RecordFile(path: path, extraction: extraction), from: file, named: path, cancellation)
    }
}
