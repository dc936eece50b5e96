import WhistleHTTP
import WhistleKit

/// Messages in a room and comments on a whistle, which look alike.
extension PageContext {
    /// With `mayDeleteAny`, as the owner of the channel or the whistle.
    func messageList(_ messages: [Message], at path: String, mayDeleteAny: Bool = false) throws -> HTML {
        let rows: [HTML] = try messages.map { message in
            let about: HTML = "<span class=\"unseen\"> the message from \(message.author)</span>"
            let delete: HTML = Fragment.button(
                "\(message.posted == nil ? "Delete" : "Take out")\(about)", to: "/messages/delete",
                id: "delete-\(message.id)", style: "plain",
                fields: ["message": message.id.rawValue, "next": path])
            let clip: HTML = """
                \(with: message.clip, { "<div class=\"row\">\(Fragment.listen(to: $0.whistle, label: "the reply clip"))<span class=\"meta\">A clip of \(TimeSpan.clock($0.seconds))</span></div>" })
                """
            return try """
            <li id="message-\(message.id)"><div class="meta byline"><strong>\(Fragment.person(message.author))</strong>\(Fragment.time(message.createdAt))\(if: message.withheld == true, Fragment.withheld)\
            \(if: !message.yours, Fragment.report(message.id.rawValue, about: about, next: path))\(if: message.yours || mayDeleteAny, delete)</div>
            \(with: message.text, { "<p class=\"said\" dir=\"auto\">\($0)</p>" })\(clip)\(if: message.posted != nil, cards([message.posted].compactMap { $0 }))</li>
            """
        }
        return "<ol class=\"messages\">\(rows)</ol>"
    }
}

extension Fragment {
    /// For words that were written before their whistle had its present audience.
    static let withheld: HTML = "<span class=\"label\">Private</span>"

    static func report(_ id: String, about: HTML = "", next: String, style: String = "plain") -> HTML {
        "<a class=\"\(style)\" href=\"/report/\(id)?next=\(next.percentEncoded)\" rel=\"nofollow\">Report\(about)</a>"
    }

    /// A play button, or without scripts the browser's own player.
    static func listen(to id: Whistle.ID, label: String) -> HTML {
        let path: String = "\(Route.prefix)/whistles/\(id)/audio"
        return """
            <span role="group" aria-label="Listen to \(label)"><button type="button" class="play js-only" data-clip="\(path)" aria-label="Play"></button>\
            <audio class="no-js" controls preload="none" src="\(path)"></audio></span>
            """
    }

    static func hidden(_ name: String, _ value: String?) -> HTML {
        "\(with: value, { "<input type=\"hidden\" name=\"\(name)\" value=\"\($0)\">" })"
    }
}

extension Channel {
    var path: String { "/c/" + name.percentEncoded }
}
