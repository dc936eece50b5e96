import Glibc
import TestSupport
import Testing
import WhistleKit

@Suite(.bounded)
struct CrashTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    /// Signals an import the moment it reports its first files, and returns all that it reported.
    /// Its report is larger than a pipe holds, so it cannot have finished.
    func interruptImport(with signal: Int32) async throws -> [ImportedFile] {
        try await offload { _ in
            var pipe = Optional(try File.pipe(name: "report"))
            let report = try #require(pipe?.reading)
            let process = try sandbox.start(
                ["\(Sandbox.program)", "import", "memos", "--json", "--as", "ada"], files: [1: #require(pipe?.writing)])
            pipe = nil
            _ = try report.waitUntilReadable(seconds: 120)
            process.send(signal)
            let text = String(decoding: try report.contents(limit: .max), as: UTF8.self)
            #expect(!process.wait())
            return try text.lines.dropLast().map { try JSON.decode(from: String($0)) }
        }
    }

    @Test(arguments: [SIGKILL, SIGINT])
    func anInterruptedImportKeepsWhatItReportedAndCarriesOn(signal: Int32) async throws {
        // More than one batch can hold, so that there is work left when the signal comes.
        let count = 600
        let clip = Clip.tone().wav.prefix(44 + 8200)
        for number in 0..<count {
            try sandbox.scratch.write(
                "memos/\(String(repeating: "x", count: 200))\(number).wav", clip + littleEndian(number, 2))
        }
        let reported = try await interruptImport(with: signal).compactMap(\.id)
        let stored = try await sandbox.whistles().map(\.id)
        #expect(!reported.isEmpty && Set(reported).isSubset(of: stored))
        #expect(try await sandbox.run("check").status == 0)

        try await sandbox.records(ImportedFile.self, ["import", "memos", "--as", "ada"])
        #expect(try await sandbox.whistles().count == count)
        #expect(
            try (sandbox.library / "assets").files().count == count && (sandbox.library / "staging").entries().isEmpty)
    }

    @Test func processesRacingOverOneRecordingLoseNothing() async throws {
        try sandbox.scratch.write("same.wav", Clip.tone().wav)
        let round = """
            for turn in 1 2 3; do
                id=$(whistle upload same.wav | head -c 12) && whistle gc && whistle check &&
                whistle download $id -o - | cmp - same.wav && whistle download $id --format flac -o - > /dev/null &&
                whistle delete $id --yes || exit 1
            done
            """
        try await withThrowingTaskGroup(of: Sandbox.Output.self) { group in
            for _ in 0..<5 { group.addTask { try await sandbox.shell(round) } }
            for try await output in group { #expect(output.status == 0, "\(output.errors)") }
        }
        try await sandbox.run("gc")
        #expect(try (sandbox.library / "assets").files().isEmpty)
    }

    @Test func simultaneousEqualGuessesBecomeOneSuggestion() async throws {
        let id = try await sandbox.post()
        _ = try await sandbox.shell("for n in {1..12}; do whistle suggest \(id) Song --as user$n & done; wait")
        #expect(try await sandbox.records(Suggestion.self, ["suggestions", id]).map(\.votes) == [12])
    }

    @Test func importShowsProgressAndFailsAtTheEndForOneBadFile() async throws {
        try sandbox.fillMemos(0..<2)
        try sandbox.scratch.write("memos/0 broken.wav", text: "no")
        let (succeeded, text) = try await Terminal(sandbox, "import", "memos").finish()
        #expect(
            !succeeded && text.includes("3 of 3 files, 0:00 left") && text.includes("2 imported")
                && text.includes("0 broken.wav"))
    }
}
