import WhistleKit

/// IDs on standard input: bare, or in the lines that `list` prints with or without `--json`.
enum PipedIDs {
    private struct Record: Decodable { let id: String? }

    static func read(_ file: File) throws -> [String] {
        try String(decoding: file.contents(limit: 1_000_000_000), as: UTF8.self).withoutByteOrderMark.lines.enumerated()
            .flatMap {
                index, line -> [String] in
                guard line.trimmed.hasPrefix("{") else {
                    // A row of `list` is its ID, a tab, and words that must not be taken for more IDs.
                    return line.trimmed.prefix { $0 != "\t" }.split { $0.isWhitespace || $0 == "\"" }.map(String.init)
                }
                guard let record: Record = try? JSON.decode(from: String(line)) else {
                    throw Problem(
                        .invalidInput, "Line \(index + 1) of standard input is not a whole JSON object.",
                        advice: "Give one ID or one object a line, as \(command: "whistle list") prints them.")
                }
                return record.id.map { [$0] } ?? []
            }
    }
}
