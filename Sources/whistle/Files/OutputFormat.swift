import WhistleKit

/// What `download` and `convert` can write.
enum OutputFormat {
    case audio(AudioFormat)
    case notes(NoteFormat)

    static let names: [String] = AudioFormat.all.map(\.rawValue) + NoteFormat.all.map(\.rawValue)

    init(named name: String) throws {
        if let notes: NoteFormat = NoteFormat(named: name) {
            self = .notes(notes)
        } else if let audio: AudioFormat = try? AudioFormat(named: name) {
            self = .audio(audio)
        } else {
            throw Problem(
                .invalidInput, "Whistle cannot write the format '\(name)'.",
                hint: "Choose \(Spelling.list(OutputFormat.names)).")
        }
    }

    var fileExtension: String {
        switch self {
        case .audio(let format): format.rawValue
        case .notes(let format): format.fileExtension
        }
    }

    /// Refuses a name that promises another format.
    func checkSuits(_ path: LocalPath) throws {
        guard let promised: OutputFormat = try? OutputFormat(named: path.fileExtension) else { return }
        if case (.audio(let format), .audio) = (self, promised) { return try format.checkSuits(path) }
        guard promised.fileExtension != fileExtension else { return }
        throw Problem(
            .invalidInput, "'\(path)' would hold another format.",
            hint: "End the name with .\(fileExtension), or change the format.")
    }
}
