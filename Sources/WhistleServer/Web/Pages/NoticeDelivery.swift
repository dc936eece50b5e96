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
            try AccountPage.render($0, feed: $0.requestContext.siteAddress + $0.ask(IssueFeed()).path)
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
        let key: String = try context.ask(DescribeLibrary()).pushKey ?? ""
        let state: String = isOn && saysIfOn ? "This device is notified, even with the page closed." : ""
        return """
            <div class="js-only push" data-push="\(key)"\("data-on", if: isOn)>
            <button type="button" class="primary"\("hidden", if: isOn)>\(Icon.bell.html)\(label)</button>
            <p class="hint" role="status">\(state)</p></div>
            """
    }

    /// Their part of the account's page. `feed` is an address that has just been made.
    static func panels(_ context: PageContext, account: Account, feed: String?) throws -> HTML {
        let devices: HTML = try [
            .list(
                context.ask(ListDevices()).map(row),
                ifEmpty: .hint("No device is told of your notices with the page closed.")),
            offer("Notify me on this device", context, saysIfOn: false), .alert(),
            .paragraph(.link("Choose what you are told of", to: "/following")),
        ]
        return [
            .panel("Notifications", id: "devices", devices),
            .panel("Inbox feed", id: "feed", feedControls(hasFeed: account.hasFeed == true, made: feed)),
        ]
    }

    private static func row(_ device: Device) -> HTML {
        let stop: HTML = .action(
            "Turn off\(unseen: " " + device.name)", to: "/account/devices/remove", id: "device-\(device.id)",
            fields: ["device": String(device.id)])
        return [
            .entry(
                "\(words: device.name)",
                facts: [device.current ? "This one" : nil, "Added \(HTML.time(device.createdAt))"]), stop,
        ]
    }

    private static func feedControls(hasFeed: Bool, made: String?) -> HTML {
        let purpose: HTML =
            hasFeed
            ? "You have one, and whoever has its address can read your notices."
            : "Get your notices in a feed reader, from a secret address."
        let address: HTML? = made.map {
            [.hint("Copy it now, since it is not shown again."), .linkToCopy($0, label: "Your feed’s address")]
        }
        let make: HTML = .form(
            to: "/account/feed#feed", style: "", .button(hasFeed ? "Make a new address" : "Make a feed"))
        let revoke: HTML = .form(to: "/account/feed/revoke", style: "", .button("Revoke it"))
        return [.hint(purpose), address, .row([make, hasFeed ? revoke : nil])]
    }

    private static func atom(_ requestContext: RequestContext) throws -> HTTPResponse {
        let secret: String = requestContext.parameters["secret"] ?? ""
        let notices: [Notice] = try requestContext.library.notices(ofFeed: secret)
        let entries: [HTML] = notices.map {
            """
            <entry><id>urn:whistle:notice:\($0.id)</id><title>\($0.message.fitForXML)</title>
            <updated>\($0.createdAt.isoText)</updated>
            <link href="\(requestContext.siteAddress + $0.path)"/><summary>\($0.message.fitForXML)</summary></entry>
            """
        }
        let feed: HTML = """
            <?xml version="1.0" encoding="utf-8"?>
            <feed xmlns="http://www.w3.org/2005/Atom"><id>urn:whistle:feed:\(try Digest.of("feed " + secret).prefix(24))</id>
            <title>Your inbox at \(requestContext.policy.name.fitForXML)</title>
            <author><name>Whistle</name></author><link href="\(requestContext.siteAddress)/inbox"/>
            <updated>\((notices.first?.createdAt ?? Date()).isoText)</updated>\(entries)</feed>
            """
        let headers: HTTPResponse.Headers = [
            ("Content-Type", "application/atom+xml; charset=utf-8"), ("Cache-Control", "no-store"),
            ("Referrer-Policy", "no-referrer"), ("X-Robots-Tag", "noindex"),
        ]
        return HTTPResponse(200, headers: headers, body: .bytes(feed.bytes))
    }
}
