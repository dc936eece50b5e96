/// What a record's folder says of it: how its neighbours are numbered, and what its cue sheets hold.
final class MusicFolder: Sendable {
    /// For text that is not UTF-8 and declares no encoding.
    let encoding: TextEncoding?
    let numbering: TrackNumbering
    /// By the name of each record that a cue sheet describes.
    let cueTracks: [LocalPath: [CueSheet.Track]]
    /// By each cue sheet's name: the records that it describes, and what is wrong with it.
    let cueSheets: [LocalPath: (records: [LocalPath], problem: Problem?)]
    /// By their folded names, without the extension.
    private let lyricsFiles: [String: LocalPath]

    init(_ folder: LocalPath, encoding: TextEncoding?) {
        // A file can be named in a folder that cannot be listed. It then has no neighbours.
        let names: [LocalPath] = ((try? folder.entries()) ?? []).filter { !$0.bytes.has("._", at: 0) }
        let kinds: [String: [LocalPath]] = Dictionary(grouping: names, by: \.fileExtension)
        let records: [LocalPath] = kinds.filter { FileSignature.unknown.claimsMedia(fileExtension: $0.key) }.values
            .joined().sorted()
        numbering = TrackNumbering(among: records.map(\.spacedStem))
        lyricsFiles = Dictionary((kinds["lrc"] ?? []).map { ($0.stem.folded, folder / $0) }) { first, _ in first }
        var tracks: [LocalPath: [CueSheet.Track]] = [:]
        var sheets: [LocalPath: (records: [LocalPath], problem: Problem?)] = [:]
        let spellings: [(String, LocalPath)] =
            kinds["cue"] == nil ? [] : records.map { ($0.name.folded, $0) } + records.map { ($0.stem.folded, $0) }
        let recordsByName: [String: LocalPath] = Dictionary(spellings) { first, _ in first }
        for name in kinds["cue"] ?? [] {
            let (found, problem): ([LocalPath: [CueSheet.Track]], Problem?) = MusicFolder.tracks(
                in: folder / name, among: recordsByName, encoding)
            // Rippers often leave two sheets, in two encodings.
            tracks.merge(found) { earlier, later in problem == nil ? later : earlier }
            sheets[name] = (found.keys.sorted(), problem)
        }
        self.encoding = encoding
        cueTracks = tracks
        cueSheets = sheets
    }

    /// The `.lrc` file that has the record's name, with or without its extension.
    func lyricsFile(of record: LocalPath) -> LocalPath? {
        lyricsFiles[record.stem.folded] ?? lyricsFiles[record.name.folded]
    }

    private static func tracks(in path: LocalPath, among records: [String: LocalPath], _ encoding: TextEncoding?) -> (
        [LocalPath: [CueSheet.Track]], Problem?
    ) {
        do {
            let text = DecodedText(try File.recording(at: path).contents(limit: CueSheet.largest), chosen: encoding)
            let sheet = try CueSheet(text.text)
            let files: [String: [CueSheet.Track]] = Dictionary(grouping: sheet.tracks, by: \.file)
            var found: [LocalPath: [CueSheet.Track]] = [:]
            var fault: TuneFault? =
                sheet.hasLostNames
                ? TuneFault(
                    "Its names that are not \(text.encoding) text were left out.", remedy: TuneFault.encodingRemedy)
                : nil
            for (file, tracks) in files.sorted(by: { $0.key < $1.key }) {
                // A record that was converted has another extension, and one that was renamed has its sheet's name.
                let names: [String] =
                    [file, LocalPath(file).stem] + (files.count == 1 ? [path.stem, LocalPath(path.stem).stem] : [])
                if let record: LocalPath = names.lazy.compactMap({ records[$0.folded] }).first {
                    found[record] = tracks
                } else if tracks.count > 1 {
                    fault =
                        fault
                        ?? TuneFault(
                            "It is for '\(file)', which is not beside it.",
                            remedy: "Give the record and the sheet one name.")
                }
            }
            return (found, fault.map { Problem($0, in: path) })
        } catch {
            return ([:], Problem(error, in: path, remedy: "Correct it, and its record will be split."))
        }
    }
}
