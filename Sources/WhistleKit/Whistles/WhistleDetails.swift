import FoundationEssentials

/// Changes to what an owner says about a whistle. Nil leaves a detail as it is, and empty text clears it.
public struct WhistleChanges: Codable, Hashable, Sendable {
    public var title: String?
    public var comment: String?
    /// A genre's name, in any case and with any punctuation.
    public var genre: String?
    public var visibility: Visibility?
    /// Fields to set. Those not named stay, and an empty value removes one.
    public var fields: [String: String]?
    public var recordedAt: Date?
    /// A channel to put it in, which settles its visibility. Another visibility, or an empty name, takes it out.
    public var channel: String?
    /// Replaces a sealed whistle's details. A `Vault` makes it.
    package var envelope: String?

    /// Takes the details to change, and leaves the rest.
    public init(
        title: String? = nil, comment: String? = nil, genre: String? = nil, visibility: Visibility? = nil,
        fields: [String: String]? = nil, recordedAt: Date? = nil, channel: String? = nil
    ) {
        self.title = title
        self.comment = comment
        self.genre = genre
        self.visibility = visibility
        self.fields = fields
        self.recordedAt = recordedAt
        self.channel = channel
    }
}

/// The part of a whistle that edits change, and that a revision keeps.
struct WhistleDetails: Codable, Equatable {
    var title: String?
    var comment: String?
    var genre: String = GenreTable.unknown
    var visibility: Visibility
    var fields: [String: String] = [:]
    var recordedAt: Date?
    var envelope: String?
    var channel: String?

    /// These details with the changes checked and made.
    func applying(_ changes: WhistleChanges, in context: Context) throws -> WhistleDetails {
        var details: WhistleDetails = try applyingText(of: changes, limits: context.limits)
        if let genre = changes.genre {
            details.genre = try context.genres.require(genre.trimmed.nonEmpty ?? GenreTable.unknown)
        }
        try details.move(as: changes, in: context)
        guard changes.envelope == nil || envelope != nil else {
            throw Problem(
                .invalidInput, "A whistle can be sealed only as it is uploaded.", hint: "Upload it again with --seal.")
        }
        details.envelope = changes.envelope ?? envelope
        try details.checkSeal()
        return details
    }

    /// Back with its owner alone, unless it was public anyway.
    mutating func leaveChannel() {
        visibility = visibility.outsideItsChannel
        channel = nil
    }

    private mutating func move(as changes: WhistleChanges, in context: Context) throws {
        let named: String? = changes.channel?.trimmed
        if named == "" { leaveChannel() }
        if let named, !named.isEmpty, ChannelLookup.key(named) != channel.map(ChannelLookup.key) {
            let joined: StoredChannel = try context.channels.requireJoined(named)
            visibility = joined.visibility
            channel = joined.record.name
        }
        guard let wanted: Visibility = changes.visibility, wanted != visibility else { return }
        try wanted.require(among: Visibility.all, called: "visibility")
        guard named?.nonEmpty == nil else {
            throw Problem(
                .invalidInput,
                "A whistle in \(channel ?? "") is for \(visibility == .public ? "everyone" : "its members"), and cannot be \(wanted).",
                hint: "Leave out the visibility, or the channel.")
        }
        visibility = wanted
        channel = nil
    }

    /// The changes that need no library to check them, which are those that a seal covers.
    func applyingText(of changes: WhistleChanges, limits: Limits) throws -> WhistleDetails {
        var details: WhistleDetails = self
        if let title = changes.title { details.title = try limits.title(title, called: "title") }
        if let comment = changes.comment { details.comment = try limits.text(comment, called: "comment") }
        if let date = changes.recordedAt { details.recordedAt = Date(milliseconds: date.milliseconds) }
        for (name, value) in changes.fields ?? [:] {
            let name: String = try limits.requiredTitle(name, called: "field's name")
            details.fields[name] = try limits.text(value, called: "field '\(name)'")
        }
        // A whistle that is over a lowered limit can still be edited, so long as it does not grow.
        guard details.fields.count <= max(limits.fieldCount, fields.count) else {
            throw limits.refusal(
                .fieldCount, .limitExceeded,
                "A whistle can have \(limits.fieldCount) fields, not \(details.fields.count).",
                remedy: "Remove some")
        }
        return details
    }
}

extension Whistle {
    var details: WhistleDetails {
        WhistleDetails(
            title: title, comment: comment, genre: genre, visibility: visibility, fields: fields,
            recordedAt: recordedAt, envelope: envelope, channel: channel)
    }

    func with(_ details: WhistleDetails, revision: Int) -> Whistle {
        var copy: Whistle = self
        copy.title = details.title
        copy.comment = details.comment
        copy.genre = details.genre
        copy.visibility = details.visibility
        copy.fields = details.fields
        copy.recordedAt = details.recordedAt
        copy.revision = revision
        copy.envelope = details.envelope
        copy.channel = details.channel
        return copy
    }
}
