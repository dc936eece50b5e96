import TestSupport
import Testing
import WhistleKit

@Suite(.bounded)
struct DocumentationTests {
    /// Compiled here, the example could use `package` API by mistake. As a file of no package, it cannot.
    @Test func theExampleNeedsOnlyThePublicAPI() async throws {
        let example = projectRoot / "Tests/WhistleKitTests/Example.swift"
        #expect(
            try (projectRoot / "docs/programming/swift.md").readText().includes("```swift\n\(example.readText())```"))
        let libraries = projectRoot / "Sources/C"
        let modules =
            try libraries.entries().map { libraries / $0 }
            + [
                "Modules", "CArchive.build", "CConvolution.build", "CHTTPLibraries.build", "CMelodyScan.build",
                "CSpectrum.build", "CTags.build",
            ].map {
                LocalPath(CommandLine.arguments[0]).parent / $0
            }
        let arguments = ["-typecheck", "-swift-version", "6", "\(example)"] + modules.flatMap { ["-I", "\($0)"] }
        _ = try await offload { _ in try runTool("swiftc", arguments) }
    }

    @Test func everyLinkInTheManualLeadsToAFileAndAHeading() throws {
        let manual = try (projectRoot / "docs").files().filter { $0.fileExtension == "md" }
        for page in manual + [projectRoot / "README.md", projectRoot / "CONTRIBUTING.md"] {
            for link in try page.readText().split(separator: "](").dropFirst().map({ $0.prefix { $0 != ")" } }) {
                if link.hasPrefix("https:") { continue }
                let parts = link.split(separator: "#", omittingEmptySubsequences: false)
                let target = parts[0].isEmpty ? page : page.parent / String(parts[0])
                let anchors = try target.readText().lines.filter { $0.hasPrefix("## ") }.map { heading in
                    heading.dropFirst(3).lowercased().filter { $0.isLetter || $0.isNumber || $0 == " " }.replacing(
                        " ", with: "-")
                }
                #expect(parts.count == 1 || anchors.contains(String(parts[1])), "\(page): \(link)")
            }
        }
    }

    @Test func theExampleRuns() async throws {
        let scratch = try Scratch()
        let whistle = try await askAndAnswer(
            folder: scratch["library"], cache: scratch["cache"], clip: projectRoot / "Media/Samples/ode-to-joy.wav",
            copy: scratch["copy.mp3"])
        let hum = projectRoot / "Media/Samples/greensleeves.flac"
        var options = Library.Options()
        options.cache = DownloadCache(folder: scratch["cache"])
        #expect(
            try await nameTheTune(in: hum, using: Library.open(scratch["library"], options: options)) == "Greensleeves")
        #expect(whistle.answer?.title == "Ode to Joy" && whistle.title == "Found it")
        #expect(
            abs(try await RecordingFile(scratch["copy.mp3"]).inspect().audio.seconds - (whistle.audio?.seconds ?? 0))
                < 0.1)
    }
}
