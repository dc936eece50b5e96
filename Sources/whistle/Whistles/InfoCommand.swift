import WhistleKit

extension Command {
    static let info: Command = Command(
        name: "info", summary: "Show everything about a whistle, or about an audio file.",
        operands: [Operand("ID|FILE", completing: .files)], examples: ["info 7k3m", "info memo.m4a --json"]
    ) { session in
        let (operand, console): (Argument, Console) = (session.input.operands[0], session.console)
        if try operand.namesAFile() {
            let details: RecordingFile.Details = try await RecordingFile(operand.path).inspect()
            try console.show(
                details,
                details.card(name: operand.text, width: console.textWidth)
                    + details.melody.lines(width: console.textWidth))
            for warning in details.warnings { console.warn(warning) }
            return
        }
        let library: any WhistleService = try await session.library(readingOffline: true)
        let whistle: Whistle = try await library.whistle(operand.text)
        let waveform: Waveform = try await library.perform(GetWaveform(of: whistle.id))
        let melody: HeardMelody = try await library.perform(GetMelody(of: whistle.id))
        let link: String? = try await session.link(to: whistle.id, in: library)
        try console.show(
            Extended(whistle, ["waveform": waveform, "melody": melody, "link": link]),
            whistle.card(waveform, link: link, width: console.textWidth) + melody.lines(width: console.textWidth))
    }
}
