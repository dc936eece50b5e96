import WhistleKit

/// What `download` fetches of one whistle, and where it puts it.
struct DownloadPlan {
    /// Nil for the original.
    let format: OutputFormat?
    /// Nil for standard output.
    let target: LocalPath?

    /// `taken` holds, in lower case, the names that earlier whistles of the selection were given.
    init(_ whistle: Whistle, output: LocalPath?, format asked: OutputFormat?, isPart: Bool, taken: inout Set<String>)
        throws
    {
        let isFolder: Bool = try DownloadPlan.isFolder(output)
        let wanted: String = isFolder ? "" : output?.fileExtension ?? ""
        let ownName: LocalPath? = whistle.origin?.fileName.map { LocalPath($0) }
        let mayBeOriginal: Bool = whistle.origin != nil && !isPart
        if let asked {
            if let output, !isFolder { try asked.checkSuits(output) }
            format = asked
        } else if wanted.isEmpty {
            format = mayBeOriginal ? nil : .audio(.flac)
        } else if mayBeOriginal, wanted == ownName?.fileExtension || wanted == whistle.audio?.format {
            format = nil
        } else {
            let named = try OutputFormat(named: wanted)
            format = mayBeOriginal && named.fileExtension == whistle.audio?.format ? nil : named
        }

        let stem: String =
            ((ownName?.stem ?? whistle.title)?.safeFileName ?? whistle.id.rawValue) + (isPart ? " (part)" : "")
        let ending: String =
            format?.fileExtension ?? ownName?.fileExtension.safeFileName ?? whistle.audio?.format ?? "audio"
        let isFree: Bool = taken.insert("\(stem).\(ending)".lowercased()).inserted
        let name: String = isFree ? "\(stem).\(ending)" : "\(stem) (\(whistle.id)).\(ending)"
        let file: LocalPath? = isFolder ? (output ?? "") / name : output
        target = output == "-" ? nil : file
    }

    static func isFolder(_ output: LocalPath?) throws -> Bool {
        try output.map { try $0.description.hasSuffix("/") || $0.status()?.kind == .folder } ?? true
    }
}
