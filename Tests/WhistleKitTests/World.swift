import TestSupport
import Testing

@testable import WhistleKit

/// Runs each test of a suite twice: on a folder, and through a server. With a cluster, it runs once, on that.
/// These suites are the contract of `WhistleService`.
struct Contract: SuiteTrait, TestTrait, TestScoping {
    @TaskLocal static var isRemote = false

    var isRecursive: Bool { true }

    func provideScope(for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void)
        async throws
    {
        for isRemote in TestCluster.isRunning ? [true] : [false, true] {
            let store = TestCluster.isRunning ? "PostgreSQL and S3" : "a folder"
            let backEnd: Comment = isRemote ? "Through a server, on \(store)." : "On \(store), with no server."
            let labelling: IssueHandlingTrait = .compactMapIssues { issue in
                var issue = issue
                issue.comments.append(backEnd)
                return issue
            }
            try await labelling.provideScope(for: test, testCase: testCase) {
                do {
                    try await Contract.$isRemote.withValue(isRemote, operation: function)
                } catch let problem as Problem {
                    Issue.record(problem)
                }
            }
        }
    }
}

/// A client that returns only once the server has done the jobs that follow a request, as a folder does.
private struct Settled: WhistleService {
    let hosted: Hosted
    let client: any WhistleService

    init(_ hosted: Hosted, _ name: String) throws {
        self.hosted = hosted
        client = try hosted.client(name)
    }

    func perform<Asked: Request>(_ request: Asked) async throws -> Asked.Response {
        try await settled(client.perform(request))
    }

    func upload(_ upload: Upload) async throws -> UploadResult { try await settled(client.upload(upload)) }

    func download(_ download: Download) async throws -> DownloadedAudio { try await client.download(download) }

    func importFiles(_ request: Import, progress: @escaping @Sendable (ImportProgress) throws -> Void) async throws
        -> ImportSummary
    {
        try await settled(client.importFiles(request, progress: progress))
    }

    func watch(_ request: ListChanges, onChange: @escaping @Sendable (Change) throws -> Void) async throws {
        try await client.watch(request, onChange: onChange)
    }

    private func settled<Value>(_ value: Value) async throws -> Value {
        try #require(await eventually { hosted.server.hasFinishedJobs })
        return value
    }
}

/// A library of a test's own, as three people see it. Ada made it, and can be found by name.
struct World {
    let scratch: Scratch
    /// The folder, as ada, whichever way the people reach it.
    let library: Library
    let ada: any WhistleService
    let bo: any WhistleService
    let cy: any WhistleService
    let hosted: Hosted?
    private let clips = Locked(0)

    init(without unusedStore: String = "", _ adjust: (inout Limits) -> Void = { _ in }) async throws {
        var options = Library.Options()
        adjust(&options.limits)
        hosted = Contract.isRemote ? try await Hosted(limits: options.limits, without: unusedStore) : nil
        if let hosted {
            scratch = hosted.scratch
            library = hosted.library
            try await library.perform(SetFindable(true))
            ada = try Settled(hosted, "ada")
            bo = try Settled(hosted, "bo")
            cy = try Settled(hosted, "cy")
            return
        }
        scratch = try Scratch()
        options.cache = DownloadCache(folder: scratch["cache"])
        options.onWarning = { Issue.record("\($0)") }
        library = try await Library.open(scratch["library"], as: "ada", options: options)
        ada = library
        bo = library.acting(as: "bo")
        cy = library.acting(as: "cy")
        try await library.perform(SetFindable(true))
        for name in ["bo", "cy"] { try await library.perform(AddUser(name)) }
    }

    /// Writes a clip unlike any other in this world.
    func clip(_ name: String? = nil, seconds: Double = 0.6) throws -> LocalPath {
        let number = clips.withLock { count in
            count += 1
            return count
        }
        return try scratch.write(name ?? "clip\(number).wav", Clip.numbered(number, seconds: seconds).wav)
    }

    @discardableResult
    func post(_ details: WhistleChanges = .init(), by person: (any WhistleService)? = nil, file: LocalPath? = nil)
        async throws -> Whistle
    {
        try await (person ?? ada).upload(Upload(file ?? clip(), details: details)).whistle
    }

    /// The library's files, apart from its database. Objects in a bucket are fetched.
    func storedFiles() throws -> [LocalPath] {
        let fetched = try (library.assets.isLocal ? [] : library.assets.all()).map { id in
            try scratch.write("fetched/\(id.rawValue)", library.assets.open(id)?.contents(limit: .max) ?? [])
        }
        return try fetched + scratch["library"].files().filter { !$0.name.hasPrefix("whistle.sqlite") }
    }

    /// Flips a bit of a recording, wherever it is kept, and empties the caches that may hold a good copy.
    func damage(_ whistle: Whistle) throws {
        let id = try #require(AssetID(rawValue: whistle.audio?.sha256 ?? ""))
        let file = try #require(storedFiles().first { $0.name == id.rawValue })
        try file.flipLastBit()
        if !library.assets.isLocal { try TestCluster.overwrite("\(library.assets.name)/\(id.place)", with: file) }
        for name in ["cache", "ada-cache"] { try DownloadCache(folder: scratch[name]).clear() }
    }

    func count(_ table: SQL) throws -> Int {
        try library.database.read { try $0.count("SELECT count(*) FROM \(table)") }
    }
}

extension WhistleService {
    func ids(_ request: ListWhistles = ListWhistles()) async throws -> [Whistle.ID] { try await all(request).map(\.id) }

    @discardableResult
    func suggest(_ title: String, on whistle: Whistle, artist: String? = nil, note: String? = nil) async throws
        -> Suggestion
    {
        try await perform(AddSuggestion(to: whistle.id, title: title, artist: artist, note: note))
    }

    @discardableResult
    func edit(_ whistle: Whistle, _ changes: WhistleChanges, ifRevision: Int? = nil) async throws -> Whistle {
        try await perform(EditWhistles([whistle.id], changes: changes, ifRevision: ifRevision))[0]
    }

    func imported(_ request: Import) async throws -> [ImportedFile] {
        let files = Locked([ImportedFile]())
        _ = try await importFiles(request) { progress in files.withLock { $0 += progress.files } }
        return files.withLock { $0 }
    }

    func messages() async throws -> [String] { try await all(ListNotices()).map(\.message) }
}
