import WhistleSystem

/// One tune's lines, read into what is played by its first voice that has no bass clef.
struct ABCTune {
    let parsed: ParsedTune

    private static let mostVoicesTried: Int = 8

    init(_ lines: [ABCLine], firstLine: Int, playedBy performance: inout Performance) throws(TuneFault) {
        // In the body, a title names a section.
        let header: ArraySlice<ABCLine> = lines.prefix { $0.field?.name != "K" }
        func texts(_ name: Character, in lines: some Sequence<ABCLine>) -> [String] {
            lines.compactMap(\.field).filter { $0.name == name }.compactMap { ABCText.decoded($0.value).nonEmpty }
        }
        let title: String? = texts("T", in: lines).first
        do throws(TuneFault) {
            let first: ABCMusic = try ABCTune.read(lines, voice: nil)
            guard first.hasKey else { throw TuneFault("It has no K: line to give its key and end its header.") }
            var music: ABCMusic = first
            for voice in first.voices.dropFirst().prefix(ABCTune.mostVoicesTried) where !music.mayBeMelody {
                let other: ABCMusic = try ABCTune.read(lines, voice: voice)
                if other.mayBeMelody || !music.hasNotes { music = other }
            }
            var order: [Character]?
            for line in header where line.field?.name == "P" {
                order = try ABCFields.partOrder(line.field?.value ?? "")
            }
            parsed = ParsedTune(
                title: title, composer: texts("C", in: lines).first,
                melody: try Melody(checking: performance.notes(of: music.symbols, partOrder: order)),
                otherTitles: Array(texts("T", in: header).dropFirst()), lyrics: ABCWords(lines).lyrics)
        } catch {
            throw TuneFault((title.map { "'\($0)': " } ?? "") + error.reason, line: error.line ?? firstLine)
        }
    }

    /// With no voice named, the first.
    private static func read(_ lines: [ABCLine], voice: Substring?) throws(TuneFault) -> ABCMusic {
        var music = ABCMusic(voice: voice)
        for line in lines {
            do throws(TuneFault) {
                if let (name, value) = line.field {
                    try music.set(name, to: value)
                } else if music.hasKey {
                    // Before the key, a stray line is the rest of a remark that was wrapped.
                    try music.read(line.music)
                }
            } catch {
                throw TuneFault(error.reason, line: line.number)
            }
        }
        return music
    }
}
