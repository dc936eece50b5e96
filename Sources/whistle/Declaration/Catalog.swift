import WhistleKit

/// Every command, in the order that help shows them.
enum Catalog {
    static let summary: String = "the place to take a tune that is stuck in your head"

    /// A group of commands, which `whistle help NAME` lists.
    struct Topic: Sendable {
        let name: String
        let summary: String
        let commands: [Command]
    }

    static let everyday: [Command] = [
        .identify, .record, .upload, .importFiles, .list, .play, .suggest, .accept, .tunesAdd, .backup, .serve,
    ]

    static let topics: [Topic] = [
        Topic(
            name: "whistles", summary: "Post, find, play, change and delete recordings.",
            commands: [.upload, .record, .identify, .list, .info, .play, .download, .convert, .edit, .delete]),
        Topic(
            name: "answers", summary: "Guess songs, and settle the guesses on your whistles.",
            commands: [
                .guess, .suggest, .suggestions, .hear, .vote, .withdraw, .guesses, .leaders,
                .accept, .reject, .merge, .correct, .reopen,
            ]),
        Topic(
            name: "talk", summary: "Comment, share, and talk in channels.",
            commands: [
                .comment, .comments, .share, .unshare, .people, .findable, .report, .say, .messages, .unsay,
                .channels, .channelsList, .channelsCreate, .channelsJoin, .channelsLeave, .channelsInvite,
                .channelsMembers, .channelsRemove, .channelsDelete,
            ]),
        Topic(
            name: "notices", summary: "Be told of new whistles and answers.",
            commands: [.follow, .unfollow, .inbox, .inboxRead, .inboxFeed, .devices, .devicesRemove, .watch]),
        Topic(
            name: "collecting", summary: "Import memos, teach it songs, and keep backups.",
            commands: [
                .importFiles, .imports, .importsUndo, .takes, .export, .backup, .backups, .restore,
                .tunes, .tunesAdd, .tunesScan, .tunesList, .tunesShow, .tunesEdit, .tunesRemove, .tunesExport,
            ]),
        Topic(
            name: "accounts", summary: "Log in to a server, and use it.",
            commands: [
                .signup, .login, .logout, .whoami, .password, .rename, .profile, .deleteAccount,
                .copy, .sync, .outbox, .outboxRemove,
            ]),
        Topic(
            name: "hosting", summary: "Run a site, and look after its people.",
            commands: [
                .setup, .doctor, .serve, .site, .stats, .migrate,
                .users, .usersAdd, .usersList, .usersRemove, .usersToken, .usersLink, .usersRecover,
                .usersDropHistory, .usersInvite, .usersInvitations, .usersUninvite, .usersRole,
                .moderate, .moderateHide, .moderateRestore, .moderateDismiss, .moderateBan, .moderateUnban,
                .moderateAbandoned, .moderateAccept, .moderateLog,
            ]),
        Topic(
            name: "upkeep", summary: "Check the library, free room, and change settings.",
            commands: [
                .check, .gc, .cache, .cacheClear, .genres, .genresAdd, .config, .configGet, .configSet, .configUnset,
                .help, .completions, .manual,
            ]),
    ]

    static let commands: [Command] = topics.flatMap(\.commands)

    static var topLevel: [Command] { commands.filter { $0.name == $0.lastWord } }

    static func command(named name: String) -> Command? { commands.first { $0.name == name } }

    static func require(_ name: String) throws -> Command {
        if let command: Command = command(named: name) { return command }
        let habits: [String: String] = [
            "ls": "list", "rm": "delete", "remove": "delete", "add": "upload", "show": "info",
            "search": "list --search",
        ].merging(topics.map { ($0.name, "help " + $0.name) }) { first, _ in first }
        let subcommand: String? = commands.first { $0.lastWord == name }?.name
        throw Problem(
            .usage, "There is no command '\(name)'.",
            advice: (habits[name] ?? subcommand).map { "Did you mean '\($0)'?" }
                ?? Spelling.hint(
                    for: name, among: commands.map(\.name) + topics.map(\.name),
                    otherwise: "\(command: "whistle help all") lists them."))
    }
}

extension Command {
    static let help: Command = Command(
        name: "help", summary: "Show how to use a command, or list the commands of a topic.",
        operands: [Operand("COMMAND|TOPIC", .any)],
        examples: ["help upload", "help config set", "help hosting", "help all"]
    ) { session in
        let name: String? = session.input.operands.map(\.text).joined(separator: " ").nonEmpty
        let width: Int = session.console.textWidth
        let topics: [Catalog.Topic] = Catalog.topics.filter { name == "all" || name == $0.name }
        try session.console.print(
            topics.isEmpty ? Help.page(for: name.map(Catalog.require), width: width) : Help.list(topics, width: width))
    }

    static let completions: Command = Command(
        name: "completions", summary: "Print a completion script for bash, zsh or fish.",
        operands: [Operand("SHELL", completing: .words(["bash", "zsh", "fish"]))],
        examples: ["completions fish > ~/.config/fish/completions/whistle.fish"]
    ) { session in
        let scripts: [String: () -> String] = [
            "bash": Completions.bash, "zsh": Completions.zsh, "fish": Completions.fish,
        ]
        guard let script: String = scripts[session.operand(0)]?() else {
            throw Problem(
                .usage, "There is no script for '\(session.operand(0))'.", hint: "Choose bash, zsh or fish."
            )
        }
        try session.console.print(script.lines.map { "\(String($0))" })
    }

    static let manual: Command = Command(
        name: "manual", summary: "Print the manual page, in roff.", examples: ["manual | man -l -"]
    ) { session in
        try session.console.print(Manual.lines().map { "\($0)" })
    }
}
