import CLinux
import Glibc
import WhistleKit
import WhistleServer

@main
enum Program {
    static let version: String = "0.3.0"

    static func main() async {
        // A closed pipe is handled where it is written to, so `whistle import … | head` still finishes its work.
        signal(SIGPIPE, SIG_IGN)
        // Likewise a file-size limit becomes an error to report.
        signal(SIGXFSZ, SIG_IGN)
        // mpg123 prints notes on damaged MP3s through stdio, and libsndfile offers no way to hush it.
        whistle_mute_stdio_errors()

        Passphrase.takeFromEnvironment()
        let arguments: [Argument] = (1..<Int(max(1, CommandLine.argc))).compactMap {
            CommandLine.unsafeArgv[$0].map { Argument(bytes: LocalPath(cString: $0).bytes) }
        }
        // A mistake in the other arguments is reported in the way that these ask for.
        let words: [String] = arguments.map(\.text).prefix { $0 != "--" }
        let console = Console(
            printsJSON: words.contains("--json"), isQuiet: words.contains(where: Option.quiet.spellings.contains))
        let status: Int32 = await run(arguments, console)
        Interruption.endIfInterrupted()
        // Not `exit`, whose handlers free the libraries' state under any thread that is still ending.
        _exit(status)
    }

    private static func run(_ arguments: [Argument], _ console: Console) async -> Int32 {
        do {
            if arguments.map(\.text) == [DecodeWorker.argument] {
                try DecodeWorker.main()
                return 0
            }
            switch try Parser.parse(arguments) {
            case .version: try console.print("whistle \(version)")
            case .help(let command): try console.print(Help.page(for: command, width: console.textWidth))
            case .run(let input): try await Session(input: input, console: console).run()
            }
            return 0
        } catch is AlreadyReported {
            return 1
        } catch {
            let problem = Problem(error)
            console.report(problem)
            return problem.code == .usage ? 2 : 1
        }
    }
}

/// Ends a command with a failure whose causes have been printed.
struct AlreadyReported: Error {}
