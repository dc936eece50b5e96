import WhistleClient
import WhistleCluster

/// What a running command has to hand: its arguments, the terminal, the settings and the library.
final class Session: Sendable {
    let input: Input
    let console: Console
    private let loadedSettings: Locked<Settings?> = Locked(nil)
    private let opened: Locked<[Library]> = Locked([])
    let descriptions: Locked<[ServerURL: DescribeLibrary.Response?]> = Locked([:])

    init(input: Input, console: Console) {
        self.input = input
        self.console = console
    }

    /// Runs the command. People copy a database without its log, so none is left with anything in it.
    func run() async throws {
        defer { for library in opened.withLock({ $0 }) { library.settle() } }
        try await input.command.run(self)
    }

    /// One that the command requires, counted from 0.
    func operand(_ index: Int) -> String { input.operands[index].text }

    /// Read on first use, so that a mistake in the file never blocks the command that would fix it.
    func settings() throws -> Settings {
        try loadedSettings.withLock { loaded in
            let settings: Settings = try loaded ?? SettingsFile().settings(warn: console.warn)
            loaded = settings
            return settings
        }
    }

    func cache() throws -> DownloadCache { DownloadCache(limit: try settings().cacheLimit) }

    func stores() throws -> Stores { try Stores(variables: wholeEnvironment()) }

    /// What to do about a library that is not there.
    enum IfMissing { case create, treatAsEmpty, failUnlessDefault, fail }

    /// With `readingOffline`, a whistle that this machine has seen can be read again with no connection.
    func library(ifMissing: IfMissing = .failUnlessDefault, forHost: Bool = false, readingOffline: Bool = false)
        async throws -> any WhistleService
    {
        switch try place(forHost: forHost) {
        case .folder(let chosen): try await open(chosen, ifMissing: ifMissing)
        case .server(let url): try remote(url, readingOffline: readingOffline)
        }
    }

    /// For the commands that need the folder itself.
    func hostsLibrary(ifMissing: IfMissing = .failUnlessDefault) async throws -> Library {
        try await open(hostsFolder(), ifMissing: ifMissing)
    }

    /// Nil for the default one.
    func hostsFolder() throws -> LocalPath? {
        let place: Place = try place(forHost: true)
        guard case .folder(let chosen) = place else {
            throw Problem(
                .invalidInput, "\(input.command.name) needs a library's folder, and \(place) is a server.",
                hint: "Run it where the folder is, with --library FOLDER.")
        }
        return chosen
    }

    private func open(_ chosen: LocalPath?, ifMissing: IfMissing) async throws -> Library {
        let folder: LocalPath = chosen ?? Library.defaultFolder
        var options = Library.Options()
        options.limits = try settings().limits
        options.cache = try cache()
        options.stores = try stores()
        options.hosting = try settings().server.hosting
        options.createsIfMissing = ifMissing == .create
        options.onWarning = { [console] in console.warn($0.description) }
        options.onIndexing = { [console] in console.status("Building an index, so that later searches are quick…") }
        do {
            let library: Library = try await Library.open(folder, as: input.text(.actAs), options: options)
            opened.withLock { $0.append(library) }
            return library
        } catch let problem as Problem
            where problem.code == .noLibrary && ifMissing != .fail && (chosen == nil || ifMissing == .treatAsEmpty)
        {
            return try Library.empty(at: folder, as: input.text(.actAs), options: options)
        }
    }

    /// The library for the files named by the operands. A mistyped name should not leave a new one behind.
    func libraryToFill(readingOffline: Bool = false) async throws -> any WhistleService {
        let hasSource: Bool = input.operands.contains { $0.text == "-" || (try? $0.path.status()) != nil }
        return try await library(
            ifMissing: hasSource && !input.has(.dryRun) ? .create : .treatAsEmpty, readingOffline: readingOffline)
    }

    /// The records named by the operands, where `-` stands for IDs on standard input.
    func ids<ID>(after skipped: Int = 0, _ resolve: (String) async throws -> ID) async throws -> [ID] {
        var ids: [ID] = []
        for operand in input.operands.dropFirst(skipped).map(\.text) {
            for typed in operand == "-" ? try PipedIDs.read(File.standardInput()) : [operand] {
                ids.append(try await resolve(typed))
            }
        }
        return ids
    }

    func forEachOperand(_ work: (Argument) async throws -> Void) async throws {
        try await forEach(input.operands, work)
    }

    /// One that fails is reported and does not stop the rest.
    func forEach<Item>(_ items: [Item], _ work: (Item) async throws -> Void) async throws {
        var hasFailed: Bool = false
        for item in items where !Task.isCancelled {
            do {
                try await work(item)
            } catch {
                console.report(Problem(error))
                hasFailed = true
            }
        }
        if hasFailed { throw AlreadyReported() }
    }

}

extension WhistleService {
    func whistleID(_ typed: String) async throws -> Whistle.ID {
        if let whole: Whistle.ID = Whistle.ID(rawValue: typed) ?? SharedLink(typed)?.id { return whole }
        return try await perform(ResolveWhistleID(typed))
    }

    func whistle(_ typed: String) async throws -> Whistle { try await perform(GetWhistle(whistleID(typed))) }

    func suggestionID(_ typed: String) async throws -> Suggestion.ID { try await perform(ResolveSuggestionID(typed)) }
}
