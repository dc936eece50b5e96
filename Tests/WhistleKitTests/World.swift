import TestSupport
import Testing

@testable import WhistleKit

/// A library of a test's own, as three people see it.
struct World {
    let scratch: Scratch
    let ada: Library
    var bo: Library { ada.acting(as: "bo") }
    var cy: Library { ada.acting(as: "cy") }
    private let clips = Locked(0)

    init(_ adjust: (inout Limits) -> Void = { _ in }) async throws {
        scratch = try Scratch()
        var options = Library.Options()
        options.cache = DownloadCache(folder: scratch["cache"])
        options.onWarning = { Issue.record("\($0)") }
        adjust(&options.limits)
        ada = try await Library.open(scratch["library"], as: "ada", options: options)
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
    func post(_ details: WhistleChanges = .init(), by person: Library? = nil, file: LocalPath? = nil) async throws
        -> Whistle
    {
        try await (person ?? ada).upload(Upload(file ?? clip(), details: details)).whistle
    }

    /// The library's files, apart from its database.
    func storedFiles() throws -> [LocalPath] {
        try scratch["library"].files().filter { !$0.name.hasPrefix("whistle.sqlite") }
    }

    func count(_ table: SQL) throws -> Int { try ada.database.read { try $0.count("SELECT count(*) FROM \(table)") } }
}

extension Library {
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
        try await importFiles(request) { progress in files.withLock { $0 += progress.files } }
        return files.withLock { $0 }
    }
}
