import FoundationEssentials
import WhistleHTTP
import WhistleKit

/// The ways to hear of notices with the page closed: pushes to a device, and an Atom feed.
enum NoticeDelivery {
    static let endpoints: [Endpoint] = [
        .action("/account/devices/remove") { context in
            try context.ask(RemoveDevice(context.typed["device"].flatMap { Int($0) } ?? 0))
            return "/account#devices"
        },
        .showingSecret("/account/feed") {
            try AccountPage.render($0, feed: $0.requestContext.origin + $0.ask(IssueFeed()).path)
        },
        .action("/account/feed/revoke") { context in
            try context.ask(RevokeFeed())
            return "/account#feed"
        },
        Endpoint("GET", "/feed/{secret}") { .reply(try atom($0)) },
    ]

    /// A button that turns pushes on for this browser. Its script shows the part that applies.
    static func offer(_ label: String, _ context: PageContext, saysIfOn: Bool = true) throws -> HTML {
        let isOn: Bool = try context.ask(ListDevices()).contains(where: \.current)
        return """
            <div class="js-only push" data-push="\(try context.ask(DescribeLibrary()).pushKey ?? "")"\(if: isOn, " data-on")>
            <button type="button" class="primary"\(if: isOn, " hidden")>\(Icon.bell.html)\(label)</button>
            <p class="hint" role="status">\(if: isOn && saysIfOn, "This device is notified, even with the page closed.")</p></div>
            """
    }

    /// Their part of the account's page. `feed` is an address that has just been made.
    static func panels(_ context: PageContext, account: Account, feed: String?) throws -> HTML {
        let devices: [HTML] = try context.ask(ListDevices()).map { device in
            let stop: HTML = Fragment.button(
                "Turn off<span class=\"unseen\"> \(device.name)</span>", to: "/account/devices/remove",
                id: "device-\(device.id)", style: "small", fields: ["device": String(device.id)])
            return """
                <li><p>\(words: device.name)<br><span class="meta">\(if: device.current, "This one · ")Added \(Fragment.time(device.createdAt))</span></p>\(stop)</li>
                """
        }
        let hasFeed: Bool = account.hasFeed == true
        return """
            <section class="panel" id="devices"><h2>Notifications</h2>
            \(devices.isEmpty ? "<p class=\"hint\">No device is told of your notices with the page closed.</p>" : "<ul class=\"notices\">\(devices)</ul>" as HTML)
            \(try offer("Notify me on this device", context, saysIfOn: false))<p class="alert" role="alert"></p></section>
            <section class="panel" id="feed"><h2>Inbox feed</h2>
            <p class="hint">\(hasFeed ? "You have one, and whoever has its address can read your notices." : "Get your notices in a feed reader, from a secret address.")</p>
            \(with: feed, { "<p class=\"hint\">Copy it now, since it is not shown again.</p>\(Fragment.secretLink($0, label: "Your feed’s address"))" })
            <div class="row"><form method="post" action="/account/feed#feed"><button>\(hasFeed ? "Make a new address" : "Make a feed")</button></form>
            \(if: hasFeed, "<form method=\"post\" action=\"/account/feed/revoke\"><button>Revoke it</button></form>")</div></section>
            """
    }

    private static func atom(_ requestContext: RequestContext) throws -> HTTPResponse {
        let secret: String = requestContext.parameters["secret"] ?? ""
        let notices: [Notice] = try requestContext.library.notices(ofFeed: secret)
        let entries: [HTML] = notices.map {
            """
            <entry><id>urn:whistle:notice:\($0.id)</id><title>\($0.message.fitForXML)</title><updated>\($0.createdAt.isoText)</updated>
            <link href="\(requestContext.origin + $0.path)"/><summary>\($0.message.fitForXML)</summary></entry>
            """
        }
        let feed: HTML = """
            <?xml version="1.0" encoding="utf-8"?>
            <feed xmlns="http://www.w3.org/2005/Atom"><id>urn:whistle:feed:\(try Digest.of("feed " + secret).prefix(24))</id>
            <title>Your inbox at \(requestContext.policy.name.fitForXML)</title><author><name>Whistle</name></author><link href="\(requestContext.origin)/inbox"/>
            <updated>\((notices.first?.createdAt ?? Date()).isoText)</updated>\(entries)</feed>
            """
        let headers: HTTPResponse.Headers = [
            ("Content-Type", "application/atom+xml; charset=utf-8"), ("Cache-Control", "no-store"),
            ("Referrer-Policy", "no-referrer"), ("X-Robots-Tag", "noindex"),
        ]
        return HTTPResponse(200, headers: headers, body: .bytes(feed.bytes))
    }
}
