/// One command, declared once. Parsing, help, completion and the manual page are all made from it.
struct Command: Sendable {
    /// One word, or two for a subcommand.
    let name: String
    let summary: String
    var details: String = ""
    var operands: [Operand] = []
    var options: [Option] = []
    /// Each is what follows "whistle".
    let examples: [String]
    let run: @Sendable (Session) async throws -> Void

    var usage: String {
        (["whistle", name] + operands.map(\.usage) + (options.isEmpty ? [] : ["[OPTIONS]"])).joined(separator: " ")
    }

    var subcommands: [Command] { Catalog.commands.filter { $0.name.hasPrefix(name + " ") } }

    var lastWord: String { String(name.split(separator: " ").last ?? "") }
}

/// What a shell should offer for a value.
enum Completion: Sendable, Equatable {
    case nothing
    case files
    case folders
    case words([String])

    var words: [String] {
        if case .words(let words) = self { words } else { [] }
    }
}

struct Operand: Sendable {
    enum Count: Sendable { case one, optional, oneOrMore, any }

    let name: String
    let count: Count
    let completion: Completion

    init(_ name: String, _ count: Count = .one, completing completion: Completion = .nothing) {
        self.name = name
        self.count = count
        self.completion = completion
    }

    var usage: String {
        switch count {
        case .one: name
        case .optional: "[\(name)]"
        case .oneOrMore: name + "..."
        case .any: "[\(name)...]"
        }
    }
}

struct Option: Sendable {
    let name: String
    let letter: Character?
    /// What help calls its value; nil for a flag.
    let value: String?
    let help: String
    let completion: Completion

    init(
        _ name: String, letter: Character? = nil, value: String? = nil, _ help: String,
        completing: Completion = .nothing
    ) {
        self.name = name
        self.letter = letter
        self.value = value
        self.help = help
        completion = completing
    }

    var spellings: [String] { (letter.map { ["-\($0)"] } ?? []) + ["--\(name)"] }

    var usage: String { spellings.joined(separator: ", ") + (value.map { " " + $0 } ?? "") }
}

extension Option {
    static let library: Option = Option(
        "library", value: "FOLDER|URL", "Use this library, here or on a server.", completing: .folders)
    static let actAs: Option = Option(
        "as", value: "NAME", "On a folder, act as this person.")
    static let json: Option = Option("json", "Print one JSON object a line.")
    static let quiet: Option = Option("quiet", letter: "q", "Print only results, warnings and errors.")
    static let help: Option = Option("help", letter: "h", "Show help.")
    static let version: Option = Option("version", "Show the version.")
    static let global: [Option] = [.library, .actAs, .json, .quiet, .help, .version]
}
