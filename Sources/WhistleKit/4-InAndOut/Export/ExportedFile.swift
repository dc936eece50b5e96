import FoundationEssentials

/// A whistle in a JSON export, with its recording.
struct ExportedFile: Sendable {
    typealias Record = ExportedRecord

    let found: FoundFile
    let record: Record

    private struct Heading: Decodable {
        let format: String
        let version: Int
    }

    private struct Document: Decodable { let whistles: [Record] }

    /// Finds the exports among the files, and takes out their records and their recordings.
    static func take(from files: inout [FoundFile]) throws -> [ExportedFile] {
        var exported: [ExportedFile] = []
        var used: Set<String> = []
        let homes: Set<LocalPath> = try foldersWithRecordings(among: files)
        let lists: [FoundFile] = files.filter {
            $0.verdict == nil && ($0.path.fileExtension == "json" || isNamedAsRecords($0.path))
        }
        refuseOtherFormats(among: &files, in: homes.subtracting(lists.map(\.wholePath.parent)))
        if lists.isEmpty { return [] }
        // As text, so that it is found though a Mac has respelled its accents.
        let byPath: [String: FoundFile] = Dictionary(files.map { ($0.wholePath.description, $0) }) { first, _ in first }
        for list in lists {
            guard
                let records: [Record] = try records(in: list, isBesideRecordings: homes.contains(list.wholePath.parent))
            else { continue }
            used.insert(list.wholePath.description)
            for record in records {
                let folder: LocalPath = list.wholePath.parent
                let name: String = record.facts.file ?? record.facts.id.rawValue
                let met: FoundFile? = byPath[(folder / name).description]
                var found = FoundFile(
                    path: met?.path ?? list.path.parent / name, folder: folder, relativePath: LocalPath(name))
                found.size = met?.size ?? 0
                if record.facts.file == nil || name.split(separator: "/").contains("..") {
                    found.verdict = found.result(
                        .failed, reason: "The export has no recording of whistle \(record.facts.id).")
                }
                used.insert(found.wholePath.description)
                exported.append(ExportedFile(found: found, record: record))
            }
        }
        files.removeAll { used.contains($0.wholePath.description) }
        // An export that was brought up to date still has the files of whistles that were deleted or renamed.
        let shelves: Set<[UInt8]> = Set(exported.map { ($0.found.folder / "recordings/").bytes })
        for index in files.indices where shelves.contains(where: files[index].wholePath.bytes.starts) {
            files[index].verdict = files[index].result(
                .skipped, reason: "It is in an export whose records do not list it.")
        }
        return exported
    }

    /// A download or an editor may have added to the name.
    private static func isNamedAsRecords(_ path: LocalPath) -> Bool {
        path.name.lowercased().hasPrefix("whistles") && path.name.lowercased().includes(".json")
    }

    /// The folders that are laid out as an export is.
    private static func foldersWithRecordings(among files: [FoundFile]) throws -> Set<LocalPath> {
        let candidates: Set<LocalPath> = Set(
            files.filter {
                isNamedAsRecords($0.path) || ExportFormat.all.contains(ExportFormat(rawValue: $0.path.fileExtension))
            }.map(
                \.wholePath.parent))
        return try candidates.filter { try ($0 / "recordings").status()?.kind == .folder }
    }

    /// Their recordings are imported, but not as if nothing were lost.
    private static func refuseOtherFormats(among files: inout [FoundFile], in homes: Set<LocalPath>) {
        let advice: [String: String] = [
            "whistles.csv": "Give it with --notes.", "whistles.xml": "Export again as JSON.",
            "whistles.plist": "Export again as JSON.",
        ]
        for (index, file) in files.enumerated() {
            guard let remedy: String = advice[file.path.name], homes.contains(file.wholePath.parent) else { continue }
            files[index].verdict = file.result(
                .failed, reason: "It holds an export's titles and answers, which were not brought back. \(remedy)")
        }
    }

    /// Nil for some other JSON.
    private static func records(in list: FoundFile, isBesideRecordings: Bool) throws -> [Record]? {
        let isNamedSo: Bool = isNamedAsRecords(list.path)
        // One that cannot be opened is reported with the ordinary files.
        let isMarked: Bool = (try? File(list.path).bytes(at: 0, count: 1000))?.offset(of: ExportFormat.marker) != nil
        guard isNamedSo || isMarked || isBesideRecordings else { return nil }
        let contents = DecodedText(try File(list.path).contents(limit: 2_000_000_000))
        let text: String = contents.text
        guard (isNamedSo && isBesideRecordings) || text.includes("\"\(ExportFormat.marker)\"") else { return nil }
        guard contents.isWhole else {
            throw Problem(
                .invalidInput,
                "The export '\(list.path)' is not \(contents.encoding), at line \(contents.firstBadLine).",
                hint: "Nothing was imported. Save it as UTF-8, or export again.")
        }
        do {
            let heading: Heading = try JSON.decode(from: text)
            guard heading.format == ExportFormat.marker || (isNamedSo && isBesideRecordings) else { return nil }
            guard heading.version <= ExportFormat.version else {
                throw Problem(
                    .newerLibrary, "'\(list.path)' is from a newer version of Whistle.",
                    hint: "Upgrade Whistle to import it.")
            }
            return try JSON.decode(Document.self, from: text).whistles
        } catch let error as DecodingError {
            throw Problem(
                .invalidInput, "The export '\(list.path)' is damaged\(error.place.map { ", at " + $0 } ?? "").",
                hint: "Nothing was imported. Export again, or import only its folder of recordings.")
        }
    }
}

extension DecodingError {
    fileprivate var place: String? {
        let path: [any CodingKey] =
            switch self {
            case .keyNotFound(let key, let context): context.codingPath + [key]
            case .typeMismatch(_, let context), .valueNotFound(_, let context): context.codingPath
            default: []
            }
        return path.map { $0.intValue.map { "[\($0)]" } ?? "." + $0.stringValue }.joined().nonEmpty
    }
}
