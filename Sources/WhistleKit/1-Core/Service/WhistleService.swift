/// Everything that one person can do with a library: `perform`, and the few calls that move audio.
/// Every failure is a `Problem`.
///
/// `Library` is one in a folder, and `RemoteLibrary` one on a server. Code that takes the protocol works on both:
///
///     func openQuestions(in service: some WhistleService) async throws -> [Whistle] {
///         try await service.all(ListWhistles(status: .open))
///     }
public protocol WhistleService: Sendable {
    /// Runs one request in one transaction.
    @discardableResult
    func perform<Asked: Request>(_ request: Asked) async throws -> Asked.Response

    /// Checks a recording and stores it as a new whistle.
    func upload(_ upload: Upload) async throws -> UploadResult

    /// Fetches a whistle's audio, verified.
    func download(_ download: Download) async throws -> DownloadedAudio

    /// Imports folders of recordings. `progress` is told of each file once its outcome is durable.
    /// Cancelling the task stops the import, and running it again carries on.
    func importFiles(_ request: Import, progress: @escaping @Sendable (ImportProgress) throws -> Void) async throws
        -> ImportSummary

    /// Reports each change after the request's token, and then each new one, until the task is cancelled or
    /// `onChange` throws.
    func watch(_ request: ListChanges, onChange: @escaping @Sendable (Change) throws -> Void) async throws
}

extension WhistleService {
    /// Visits the pages of a list in order, for as long as `visit` returns true.
    public func forEachPage<Asked: PagedRequest>(of request: Asked, _ visit: (Page<Asked.Item>) async throws -> Bool)
        async throws
    {
        var request: Asked = request
        repeat {
            let page: Page<Asked.Item> = try await perform(request)
            request.after = try await visit(page) ? page.next : nil
        } while request.after != nil
    }

    /// The items of every page.
    public func all<Asked: PagedRequest>(_ request: Asked) async throws -> [Asked.Item] {
        var items: [Asked.Item] = []
        try await forEachPage(of: request) { page in
            items += page.items
            return true
        }
        return items
    }
}
