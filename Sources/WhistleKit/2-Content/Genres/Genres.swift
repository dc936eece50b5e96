/// Lists the library's genres, by name.
public struct ListGenres: Request {
    public typealias Response = [String]

    public init() {}
}

extension ListGenres: ReadOperation {
    func run(in context: Context) throws -> [String] { try context.genres.all() }
}

/// Adds a genre and returns its name. If the library has it under another spelling, that one stays.
/// For administrators.
public struct AddGenre: Request {
    public typealias Response = String
    public let name: String

    public init(_ name: String) { self.name = name }
}

extension AddGenre: WriteOperation {
    func run(in context: Context) throws -> String {
        try context.access.requireAdministrator(to: "add genres")
        let name: String = try context.limits.requiredTitle(name, called: "genre")
        if let existing: String = GenreTable.find(name, among: try context.genres.all()) { return existing }
        try context.transaction.execute(.insert(into: "genre", ["name": name]))
        return name
    }
}

struct GenreTable {
    let transaction: any Transaction
    static let unknown: String = "Unknown"

    func all() throws -> [String] { try transaction.values("SELECT name FROM genre ORDER BY seq") }

    /// The genre that someone meant.
    func require(_ typed: String) throws -> String {
        let genres: [String] = try all()
        guard let genre: String = GenreTable.find(typed, among: genres) else {
            let choices: Advice = "Choose \(Spelling.list(genres)), or add it with \(command: "whistle genres add")."
            throw Problem(
                .invalidInput, "There is no genre '\(typed)'.",
                advice: Spelling.hint(for: typed, among: genres, otherwise: choices))
        }
        return genre
    }

    /// The nearest genre to a file's tag, such as Rock for "Indie Rock; Live".
    static func nearest(to tag: String, among genres: [String]) -> String {
        let parts: [Substring] = tag.split(whereSeparator: ";/,|".contains)
        // In English the last word names the family: blues rock is rock.
        let words: [Substring] = parts.flatMap { $0.split { !$0.isLetter && $0 != "&" }.reversed() }
        let aliases: [String: String] = ["rap": "Hip-Hop", "electronica": "Electronic", "ost": "Soundtrack"]
        return ([Substring(tag)] + parts + words).lazy.compactMap {
            find(String($0), among: genres) ?? aliases[$0.lowercased()]
        }.first ?? unknown
    }

    static func find(_ typed: String, among genres: [String]) -> String? {
        let wanted: String = key(typed)
        return genres.first { key($0) == wanted }
    }

    /// "R&B", "r 'n' b" and "R and B" are one genre.
    private static func key(_ name: String) -> String {
        let words: [Substring] = name.folded.split(separator: " ").map { $0 == "and" ? "n" : $0 }
        let key: String = String(words.joined().map { $0 == "&" ? "n" : $0 }).comparisonKey
        return key == "rhythmnblues" || key == "rb" ? "rnb" : key
    }
}

extension Context {
    var genres: GenreTable { GenreTable(transaction: transaction) }
}
