import TestSupport
import Testing
import WhistleSystem

/// The rules in docs/internals/architecture.md, which the compiler cannot hold within one module.
@Suite(.bounded)
struct ArchitectureTests {
    struct Source {
        let tier: Int
        let folder: String
        let name: String
        /// Without its comments.
        let code: String
    }

    static let knowEveryTier = ["Context", "Routes", "WhistleService", "Followers", "Library", "Library+Jobs"]

    let sources: [Source]

    init() throws {
        sources = try (projectRoot / "Sources/WhistleKit").files().filter { $0.parent.name != "WhistleKit" }.map {
            let lines = try $0.readText().lines.filter { !$0.trimmed.hasPrefix("//") }
            return Source(
                tier: try #require(Int($0.parent.parent.name.prefix(1)), "\($0) is in no tier"),
                folder: $0.parent.name, name: String($0.name.dropLast(".swift".count)),
                code: lines.joined(separator: "\n"))
        }
    }

    func words(in text: some StringProtocol) -> [String] {
        text.utf8.split { !Character(Unicode.Scalar($0)).isLetter && $0 != UInt8(ascii: ".") }
            .compactMap { $0.first == UInt8(ascii: ".") ? nil : $0.split(separator: UInt8(ascii: ".")).first }
            .map { String(decoding: $0, as: UTF8.self) }
    }

    @Test func noFolderUsesATypeFromALaterTier() throws {
        var homes: [String: Int] = [:]
        for source in sources {
            for line in source.code.lines where line.first != " " && !line.hasPrefix("private") {
                let declared = words(in: line).drop { !["struct", "class", "enum", "protocol"].contains($0) }
                if let name = declared.dropFirst().first { homes[name] = source.tier }
            }
        }
        homes["Item"] = nil  // It also names what a page holds.
        #expect(homes["Whistle"] == 2 && homes["Backup"] == 4)
        for source in sources where !Self.knowEveryTier.contains(source.name) {
            let unquoted = source.code.split(separator: "\"", omittingEmptySubsequences: false).enumerated().filter {
                $0.offset % 2 == 0
            }
            let later = Set(unquoted.flatMap { words(in: $0.element) }).filter { homes[$0, default: 0] > source.tier }
            #expect(later == [], "\(source.folder)/\(source.name)")
        }
    }

    @Test func everySuiteHasATimeLimit() throws {
        let files = try (projectRoot / "Tests").files().filter { $0.name.hasSuffix("Tests.swift") }
        #expect(try files.count > 50 && files.filter { try !$0.readText().includes(".bounded") } == [])
    }

    func swiftFiles(in folder: String) throws -> [LocalPath] {
        try (projectRoot / folder).files().filter { $0.fileExtension == "swift" }
    }

    @Test(arguments: ["Sources", "Tests", "scripts"])
    func noLineOfSwiftIsOver140Columns(folder: String) throws {
        for file in try swiftFiles(in: folder) {
            #expect(try file.readText().lines.filter { $0.count > 140 } == [], "\(file)")
        }
    }

    /// A script, or the web page, knows of a hint's command only if its problem has it apart.
    @Test(arguments: ["WhistleKit", "WhistleClient", "whistle"])
    func noHintLosesItsCommand(module: String) throws {
        for file in try swiftFiles(in: "Sources/\(module)") {
            let hints = try file.readText().lines.filter { $0.includes("hint: ") }
            #expect(hints.filter { $0.includes("`") || $0.includes("problem.hint") } == [], "\(file)")
        }
    }

    @Test(arguments: [
        "whistle": ["WhistleTable", "NotedCells", "ImportMemory", "NewID"], "share": ["WhistleTable"],
        "suggestion": ["SuggestionTable"], "vote": ["VoteTable"], "message": ["MessageTable", "WhistleTable"],
        "channel": ["ChannelTable"], "membership": ["ChannelTable"], "change": ["ChangeLog"],
    ])
    func onlyItsTableWritesARecord(table: String, writers: [String]) {
        let writes = ["INSERT INTO \(table) ", "UPDATE \(table) ", "DELETE FROM \(table) ", "into: \"\(table)\""]
        let found = sources.filter { $0.folder != "Schema" && writes.contains(where: $0.code.includes) }
        #expect(Set(found.map(\.name)) == Set(writers))
    }
}
