import WhistleKit

extension Command {
    static let info: Command = Command(
        name: "info", summary: "Show everything about a whistle, or about an audio file.",
        operands: [Operand("ID|FILE", completing: .files)], examples: ["info 7k3m", "info memo.m4a --json"]
    ) { session in
        let operand: Argument = session.input.operands[0]
        let console: Console = session.console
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
        let stored: Whistle = try await library.whistle(operand.text)
        let link: String? = try await session.link(to: stored.id, in: library)
        let vault: Vault? =
            stored.sealed
            ? try await session.vault(for: library, asking: "Passphrase (or Enter to leave it sealed):") : nil
        guard vault != nil || !stored.sealed else {
            return try console.show(
                JSONWithExtraKeys(stored, ["waveform": Waveform?.none, "melody": HeardMelody?.none, "link": link]),
                stored.card(nil, width: console.textWidth))
        }
        let (whistle, waveform, melody): (Whistle, Waveform, HeardMelody) =
            if let vault {
                try await (vault.open(stored), vault.waveform(of: stored.id), vault.melody(of: stored.id))
            } else {
                try await (
                    stored, library.perform(GetWaveform(of: stored.id)), library.perform(GetMelody(of: stored.id))
                )
            }
        try console.show(
            JSONWithExtraKeys(whistle, ["waveform": waveform, "melody": melody, "link": link]),
            whistle.card(waveform, link: link, width: console.textWidth) + melody.lines(width: console.textWidth))
    }
}
