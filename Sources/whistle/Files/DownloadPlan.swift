import WhistleKit

/// What `download` fetches and where it puts it.
struct DownloadPlan {
    /// Nil for the original.
    let format: AudioFormat?
    /// Nil for standard output.
    let target: LocalPath?

    init(_ whistle: Whistle, output: LocalPath?, format asked: AudioFormat?) throws {
        let isFolder: Bool =
            try output.map { try $0.description.hasSuffix("/") || $0.status()?.kind == .folder } ?? true
        let wanted: String = isFolder ? "" : output?.fileExtension ?? ""
        let ownName: LocalPath? = whistle.origin?.fileName.map { LocalPath($0) }
        let isOwner: Bool = whistle.origin != nil
        if let asked {
            if let output, !isFolder { try asked.checkSuits(output) }
            format = asked
        } else if wanted.isEmpty {
            format = isOwner ? nil : .flac
        } else if isOwner, wanted == ownName?.fileExtension || wanted == whistle.audio.format {
            format = nil
        } else {
            let named: AudioFormat = try AudioFormat(named: wanted)
            format = isOwner && named.rawValue == whistle.audio.format ? nil : named
        }

        let stem: String = DownloadPlan.safe(ownName?.stem ?? whistle.title ?? "").nonEmpty ?? whistle.id.rawValue
        let ending: String =
            format?.rawValue ?? DownloadPlan.safe(ownName?.fileExtension ?? "").nonEmpty ?? whistle.audio.format
        target = output == "-" ? nil : isFolder ? (output ?? "") / "\(stem).\(ending)" : output
    }

    /// Someone else's title must not choose the folder, hide the file, or look like an option.
    private static func safe(_ name: String) -> String {
        let isUnsafe: (Character) -> Bool = {
            "/\\:*?\"<>|".contains($0) || $0.unicodeScalars.contains(where: \.steersTerminal)
        }
        var room: Int = 120
        let kept: String = String(name.map { isUnsafe($0) ? "_" : $0 }.drop { ".-~ ".contains($0) })
        return kept.prefix { character in
            room -= character.utf8.count
            return room >= 0
        }.trimmed
    }
}
