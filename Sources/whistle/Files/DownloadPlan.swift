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
        } else if isOwner, wanted == ownName?.fileExtension || wanted == whistle.audio?.format {
            format = nil
        } else {
            let named: AudioFormat = try AudioFormat(named: wanted)
            format = isOwner && named.rawValue == whistle.audio?.format ? nil : named
        }

        let stem: String = (ownName?.stem ?? whistle.title)?.safeFileName ?? whistle.id.rawValue
        let ending: String = format?.rawValue ?? ownName?.fileExtension.safeFileName ?? whistle.audio?.format ?? "audio"
        target = output == "-" ? nil : isFolder ? (output ?? "") / "\(stem).\(ending)" : output
    }
}
