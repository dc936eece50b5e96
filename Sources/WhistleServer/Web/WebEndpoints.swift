import WhistleHTTP
import WhistleKit

extension Endpoint {
    static func page(
        _ path: String, cost: Route.Cost = .read, _ render: @escaping @Sendable (PageContext) throws -> WebPage
    ) -> Endpoint {
        Endpoint("GET", path) { requestContext in
            try requestContext.spend(cost)
            return try requestContext.answer(cost) {
                try PageContext(requestContext).respond(with: render(PageContext(requestContext)))
            }
        }
    }

    /// A part of a page, for a script to put in place.
    static func fragment(_ path: String, _ render: @escaping @Sendable (PageContext) throws -> HTML) -> Endpoint {
        Endpoint("GET", path) { requestContext in
            try requestContext.answer(.read) {
                HTTPResponse(html: try render(PageContext(requestContext)), isSecret: true)
            }
        }
    }

    static func action(
        _ path: String, cost: Route.Cost = .write, retry: (@Sendable (PageContext) throws -> WebPage)? = nil,
        _ work: @escaping @Sendable (PageContext) throws -> String
    ) -> Endpoint {
        Endpoint("POST", path) { requestContext in
            try requestContext.spend(cost)
            return try requestContext.readingBody { bytes in
                try requestContext.answer(cost) {
                    try PageContext(requestContext, form: Parameters(urlEncoded: bytes)).act(retry: retry, work)
                }
            }
        }
    }

    /// A form that comes with a recording.
    static func recordingAction(
        _ path: String, retry: @escaping @Sendable (PageContext) throws -> WebPage,
        _ post: @escaping @Sendable (ReceivedRecording, PageContext) throws -> String
    ) -> Endpoint {
        Endpoint("POST", path) { context in
            // A newcomer has no account until the nickname in the form has been read.
            try context.receivingRecording(isKept: context.account != nil || context.policy.signUp != .open) {
                recording in
                try PageContext(context, form: recording.fields).act(retry: retry) { try post(recording, $0) }
            }
        }
    }

    /// A form that makes a link. That is a secret, so it comes in the reply and not in an address.
    static func showingSecret(_ path: String, _ render: @escaping @Sendable (PageContext) throws -> WebPage) -> Endpoint
    {
        Endpoint("POST", path) { requestContext in
            try requestContext.spend(.write)
            return try requestContext.readingBody { bytes in
                try requestContext.answer(.write) {
                    let context = PageContext(requestContext, form: Parameters(urlEncoded: bytes))
                    return try context.respond(with: render(context))
                }
            }
        }
    }

    static let web: [Endpoint] = [
        StaticFiles.endpoints, AskPage.endpoints, WhistlePage.endpoints, GuessActions.endpoints, OwnerPages.endpoints,
        FeedPages.endpoints, ArchivePage.endpoints, SelectionPages.endpoints, UndoPages.endpoints,
        FolderImport.endpoints, TakesPage.endpoints, QueuePage.endpoints, GuesserPages.endpoints, InboxPages.endpoints,
        NoticeDelivery.endpoints,
        LoginPages.endpoints, AccountPage.endpoints, RoomPage.endpoints, ChannelPages.endpoints, SharePage.endpoints,
        [Comments.endpoint], ReportPage.endpoints, ModerationPages.endpoints, AdminPages.endpoints,
        PeoplePage.endpoints, InvitationPanel.endpoints, SitePages.endpoints, TunePages.endpoints, GuestPage.endpoints,
        MemoTable.endpoints, WebManifest.endpoints,
    ].flatMap { $0 }
}
