/// The tunes in one ABC or MIDI file, and what could not be read.
public struct TuneFile: Sendable {
    public let path: LocalPath
    public private(set) var tunes: [NewTune] = []
    /// One for each bad tune. Each names the file, and the line if there is one.
    public private(set) var problems: [Problem] = []

    private static let largest: Int = 100_000_000
    private static let extensions: Set<String> = ["abc", "mid", "midi", "kar", "rmi"]

    /// Reads files, and the ABC and MIDI files under folders, on all cores, and visits them in order, some at a time.
    public static func read(_ paths: [LocalPath], visit: ([TuneFile]) async throws -> Void) async throws {
        let found: [FoundFile] = try await offload {
            try FolderWalk.files(under: paths, excluding: [], cancellation: $0)
        }.filter { file in
            paths.contains(file.path) || file.verdict?.outcome == .failed
                || (file.verdict == nil && extensions.contains(file.path.fileExtension))
        }
        guard !found.isEmpty else {
            throw Problem(
                .notFound, "There are no ABC or MIDI files there.",
                hint: "In a folder, their names must end in .abc or .mid.")
        }
        for batch in found.split(intoRunsOf: 200) { try await visit(offload { _ in batch.parallelMap(TuneFile.init) }) }
    }

    private init(_ found: FoundFile) {
        do {
            if let reason: String = found.verdict?.reason {
                throw Problem(.invalidInput, "\(found.path): \(reason)", hint: "It was left out.")
            }
            self.init(bytes: try File(found.path).contents(limit: TuneFile.largest), path: found.path)
        } catch {
            self.init(failing: Problem(error), path: found.path)
        }
    }

    private init(failing problem: Problem, path: LocalPath) {
        self.path = path
        problems = [problem]
    }

    /// The contents say which kind of file it is.
    package init(bytes: [UInt8], path: LocalPath) {
        self.path = path
        let results: [Result<ParsedTune, any Error>] =
            MIDIMelody.isMIDI(bytes)
            ? [Result { try MIDIMelody.read(bytes) }] : ABCFile.read(bytes).map { $0.mapError { $0 } }
        for (index, result) in results.enumerated() {
            switch result {
            case .success(let tune):
                let fallback: String =
                    String(path.stem.map { $0 == "_" ? " " : $0 }) + (results.count > 1 ? " \(index + 1)" : "")
                tunes.append(
                    NewTune(
                        title: TuneFile.fitted(tune.title) ?? TuneFile.fitted(fallback) ?? "Untitled",
                        composer: TuneFile.fitted(tune.composer),
                        source: path.name.composed, notes: tune.melody.notes))
            case .failure(let error):
                let fault: TuneFault? = error as? TuneFault
                let place: String = "\(path)" + (fault?.line.map { ", line \($0)" } ?? "")
                problems.append(
                    Problem(
                        .invalidInput, "\(place): \(fault?.reason ?? "\(error)")",
                        hint: "Correct it, then add the file again."))
            }
        }
        if results.isEmpty {
            problems = [
                Problem(
                    .invalidInput, "\(path): It is neither MIDI nor ABC.",
                    hint: "An ABC tune starts with an X: or T: line.")
            ]
        }
    }

    /// An overlong title is no reason to lose a tune.
    private static func fitted(_ text: String?) -> String? {
        text.flatMap { String($0.unicodeScalars.filter { $0 != "\0" }.prefix(Limits().titleLength)).trimmed.nonEmpty }
    }
}
