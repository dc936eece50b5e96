import WhistleHTTP
import WhistleKit

/// What a reader can do with a whistle, apart from guessing. Its owner's next step is in sight, and the rest a press away.
struct WhistleTools {
    let whistle: Whistle
    let context: PageContext

    private var link: String { context.requestContext.siteAddress + whistle.path }
    private var sharePath: String { whistle.path + "/share" }
    private var isJustPosted: Bool { whistle.isOwn && context.query("posted") != nil }

    /// Whether its own link would let in someone who has no account.
    private var isOpenToOutsiders: Bool { !context.isClosedSite && [.public, .unlisted].contains(whistle.visibility) }

    func row() throws -> HTML {
        let step: HTML? = whistle.isOwn && (!isJustPosted || whistle.isMemo) ? nextStep : nil
        let rest: HTML = try [whistle.isOwn ? ownersTools : visitorsTools, followButton(), downloads]
        return .row(style: "tools", [step, .folded("More", style: "more", id: "more", .element("div", rest))])
    }

    private var isAskingOutside: Bool {
        !isOpenToOutsiders && whistle.isBeingAsked && context.policy.guestLinks == true
    }

    private var nextStep: HTML {
        if whistle.isMemo { return .link("Share with people", to: sharePath, style: "button small") }
        if isAskingOutside { return .link("Ask someone outside", to: sharePath, style: "button small") }
        return [.copyButton(link, style: "small"), .shareButton(link, style: "small")]
    }

    private var ownersTools: HTML {
        let publish: String =
            "/mine/publish" + Parameters([("id", whistle.id.rawValue), ("next", whistle.path)]).queryText
        let guests: HTML? = context.policy.guestLinks == true ? .link("Guest link", to: sharePath + "#guests") : nil
        return [
            .link("Edit", to: whistle.path + "/edit"), .link("Trim", to: whistle.path + "/trim"),
            whistle.isMemo ? .link("Publish", to: publish) : nil, isAskingOutside ? .copyButton(link) : guests,
            channelLink,
            .link("Delete", to: whistle.path + "/delete"),
        ]
    }

    private var visitorsTools: HTML {
        let giveUp: HTML = .form(
            to: whistle.path + "/unshare", style: "",
            [.hidden("user", context.ownName), .hidden("next", "/shared"), .button("Remove from Shared")])
        return [
            whistle.isMemo ? giveUp : [.copyButton(link), .shareButton(link)], channelLink,
            .reportLink(whistle.id.rawValue, next: whistle.path, style: ""),
        ]
    }

    private var channelLink: HTML? { whistle.channel.map { .link("Open the channel", to: Channel.path(of: $0)) } }

    private var downloads: HTML {
        let sound: String = whistle.isOwn ? whistle.apiPath + "/original" : whistle.audioPath
        let notes: [HTML] = NoteFormat.all.map { format in
            let address: String = "\(whistle.apiPath)/notes?format=\(format.rawValue)"
            return .link("Notes as \(format.rawValue.uppercased())", to: address, attributes: "rel=\"nofollow\"")
        }
        return [
            .link("Download", to: sound, attributes: "download=\"whistle-\(whistle.id)\""), whistle.videoLink(),
            HTML(notes),
        ]
    }

    func followButton() throws -> HTML {
        guard context.isSignedIn, !(whistle.isMemo && whistle.isOwn) else {
            return "<div id=\"following\" hidden></div>"
        }
        let follows: Bool = try context.ask(IsFollowing(whistle.id))
        let button: HTML = .action(
            follows ? "Unfollow" : "Follow", to: follows ? "/unfollow" : "/follow", id: "follow", style: "",
            fields: ["whistle": whistle.id.rawValue, "next": whistle.path])
        return .element("div", id: "following", button)
    }

    /// What became of a whistle that has just been posted, and how to get it heard.
    func receipt() throws -> HTML? {
        guard isJustPosted else { return nil }
        let account: Account = try context.ask(WhoAmI())
        let hasOneWayIn: Bool = !account.hasPassword && account.logins == 1 && !context.requestContext.isLoggedInByProxy
        let password: HTML = .link("set a password", to: "/account")
        return .element(
            "div", style: "note",
            [
                .paragraph("<strong>\(verdict)</strong> \(audience)"), whistle.isMemo ? nil : waysToPassItOn,
                whistle.isBeingAsked ? try NoticeDelivery.offer("Tell me when someone guesses", context) : nil,
                hasOneWayIn ? .hint("Only this browser knows you. To keep your whistles, \(password).") : nil,
            ])
    }

    private var verdict: String {
        switch context.query("posted") {
        case "before": "You already had this recording, so it is as it was."
        case "twin":
            "It is the same recording as a private whistle of yours, so it is private too. Edit it to ask people."
        default: whistle.isMemo ? "Saved." : whistle.answer == nil ? "Posted." : "Posted as solved."
        }
    }

    private var audience: String {
        if whistle.isMemo { return "Only you can hear it." }
        if whistle.answer != nil { return "The matcher has learnt from it." }
        if whistle.question == false { return "" }
        if !context.isClosedSite {
            return "Send this link to someone who might know. Guesses appear here as they come."
        }
        return
            (whistle.visibility == .public
            ? "The other members are told of it." : "Send this link to a member who might know.")
            + " Guesses appear here as they come."
    }

    private var waysToPassItOn: HTML {
        let field: HTML = "<input readonly value=\"\(link)\" aria-label=\"The link to share\">"
        let needsLink: Bool = !isAskingOutside || whistle.visibility == .unlisted
        let linkParts: HTML = [field, .copyButton(link, style: "small"), .shareButton(link, style: "small")]
        return .row([needsLink ? linkParts : nil, isAskingOutside ? nextStep : nil])
    }
}

extension Whistle {
    func videoLink(style: String = "") -> HTML {
        let attributes: HTML = "download=\"whistle-\(id).mp4\" rel=\"nofollow\""
        return .link("Download as a video", to: audioPath + "?format=mp4", style: style, attributes: attributes)
    }
}
