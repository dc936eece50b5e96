import WhistleHTTP
import WhistleKit

/// Messages in a room and comments on a whistle, which look alike.
extension PageContext {
    /// With `mayDeleteAny`, as the owner of the channel or the whistle.
    func messageList(_ messages: [Message], at path: String, mayDeleteAny: Bool = false) throws -> HTML {
        let rows: [HTML] = try messages.map { message in
            let parts: HTML = [
                byline(of: message, at: path, mayDelete: message.yours || mayDeleteAny),
                message.text.map { .quotation($0, style: "said") },
                message.clip.map(clip),
                try message.posted.map { try cards([$0]) },
            ]
            return .element("li", id: "message-\(message.id)", parts)
        }
        return .element("ol", style: "messages", HTML(rows))
    }

    private func byline(of message: Message, at path: String, mayDelete: Bool) -> HTML {
        let subject: String = " the message from \(message.author)"
        let delete: HTML = .action(
            "\(message.posted == nil ? "Delete" : "Take out")\(unseen: subject)", to: "/messages/delete",
            id: "delete-\(message.id)", style: "plain", fields: ["message": message.id.rawValue, "next": path])
        return .element(
            "div", style: "meta byline",
            [
                .element("strong", .person(message.author)), .time(message.createdAt),
                message.withheld == true ? .withheld : nil,
                message.yours ? nil : .reportLink(message.id.rawValue, about: subject, next: path),
                mayDelete ? delete : nil,
            ])
    }

    private func clip(_ clip: Message.Clip) -> HTML {
        .row([.listen(to: clip.whistle, label: "the reply clip"), .meta(["A clip of \(TimeSpan.clock(clip.seconds))"])])
    }
}

extension Channel {
    var path: String { Channel.path(of: name) }

    static func path(of name: String) -> String { "/c/" + name.percentEncoded }
}
