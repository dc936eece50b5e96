import WhistleKit

/// Every command, in the order that help shows them.
enum Catalog {
    static let summary: String = "the place to take a tune that is stuck in your head"

    static let groups: [(title: String, commands: [Command])] = [
        ("Ask", [.upload, .record, .identify, .importFiles]),
        ("Listen", [.list, .info, .play, .download, .convert]),
        ("Answer", [.guess, .suggest, .suggestions, .hear, .vote, .withdraw, .guesses, .leaders, .comment, .comments]),
        (
            "Talk and share",
            [
                .channels, .channelsList, .channelsCreate, .channelsJoin, .channelsLeave, .channelsInvite,
                .channelsMembers, .channelsRemove, .channelsDelete, .say, .messages, .unsay, .share, .unshare, .people,
                .findable, .report,
            ]
        ),
        ("Look after your whistles", [.accept, .reject, .merge, .correct, .reopen, .edit, .delete]),
        ("Keep an archive", [.takes, .imports, .importsUndo, .export, .backup, .backups, .restore, .migrate]),
        ("Stay told", [.follow, .unfollow, .inbox, .inboxRead, .inboxFeed, .devices, .devicesRemove, .watch]),
        (
            "Use a server",
            [
                .signup, .login, .logout, .whoami, .password, .rename, .profile, .deleteAccount, .copy, .sync, .outbox,
                .outboxRemove,
            ]
        ),
        (
            "Host a server",
            [
                .setup, .doctor, .serve, .site, .users, .usersAdd, .usersList, .usersRemove, .usersToken, .usersLink,
                .usersRecover, .usersDropHistory,
                .usersInvite,
                .usersInvitations, .usersUninvite, .usersRole, .stats, .moderate, .moderateHide, .moderateRestore,
                .moderateDismiss, .moderateBan, .moderateUnban, .moderateAbandoned, .moderateAccept, .moderateLog,
            ]
        ),
        (
            "Look after the library",
            [
                .tunes, .tunesAdd, .tunesScan, .tunesList, .tunesShow, .tunesEdit, .tunesRemove, .tunesExport, .check,
                .gc, .cache, .cacheClear,
                .genres,
                .genresAdd, .config, .configGet, .configSet, .configUnset,
            ]
        ),
        ("Learn", [.help, .completions, .manual]),
    ]

    static let commands: [Command] = groups.flatMap(\.commands)

    static var topLevel: [Command] { commands.filter { $0.name == $0.lastWord } }

    static func command(named name: String) -> Command? { commands.first { $0.name == name } }

    static func require(_ name: String) throws -> Command {
        if let command: Command = command(named: name) { return command }
        let habits: [String: String] = [
            "ls": "list", "rm": "delete", "remove": "delete", "add": "upload", "show": "info",
            "search": "list --search",
        ]
        throw Problem(
            .usage, "There is no command '\(name)'.",
            advice: habits[name].map { "Did you mean '\($0)'?" }
                ?? Spelling.hint(
                    for: name, among: commands.map(\.name), otherwise: "\(command: "whistle help") lists them."))
    }
}

extension Command {
    static let help: Command = Command(
        name: "help", summary: "Show how to use a command.", operands: [Operand("COMMAND", .any)],
        examples: ["help upload", "help config set"]
    ) { session in
        let name: String? = session.input.operands.map(\.text).joined(separator: " ").nonEmpty
        try session.console.print(Help.page(for: name.map(Catalog.require), width: session.console.textWidth))
    }

    static let completions: Command = Command(
        name: "completions", summary: "Print a completion script for bash, zsh or fish.",
        operands: [Operand("SHELL", completing: .words(["bash", "zsh", "fish"]))],
        examples: ["completions fish > ~/.config/fish/completions/whistle.fish"]
    ) { session in
        let scripts: [String: () -> String] = [
            "bash": Completions.bash, "zsh": Completions.zsh, "fish": Completions.fish,
        ]
        guard let script: String = scripts[session.input.operands[0].text]?() else {
            throw Problem(
                .usage, "There is no script for '\(session.input.operands[0].text)'.", hint: "Choose bash, zsh or fish."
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
