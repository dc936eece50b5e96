import FoundationEssentials

extension WhistleDetails {
    /// These details with the changes checked and made.
    func applying(_ changes: WhistleChanges, in context: Context) throws -> WhistleDetails {
        var details: WhistleDetails = try applyingText(of: changes, limits: context.limits)
        if changes.clear?.contains(.genre) == true { details.genre = GenreTable.unknown }
        if let genre: String = changes.genre {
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

    /// The changes that need no library to check them, which are those that a seal covers.
    func applyingText(of changes: WhistleChanges, limits: Limits) throws -> WhistleDetails {
        var details: WhistleDetails = self
        for detail in changes.clear ?? [] { try details.clear(detail) }
        if let title: String = changes.title { details.title = try limits.title(title, called: "title") }
        if let comment: String = changes.comment { details.comment = try limits.text(comment, called: "comment") }
        if let date: Date = changes.recordedAt { details.recordedAt = Date(milliseconds: date.milliseconds) }
        if let question: Bool = changes.question { details.isQuestion = question }
        for (typedName, typedText) in changes.fields ?? [:] {
            var name: String = try limits.requiredTitle(typedName, called: "field's name")
            // A sheet's "Address" is kept as "address", and correcting it must not make a public twin.
            if details.privateFields != nil, case let known = details.spelling(ofField: name),
                details[field: known]?.isPrivate == true
            {
                name = known
            }
            let text: String? = try limits.text(typedText, called: "field '\(name)'")
            details[field: name] = text.map { Field(text: $0, isPrivate: self[field: name]?.isPrivate == true) }
        }
        // A whistle that is over a lowered limit can still be edited, so long as it does not grow.
        guard details.fields.count <= max(limits.fieldCount, fields.count) else {
            throw limits.refusal(
                .fieldCount, .limitExceeded,
                "A whistle can have \(limits.fieldCount) fields, not \(details.fields.count).", remedy: "Remove some")
        }
        if let shown: [String: Bool] = changes.shownFields { details.show(shown) }
        return details
    }

    /// Back with its owner alone, unless it was public anyway.
    mutating func leaveChannel() { placement = Placement(visibility: visibility.outsideItsChannel, channel: nil) }

    /// A name stands for its own field, and for any that differ from it only in case and are not named themselves.
    private mutating func show(_ shown: [String: Bool]) {
        let inAnyCase: [String: Bool] = Dictionary(shown.map { ($0.asHeading, $1) }) { $0 && $1 }
        for name in fields.keys {
            if let isShown: Bool = shown[name] ?? inAnyCase[name.asHeading] { self[field: name]?.isPrivate = !isShown }
        }
    }

    private mutating func clear(_ detail: WhistleDetail) throws {
        try detail.require(among: WhistleDetail.all, called: "detail that can be cleared")
        switch detail {
        case .title: title = nil
        case .comment: comment = nil
        case .recordedAt: recordedAt = nil
        case .fields: (fields, privateFields) = ([:], nil)
        default: break
        }
    }

    private mutating func move(as changes: WhistleChanges, in context: Context) throws {
        let named: String? = changes.channel?.trimmed
        if named == "" || changes.clear?.contains(.channel) == true { leaveChannel() }
        if let named, !named.isEmpty, ChannelLookup.key(named) != channel.map(ChannelLookup.key) {
            let joined: StoredChannel = try context.channels.requireJoined(named)
            placement = Placement(visibility: joined.visibility, channel: joined.record.name)
        }
        guard let wanted: Visibility = changes.visibility, wanted != visibility else { return }
        try wanted.require(among: Visibility.all, called: "visibility")
        guard named?.nonEmpty == nil else {
            throw Problem(
                .invalidInput,
                "A whistle in \(channel ?? "") is for \(visibility == .public ? "everyone" : "its members"), and cannot be \(wanted).",
                hint: "Leave out the visibility, or the channel.")
        }
        placement = Placement(visibility: wanted, channel: nil)
    }
}
