/// Finds the file that a cell names, whatever its slashes, letter case or Unicode normalisation.
struct FileMatcher {
    private struct Candidate {
        let index: Int
        /// From the root.
        let parts: [String]
        /// How many of those are within the imported folder.
        let depth: Int
    }

    /// By their names in lower case. A recording's is there without its extension too.
    private var candidates: [String: [Candidate]] = [:]

    init(_ files: [FoundFile]) {
        for (index, file) in files.enumerated() where file.verdict == nil {
            let folder: [String] = FileMatcher.parts(of: file.folder.description)
            let within: [String] = FileMatcher.parts(of: file.relativePath.description)
            let isPlainlyAudio: Bool = FileSignature.unknown.claimsMedia(fileExtension: file.path.fileExtension)
            for name in [within.last, isPlainlyAudio ? file.path.stem.composed : nil].compactMap({ $0 }) {
                candidates[name.lowercased(), default: []].append(
                    Candidate(index: index, parts: folder + within.dropLast() + [name], depth: within.count))
            }
        }
    }

    /// The indexes of the files that fit best. More than one means that the cell is ambiguous.
    func files(named cell: String) -> [Int] {
        let typed: [String] = FileMatcher.parts(of: cell)
        let lower: [String] = typed.map { $0.lowercased() }
        let isFromElsewhere: Bool = cell.first.map("/\\~".contains) == true || typed.first?.last == ":"
        let scored: [(index: Int, score: Int)] = candidates[lower.last ?? "", default: []].compactMap { candidate in
            let shared: Int = zip(lower.reversed(), candidate.parts.reversed()).prefix { $0 == $1.lowercased() }.count
            // "day 2/a.wav" is not "day 1/a.wav". A longer path must hold all of the file's own within the folder.
            guard shared == typed.count || shared >= candidate.depth + (isFromElsewhere ? 0 : 1) else { return nil }
            let isWhole: Bool = shared >= candidate.depth
            let hasSameCase: Bool = typed.suffix(shared) == candidate.parts.suffix(shared)
            // Letter case settles only between whole paths: a bare name must be unique in any case.
            return (candidate.index, 4 * shared + (isWhole ? 2 : 0) + (isWhole && hasSameCase ? 1 : 0))
        }
        let best: Int? = scored.map(\.score).max()
        return scored.filter { $0.score == best }.map(\.index)
    }

    private static func parts(of path: String) -> [String] {
        path.composed.unicodeScalars.split { $0 == "/" || $0 == "\\" }.map { String($0) }.filter {
            $0 != "." && $0 != ".."
        }
    }
}
