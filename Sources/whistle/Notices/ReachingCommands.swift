import WhistleClient

extension Option {
    fileprivate static let revoke: Option = Option("revoke", "Stop the address from working, and make no other.")
}

extension Command {
    static let devices: Command = Command(
        name: "devices", summary: "List the browsers that your notices are pushed to.",
        details: "Add one on the web page, under Account.", examples: ["devices", "devices remove 3"]
    ) { session in
        let devices: [Device] = try await session.library().perform(ListDevices())
        for device in devices {
            try session.console.show(
                device, ["\(device.id, .cyan)  \(device.name)  \("since \(device.createdAt.localText)", .dim)"])
        }
        if devices.isEmpty { session.console.note("You have none. Add one on the web page, under Account.") }
    }

    static let devicesRemove: Command = Command(
        name: "devices remove", summary: "Stop the pushes to a browser.", operands: [Operand("NUMBER")],
        examples: ["devices remove 3"]
    ) { session in
        guard let id: Int = Int(session.operand(0)) else {
            throw Problem(
                .usage, "A device is named by its number.", advice: "\(command: "whistle devices") lists them.")
        }
        let device: Device = try await session.library().perform(RemoveDevice(id))
        try session.console.show(device, ["\(device.name, .bold) gets no more pushes."])
    }

    static let inboxFeed: Command = Command(
        name: "inbox feed", summary: "Make a secret address at which a feed reader can have your inbox.",
        details: "It is shown once, and any earlier one stops working.", options: [.revoke],
        examples: ["inbox feed", "inbox feed --revoke"]
    ) { session in
        let service: any WhistleService = try await session.library()
        if session.input.has(.revoke) {
            let result: Revocation = try await service.perform(RevokeFeed())
            return try session.console.show(result, [result.revoked > 0 ? "Revoked." : "You had no feed."])
        }
        let feed: IssueFeed.Response = try await service.perform(IssueFeed())
        let link: String =
            try await session.address(of: service) + feed.path
        try session.console.show(JSONWithExtraKeys(feed, ["link": link]), ["\(link)"])
    }
}
