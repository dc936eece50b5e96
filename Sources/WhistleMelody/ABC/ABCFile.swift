import WhistleSystem

/// Reads a file of ABC notation (standard 2.1) for its melodies: each tune's melody voice, as it would be played.
package struct ABCFile {
    private var results: [Result<ParsedTune, TuneFault>] = []
    /// The file header's L:, M: and Q: lines, and its instructions about pitch.
    private var defaults: [ABCLine] = []
    private var tune: [ABCLine] = []
    private var tuneBytes: Int = 0
    private var isInTune: Bool = false
    private var hasKey: Bool = false
    private var hasMusic: Bool = false
    /// Between %%begintext and %%endtext, or their like.
    private var isInText: Bool = false
    /// The symbols that may still be played, or their worth in lines. Each tune has a limit of its own, but a file can hold many.
    private var effortLeft: Int

    private static let mostTuneBytes: Int = 500_000
    private static let mostEffort: Int = 30_000_000

    /// Every tune, or why it could not be read.
    package static func read(_ bytes: [UInt8], encoding: TextEncoding? = nil) -> [Result<ParsedTune, TuneFault>] {
        let file = DecodedText(bytes, declared: declaredEncoding(in: bytes), chosen: encoding)
        return read(utf8: Array(file.text.utf8)).map { $0.map { $0.withoutUnreadableText(in: file.encoding) } }
    }

    private static func declaredEncoding(in bytes: [UInt8]) -> TextEncoding? {
        let lines: [Substring] = String(decoding: bytes.prefix(65536), as: UTF8.self).lines
        let instructions: [String] = lines.filter { $0.hasPrefix("%%") || $0.hasPrefix("I:") }.map {
            $0.dropFirst(2).trimmed
        }
        return instructions.first { $0.hasPrefix("abc-charset") }.flatMap {
            TextEncoding(declaredAs: $0.trimmingPrefix("abc-charset").prefix { $0 != "%" })
        }
    }

    private static func read(utf8 bytes: [UInt8]) -> [Result<ParsedTune, TuneFault>] {
        var rest: ArraySlice<UInt8> = bytes[...]
        let separator: UInt8 = rest.contains(10) ? 10 : 13
        var file = ABCFile(effortLeft: min(mostEffort, 2_000_000 + 10 * bytes.count))
        var number: Int = 0
        while !rest.isEmpty {
            let line: ArraySlice<UInt8> = rest.prefix { $0 != separator }
            rest = rest.dropFirst(line.count + 1)
            number = number + 1
            if file.tuneBytes > mostTuneBytes, !line.starts(with: "X:".utf8) { continue }
            file.take(ABCLine(number: number, String(decoding: line.prefix(mostTuneBytes), as: UTF8.self).trimmed))
            if file.isInTune, line.count > mostTuneBytes { file.tuneBytes += line.count }
            file.effortLeft -= 5
            guard file.effortLeft >= 0 else {
                let reason: String =
                    "The file has too many notes or bad tunes, so the rest was left out. Split it."
                return file.results + [.failure(TuneFault(reason, line: number))]
            }
        }
        file.finishTune()
        return file.results
    }

    private init(effortLeft: Int) { self.effortLeft = effortLeft }

    private mutating func take(_ line: ABCLine) {
        let instruction: String? = line.field?.name == "I" ? line.field?.value.lowercased() : nil
        func marksBlock(_ edge: String) -> Bool {
            ["text", "ps", "svg", "ml", "js"].contains { instruction?.hasPrefix(edge + $0) == true }
        }
        let wasInText: Bool = isInText && line.field?.name != "X"
        isInText = wasInText ? !marksBlock("end") : marksBlock("begin")
        if wasInText || isInText { return }
        // Tunes copied from the web often lack their X: line.
        if line.field?.name == "X" || (line.field?.name == "T" && !isInTune) {
            finishTune()
            append(line)
            isInTune = true
        } else if line.isBlank {
            // A blank line ends a tune, but not one whose music has yet to begin.
            if hasKey, hasMusic { isInTune = false }
        } else if isInTune {
            if line.field != nil || !line.music.isEmpty { append(line) }
        } else if tune.isEmpty, let name: Character = line.field?.name, "LMQ".contains(name),
            line.text.utf8.count < 1000
        {
            defaults = defaults.filter { $0.field?.name != name } + [line]
        } else if tune.isEmpty, let instruction,
            instruction.hasPrefix("propagate") || instruction.includes("transpose"),
            instruction.utf8.count < 100, defaults.count < 10
        {
            defaults.append(line)
        } else if !tune.isEmpty, line.isPlainlyMusic {
            // Double spacing, as e-mail leaves it.
            append(line)
        }
    }

    private mutating func append(_ line: ABCLine) {
        hasKey = hasKey || line.field?.name == "K"
        hasMusic = hasMusic || line.field == nil
        tuneBytes += line.text.utf8.count + 1
        if tune.isEmpty || tuneBytes <= ABCFile.mostTuneBytes { tune.append(line) }
    }

    private mutating func finishTune() {
        guard let first: Int = tune.first?.number else { return }
        var performance = Performance()
        results.append(
            tuneBytes > ABCFile.mostTuneBytes
                ? .failure(TuneFault("It is more than \(ByteCount.text(ABCFile.mostTuneBytes)) of text.", line: first))
                : Result { () throws(TuneFault) in
                    try ABCTune(defaults + tune, firstLine: first, playedBy: &performance).parsed
                })
        // Even an empty tune takes memory, and a bad one a message.
        if case .success = results.last {
            effortLeft -= max(50, performance.effort)
        } else {
            effortLeft -= max(1000, performance.effort)
        }
        tune = []
        tuneBytes = 0
        hasKey = false
        hasMusic = false
    }
}
