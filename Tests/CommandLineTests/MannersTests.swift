import TestSupport
import Testing

@testable import WhistleKit
@testable import whistle

@Suite(.bounded)
struct MannersTests {
    var sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test(arguments: [
        ("lsit", "Did you mean 'list'?"), ("list --serach x", "Did you mean '--search'?"),
        ("unban bo", "Did you mean 'moderate unban'?"), ("help hostng", "'hosting'"),
        ("cache claer", "Did you mean 'cache clear'?"),
        ("upload", "upload needs FILE"), ("suggest abc Take Five", "Put quotes"), ("list --limit 0", "1 or more"),
        ("list --sort size", "newest, date, length"), ("edit abc", "nothing to change"),
        ("edit abc --title --json", "needs a value"),
        ("config set cache.limt 1", "Did you mean 'cache.limit'?"), ("config set cache.limit lots", "such as 200MB"),
        ("upload x --recorded 01/02/2024", "2026-03-01"), ("record", "--seconds"),
    ])
    func misuseExitsWithTwoAndSaysHowToFixIt(line: String, advice: String) async throws {
        let output = try await sandbox.shell("whistle \(line)")
        #expect(output.status == 2 && output.text.isEmpty && output.errors.includes(advice), "\(output.errors)")
    }

    @Test func everyCommandHasHelpAndExamplesThatParse() async throws {
        for command in Catalog.commands {
            #expect(!command.examples.isEmpty)
            let help = try await sandbox.shell("whistle \(command.name) --help").text
            #expect(
                command.options.allSatisfy { help.includes("--" + $0.name) }
                    && command.examples.allSatisfy(help.includes))
            for example in command.examples {
                let words = try await sandbox.shell("printf '%s\\n' " + example.prefix { !"|<>".contains($0) }).text
                    .trimmed.lines
                #expect(throws: Never.self, "\(example)") {
                    try Parser.parse(words.map { Argument(bytes: Array($0.utf8)) })
                }
            }
        }
    }

    @Test func helpFitsAScreenAndItsTopicsLeadToEveryCommand() async throws {
        let overview = try await sandbox.run("help").text.trimmed.lines
        #expect(overview.count <= 45 && overview.allSatisfy { $0.count <= 80 })
        var listed = ""
        for topic in Catalog.topics {
            #expect(Catalog.command(named: topic.name) == nil && overview.contains { $0.hasPrefix("  \(topic.name) ") })
            listed += try await sandbox.run("help", topic.name).text
        }
        let all = try await sandbox.run("help", "all").text
        #expect(Catalog.commands.allSatisfy { listed.includes("\n  \($0.name) ") && all.includes("\n  \($0.name) ") })
    }

    @Test func quietLeavesResultsWarningsAndErrors() async throws {
        try sandbox.fillMemos(0..<2)
        let preview = try await sandbox.run("import", "memos", "--dry-run").text
        #expect(preview.hasPrefix("new ") && !preview.includes("\nimported"))
        try sandbox.scratch.write(".config/whistle/config", text: "colour = blue")
        let output = try await sandbox.run("import", "memos", "-q")
        #expect(output.text == "2 imported, 0 duplicates, 0 skipped, 0 failed.\n")
        #expect(output.errors.hasPrefix("warning:") && output.errors.trimmed.lines.count == 1)
        #expect(try await sandbox.run("--quiet", "info", "zzzzzzzz").errors.includes("error:"))
        #expect(try await sandbox.run("list", "--quiet", "--ids").text.trimmed.lines.count == 2)
    }

    @Test(arguments: [
        ("cache.limit", "200MB # plenty", "200MB"), ("cache.limit", "200MB#plenty", "200MB"),
        ("player", "mpv # quiet", "mpv"),
        ("player", "# none", ""), ("player", "/opt/take #2/play", "/opt/take #2/play"),
        ("player", "'a # b' # c", "a # b"), ("player", "'mpv' # not 'vlc'", "mpv"),
    ])
    func aSettingMayHaveACommentAfterIt(key: String, written: String, value: String) async throws {
        try sandbox.scratch.write(".config/whistle/config", text: "\(key) = \(written)")
        #expect(try await sandbox.run("config", "get", key).text == value + "\n")
        try await sandbox.run("config", "set", key, value)
        #expect(try sandbox.scratch[".config/whistle/config"].readText().trimmed.hasSuffix(String(written.suffix(3))))
        #expect(try await sandbox.run("config", "get", key).text == value + "\n")
    }

    @Test func aConflictShowsOnlyWhatTheEditNamed() async throws {
        let id = try await sandbox.post(0, "--title", "First")
        try await sandbox.run("edit", id, "--as", "ada", "--title", "Second", "--comment", "Unrelated")
        let errors = try await sandbox.run("edit", id, "--as", "ada", "--title", "First", "--if-revision", "1").errors
        #expect(errors.includes("is now 'Second', and yours is 'First'") && !errors.includes("Unrelated"))
    }

    @Test func cacheAndGCSayHowMuchRoomTheyAreAbout() async throws {
        try sandbox.scratch.write(".cache/whistle/indexes/a/tunes/0", text: "12345")
        #expect(try await sandbox.run("cache", "--json").object()["indexBytes"] as? Int == 5)
        let id = try await sandbox.post()
        try await Library.open(sandbox.library).database.write {
            try $0.execute("CREATE TABLE filler AS SELECT zeroblob(1000000)")
            try $0.execute("DROP TABLE filler")
        }
        try await sandbox.run("edit", id, "--as", "ada", "--title", "Settled")
        #expect(try await sandbox.run("gc", "--json").object()["databaseBytes"] as? Int ?? 0 > 900_000)
    }

    @Test func theManualRendersWithoutWarnings() async throws {
        try requireTool("groff")
        let output = try await sandbox.shell("whistle manual | groff -man -ww -Tascii -P-cbou")
        #expect(output.status == 0 && output.errors.isEmpty)
        #expect(Catalog.commands.allSatisfy { output.text.includes("whistle " + $0.name) })
    }

    @Test(arguments: [
        ("sugg", ["suggest", "suggestions"]), ("--as list list --sor", ["--sort"]), ("list --sort t", ["title"]),
        ("cache c", ["clear"]),
        ("config set cache", ["cache.limit"]),
    ])
    func shellsComplete(typed: String, expected: [String]) async throws {
        try requireTool("fish")
        let bash = """
            source <(whistle completions bash); COMP_WORDS=(whistle $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _whistle; printf '%s\\n' "${COMPREPLY[@]}"
            """
        let fish =
            """
            whistle completions fish > w.fish; fish -N -c 'function whistle; end; source w.fish; \
            complete -C \"whistle $argv\"' -- \"$1\" | cut -f1
            """
        for script in [bash, fish] {
            #expect(try await sandbox.shell(script, [typed]).text.trimmed.lines.map(String.init).sorted() == expected)
        }
    }

    @Test func zshCompletes() async throws {
        try requireTool("zsh")
        try sandbox.scratch.write(
            "drive.zsh",
            text: """
                zmodload zsh/zpty; zpty shell zsh -fi
                zpty -w shell 'autoload compinit; compinit -uD; source ./_whistle; whistle() { print "<$*>" }'
                zpty -w shell $'whistle lis\\t--sor\\tt\\t'
                zpty -r shell line '*<list*>*'; print -r -- $line
                """)
        #expect(
            try await sandbox.shell("whistle completions zsh > _whistle; timeout 100 zsh -f drive.zsh").text.includes(
                "<list --sort title>"))
    }

    @Test(arguments: [30, 60, 120] as [UInt16])
    mutating func tablesFitTheTerminal(columns: UInt16) async throws {
        let id = try await sandbox.post(0, "--title", String(repeating: "茉莉花 long ", count: 20))
        sandbox.variables["NO_COLOR"] = "1"
        let lines = try await Terminal(sandbox, columns: columns, "list").finish().text.trimmed.lines
        #expect(
            lines.count == 2 && lines[1].hasPrefix(id)
                && lines.allSatisfy { $0.columns <= columns && !$0.contains("\u{1B}") })
    }

    @Test func colourIsForTerminalsOnly() async throws {
        try await sandbox.post()
        #expect(try await Terminal(sandbox, "list").finish().text.includes("\u{1B}[36m"))
        #expect(try await !sandbox.run("list").text.contains("\u{1B}"))
    }

    @Test mutating func nobodysTextCanSteerTheTerminal() async throws {
        let nasty = "a\u{1B}]0;x\u{7}\u{9B}2J\u{202E}\rb"
        let id = try await sandbox.post(0, "--title", nasty, "--comment", nasty, "--field", "\(nasty)=\(nasty)")
        try await sandbox.run("suggest", id, nasty, "--artist", nasty, "--note", nasty, "--as", nasty)
        try sandbox.scratch.write("memos/\(nasty).wav", text: "broken")
        try sandbox.allowOnly()
        for line in [
            "list", "list --json", "info \(id)", "play \(id)", "suggestions \(id)", "guess", "import memos",
            "upload memos/*",
        ] {
            let output = try await sandbox.shell("whistle \(line)")
            let shown = (output.text + output.errors).unicodeScalars.filter { $0 != "\n" && $0 != "\t" }
            #expect(String(shown).includes("2J") && !shown.contains(where: \.steersTerminal), "\(line)")
        }
        #expect(try await sandbox.whistles()[0].title == nasty)
    }

    @Test func aClosedPipeIsQuietAndStopsNoWork() async throws {
        try sandbox.fillMemos(0..<3)
        // The reader has gone before the program starts.
        let output = try await sandbox.shell(
            "exec > >(:); wait $!; whistle import memos --as ada && whistle list --as ada")
        #expect(output.status == 0 && !output.errors.includes("error"))
        #expect(try await sandbox.whistles().count == 3)
        #expect(try await sandbox.shell("whistle list --as ada > /dev/full").status == 1)
    }

    @Test func settingsKeepTheirCommentsAndNameABadLine() async throws {
        let file = try sandbox.scratch.write(
            ".config/whistle/config", text: "\u{FEFF}# Mine\r\nCache.Limit = \"2 MB\"\r\nlimits.page = many\r\n")
        #expect(try await sandbox.run("cache").errors.includes("line 3: limits.page cannot be 'many'"))
        #expect(try await sandbox.run("config", "set", "limits.page", "10").status == 0)
        #expect(try await sandbox.records(DownloadCache.Status.self, ["cache"])[0].limit == 2_000_000)
        #expect(try file.readText().hasPrefix("# Mine\n"))
    }

    @Test func theManualListsEverySetting() throws {
        let page = try (projectRoot / "docs/hosting/settings.md").readText()
        for setting in Setting.all {
            #expect(
                page.includes("| `\(setting.key)` |" + (setting.key.contains(".") ? " \(setting.defaultText) |" : "")),
                "\(setting.key)")
        }
    }
}
