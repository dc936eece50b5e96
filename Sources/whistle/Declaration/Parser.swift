import WhistleKit

/// One word of the command line, kept as bytes so that a file's name need not be UTF-8.
struct Argument: Sendable {
    let bytes: [UInt8]

    var text: String { String(decoding: bytes, as: UTF8.self) }
    var path: LocalPath { LocalPath(bytes: bytes) }

    /// For an operand that may be a file or an ID.
    func namesAFile() throws -> Bool {
        try SharedLink(text) == nil && (text.contains(where: "./".contains) || path.exists())
    }

    /// A lone dash and a negative number are operands.
    var looksLikeOption: Bool { bytes.count > 1 && text.hasPrefix("-") && Double(text) == nil }
}

/// Turns the command line into a command and its input. Options may come anywhere, until `--`.
struct Parser {
    enum Outcome {
        case version
        case help(Command?)
        case run(Input)
    }

    private var rest: ArraySlice<Argument>
    private var command: Command?
    private var operands: [Argument] = []
    private var values: [String: [Argument]] = [:]

    static func parse(_ arguments: [Argument]) throws -> Outcome {
        var parser = Parser(rest: arguments[...])
        var optionsHaveEnded: Bool = false
        while let argument: Argument = parser.rest.popFirst() {
            if optionsHaveEnded || !argument.looksLikeOption {
                try parser.take(word: argument)
            } else if argument.text == "--" {
                optionsHaveEnded = true
            } else {
                try parser.take(option: argument)
            }
        }
        if parser.values[Option.version.name] != nil { return .version }
        guard let command: Command = parser.command, parser.values[Option.help.name] == nil else {
            return .help(parser.command)
        }
        try parser.checkOperands(of: command)
        return .run(Input(command: command, operands: parser.operands, values: parser.values))
    }

    private init(rest: ArraySlice<Argument>) { self.rest = rest }

    private mutating func take(word: Argument) throws {
        guard let current: Command = command else {
            command = try Catalog.require(word.text)
            return
        }
        if current.operands.isEmpty, !current.subcommands.isEmpty {
            command = try Catalog.require("\(current.name) \(word.text)")
        } else {
            operands.append(word)
        }
    }

    private mutating func take(option argument: Argument) throws {
        let parts: [ArraySlice<UInt8>] = argument.bytes.split(
            separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false)
        let spelling = String(decoding: parts[0], as: UTF8.self)
        let attached: Argument? = parts.dropFirst().first.map { Argument(bytes: Array($0)) }
        let known: [Option] = (command?.options ?? []) + Option.global
        guard let option: Option = known.first(where: { $0.spellings.contains(spelling) }) else {
            let fallback: Advice =
                command == nil
                ? "Name the command first." : "\(seeHelp) Put -- before an operand that starts with a dash."
            throw Problem(
                .usage, "There is no option '\(spelling)'\(command.map { " for \($0.name)" } ?? "").",
                advice: Spelling.hint(for: spelling, among: known.map { "--" + $0.name }, otherwise: fallback))
        }
        guard let valueName: String = option.value else {
            guard attached == nil else { throw Problem(.usage, "\(spelling) takes no value.", advice: seeHelp) }
            values[option.name] = []
            return
        }
        // `--title --json` is a forgotten title, not a title.
        let nextIsOption: Bool = rest.first.map { next in known.contains { $0.spellings.contains(next.text) } } ?? false
        guard let value: Argument = attached ?? (nextIsOption ? nil : rest.popFirst()) else {
            throw Problem(.usage, "\(spelling) needs a value.", hint: "Write it as \(spelling) \(valueName).")
        }
        values[option.name, default: []].append(value)
    }

    private func checkOperands(of command: Command) throws {
        let required: [Operand] = command.operands.filter { $0.count == .one || $0.count == .oneOrMore }
        if let missing: Operand = required.dropFirst(operands.count).first {
            throw Problem(.usage, "\(command.name) needs \(missing.name).", hint: "Usage: \(command.usage)")
        }
        if command.operands.allSatisfy({ $0.count == .one || $0.count == .optional }),
            let extra: Argument = operands.dropFirst(command.operands.count).first
        {
            throw Problem(
                .usage, "\(command.name) did not expect '\(extra.text)'.",
                hint: "Put quotes around text that has spaces. Usage: \(command.usage)")
        }
    }

    private var seeHelp: Advice { "See \(command: command.map { "whistle help " + $0.name } ?? "whistle help")." }
}
