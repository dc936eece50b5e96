import WhistleKit

/// What a running command has to hand: its arguments, the terminal, the settings and the library.
final class Session: Sendable {
    let input: Input
    let console: Console
    private let loadedSettings: Locked<Settings?> = Locked(nil)

    init(input: Input, console: Console) {
        self.input = input
        self.console = console
    }

    /// Read on first use, so that a mistake in the file never blocks the command that would fix it.
    func settings() throws -> Settings {
        try loadedSettings.withLock { loaded in
            let settings: Settings = try loaded ?? SettingsFile().settings(warn: console.warn)
            loaded = settings
            return settings
        }
    }

    func cache() throws -> DownloadCache { DownloadCache(limit: try settings().cacheLimit) }

    /// What to do about a library that is not there.
    enum IfMissing { case create, treatAsEmpty, failUnlessDefault }

    func library(ifMissing: IfMissing = .failUnlessDefault) async throws -> Library {
        let chosen: LocalPath? = try chosenLibrary()
        let folder: LocalPath = chosen ?? Library.defaultFolder
        var options: Library.Options = Library.Options()
        options.limits = try settings().limits
        options.cache = try cache()
        options.createsIfMissing = ifMissing == .create
        options.onWarning = { [console] in console.warn($0.description) }
        do {
            return try await Library.open(folder, as: input.text(.actAs), options: options)
        } catch let problem as Problem where problem.code == .noLibrary && (chosen == nil || ifMissing == .treatAsEmpty)
        {
            return try Library.empty(at: folder, as: input.text(.actAs), options: options)
        }
    }

    /// The library for the files named by the operands. A mistyped name should not leave a new one behind.
    func libraryToFill() async throws -> Library {
        let hasSource: Bool = input.operands.contains { $0.text == "-" || (try? $0.path.status()) != nil }
        return try await library(ifMissing: hasSource && !input.has(.dryRun) ? .create : .treatAsEmpty)
    }

    /// The records named by the operands, where `-` stands for IDs on standard input.
    func ids<ID>(_ resolve: (String) async throws -> ID) async throws -> [ID] {
        var ids: [ID] = []
        for operand in input.operands.map(\.text) {
            for typed in operand == "-" ? try PipedIDs.read(File.standardInput()) : [operand] {
                ids.append(try await resolve(typed))
            }
        }
        return ids
    }

    /// One operand that fails is reported and does not stop the rest.
    func forEachOperand(_ work: (Argument) async throws -> Void) async throws {
        var hasFailed: Bool = false
        for operand in input.operands {
            do {
                try await work(operand)
            } catch {
                console.report(Problem(error))
                hasFailed = true
            }
        }
        if hasFailed { throw AlreadyReported() }
    }

    private func chosenLibrary() throws -> LocalPath? {
        let named: LocalPath? =
            try input.path(.library)
            ?? (environmentVariable("WHISTLE_LIBRARY") ?? settings().library).map(Settings.path)
        guard let named else { return nil }
        guard !named.bytes.isEmpty, !named.description.includes("://") else {
            throw Problem(
                .invalidInput, "The library '\(named)' is not a folder's path.", hint: "Name a folder on this machine.")
        }
        return named
    }
}

extension WhistleService {
    func whistleID(_ typed: String) async throws -> Whistle.ID {
        if let whole: Whistle.ID = Whistle.ID(rawValue: typed) { return whole }
        return try await perform(ResolveWhistleID(typed))
    }

    func whistle(_ typed: String) async throws -> Whistle { try await perform(GetWhistle(whistleID(typed))) }

    func suggestionID(_ typed: String) async throws -> Suggestion.ID { try await perform(ResolveSuggestionID(typed)) }
}
