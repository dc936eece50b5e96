import WhistleHTTP
import WhistleKit

extension Endpoint {
    static func page(_ path: String, cost: Route.Cost = .read, _ render: @escaping @Sendable (Screen) throws -> WebPage)
        -> Endpoint
    {
        Endpoint("GET", path) { visit in
            try visit.spend(cost)
            return try visit.answer(cost) { try Screen(visit).respond(with: render(Screen(visit))) }
        }
    }

    /// A part of a page, for a script to put in place.
    static func fragment(_ path: String, _ render: @escaping @Sendable (Screen) throws -> HTML) -> Endpoint {
        Endpoint("GET", path) { visit in
            try visit.answer(.read) { HTTPResponse(html: try render(Screen(visit)), isSecret: true) }
        }
    }

    static func action(
        _ path: String, cost: Route.Cost = .write, retry: (@Sendable (Screen) throws -> WebPage)? = nil,
        _ work: @escaping @Sendable (Screen) throws -> String
    ) -> Endpoint {
        Endpoint("POST", path) { visit in
            try visit.spend(cost)
            return try visit.readingBody { bytes in
                try visit.answer(cost) {
                    try Screen(visit, form: Parameters(urlEncoded: bytes)).act(retry: retry, work)
                }
            }
        }
    }

    /// A form that makes a link. That is a secret, so it comes in the reply and not in an address.
    static func showingSecret(_ path: String, _ render: @escaping @Sendable (Screen) throws -> WebPage) -> Endpoint {
        Endpoint("POST", path) { visit in
            try visit.spend(.write)
            return try visit.readingBody { bytes in
                try visit.answer(.write) {
                    let screen: Screen = Screen(visit, form: Parameters(urlEncoded: bytes))
                    return try screen.respond(with: render(screen))
                }
            }
        }
    }

    static let web: [Endpoint] = [
        StaticFiles.endpoints, AskPage.endpoints, WhistlePage.endpoints, GuessActions.endpoints, OwnerPages.endpoints,
        FeedPages.endpoints, ArchivePage.endpoints, SelectionPages.endpoints, FolderImport.endpoints,
        TakesPage.endpoints, QueuePage.endpoints, GuesserPages.endpoints, InboxPages.endpoints, Reaching.endpoints,
        LoginPages.endpoints, AccountPage.endpoints, RoomPage.endpoints, ChannelPages.endpoints, SharePage.endpoints,
        [Comments.endpoint], ReportPage.endpoints, ModerationPages.endpoints, AdminPages.endpoints,
        PeoplePage.endpoints, SitePages.endpoints, TunePages.endpoints,
    ].flatMap { $0 }
}
