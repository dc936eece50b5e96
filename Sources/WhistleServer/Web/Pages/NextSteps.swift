import FoundationEssentials
import WhistleKit

/// What an administrator has yet to do to bring a site to life. Each step goes once it is done.
enum NextSteps {
    /// For how long the pages that they use every day show the steps. The dashboard always does.
    private static let newSeconds: Double = 14 * 86400

    static func forANewSite(_ context: PageContext) throws -> HTML? {
        guard context.isAdministrator, context.isClosedSite, let joined: Date = try context.ask(WhoAmI()).joinedAt,
            Date().timeIntervalSince(joined) < newSeconds
        else { return nil }
        return try panel(context)
    }

    static func panel(_ context: PageContext) throws -> HTML? {
        let isAlone: Bool = try context.ask(ListUsers(limit: 1)).next == nil
        let hasMusic: Bool = try context.ask(ListTunebooks()).contains { $0.name != Tunebook.starter }
        let isNotified: Bool = try !context.ask(ListDevices()).isEmpty || context.ask(WhoAmI()).hasFeed == true
        let invite: HTML = .form(
            to: "/admin/invite", style: "", [.hidden("uses", "20"), .button("Invite people", style: "small primary")])
        let steps: [HTML?] = [
            isAlone ? [.paragraph("Nobody else is here yet. One link lets twenty people join."), invite] : nil,
            hasMusic ? nil : step("The matcher knows only its starter tunes.", "Add music", to: "/tunes?adding=yes"),
            isNotified
                ? nil : step("Nothing reaches you with the page closed.", "Turn on notices", to: "/account#devices"),
            context.policy.contact == nil
                ? step("The login page cannot say how to reach you.", "Add a contact", to: "/admin/site") : nil,
        ]
        let remaining: [HTML] = steps.compactMap { $0 }
        return remaining.isEmpty
            ? nil : .panel("Next steps", id: "next-steps", .list(remaining, style: "notices ledger"))
    }

    private static func step(_ reason: HTML, _ label: HTML, to path: String) -> HTML {
        [.paragraph(reason), .link(label, to: path, style: "button small")]
    }
}
