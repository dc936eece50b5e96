import TestSupport
import Testing
import WhistleSystem

/// What holds the page's markup, scripts and styles together, which no compiler sees.
@Suite(.bounded)
struct PageSourceTests {
    let folder = projectRoot / "Sources/WhistleServer"

    func text(ofFilesEndingIn ending: String) throws -> String {
        try folder.files().filter { $0.fileExtension == ending }.map { try $0.readText() }.joined(separator: "\n")
    }

    /// The letters and dashes after each `prefix`, as an attribute spells them, and what comes next.
    func names(after prefix: String, in text: String) -> [(name: String, rest: Substring)] {
        text.split(separator: prefix).dropFirst().map { part in
            let word = part.prefix { $0.isLetter || $0 == "-" }
            return (word.map { $0.isUppercase ? "-" + $0.lowercased() : "\($0)" }.joined(), part.dropFirst(word.count))
        }
    }

    @Test func theMarkupAndTheScriptsHaveTheSameDataNames() throws {
        let scripts = try text(ofFilesEndingIn: "js")
        let marked = Set(names(after: "data-", in: try text(ofFilesEndingIn: "swift")).map(\.name))
        let properties = names(after: "dataset.", in: scripts)
        let setByScripts = Set(
            (properties.filter { $0.rest.hasPrefix(" = ") } + names(after: "toggleAttribute(\"data-", in: scripts)).map(
                \.name))
        let used = Set(
            (properties + names(after: "data-", in: scripts + (try text(ofFilesEndingIn: "css")))).map(\.name))
        #expect(marked.count > 40)
        #expect(marked.subtracting(used) == [], "No script or style uses these.")
        #expect(used.subtracting(marked).subtracting(setByScripts) == [], "No markup has these.")
    }

}
