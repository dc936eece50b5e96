import FoundationEssentials

/// What an owner says about a whistle: the part that edits change, and that a revision keeps.
/// Its keys are a stored format, so whatever is added must be optional.
struct WhistleDetails: Codable, Equatable {
    /// A field's text, with who may read it.
    struct Field: Equatable {
        var text: String
        var isPrivate: Bool
    }

    var title: String?
    var comment: String?
    var genre: String = GenreTable.unknown
    var visibility: Visibility
    var fields: [String: String] = [:]
    /// The names of those that only the owner sees, in order. Nil for none.
    var privateFields: [String]?
    var recordedAt: Date?
    var envelope: String?
    var channel: String?
    /// Nil for a question.
    var isOnlyToHear: Bool?

    var isQuestion: Bool {
        get { isOnlyToHear != true }
        set { isOnlyToHear = newValue ? nil : true }
    }

    subscript(field name: String) -> Field? {
        get { fields[name].map { Field(text: $0, isPrivate: privateFields?.contains(name) == true) } }
        set {
            fields[name] = newValue?.text
            let names: [String] =
                (privateFields ?? []).filter { $0 != name } + (newValue?.isPrivate == true ? [name] : [])
            privateFields = names.isEmpty ? nil : names.sorted()
        }
    }

    var shownFields: [String: String] {
        privateFields.map { names in fields.filter { !names.contains($0.key) } } ?? fields
    }

    /// A field's name as this whistle has it, given in any case.
    func spelling(ofField name: String) -> String {
        fields[name] != nil ? name : fields.keys.filter { $0.asHeading == name.asHeading }.min() ?? name
    }

    /// The changes that would give a new whistle these details.
    var asChanges: WhistleChanges {
        var changes = WhistleChanges(
            title: title, comment: comment, genre: genre, visibility: visibility, fields: fields,
            recordedAt: recordedAt,
            channel: channel)
        changes.shownFields = Dictionary(
            uniqueKeysWithValues: fields.keys.map { ($0, self[field: $0]?.isPrivate == false) })
        changes.question = isQuestion ? nil : false
        return changes
    }

    /// Each that is set, under the name of its column in a sheet.
    var texts: [String: String] {
        let texts: [String: String?] = [
            "title": title, "comment": comment, "genre": genre, "visibility": visibility.rawValue,
            "date": recordedAt?.isoText, "channel": channel, "private fields": privateFields?.joined(separator: ", "),
            "question": isQuestion ? nil : "no",
        ]
        return fields.reduce(into: texts.compactMapValues { $0 }) { $0["fields." + $1.key] = $1.value }
    }

    /// With an edit taken back, but for what has changed again since.
    func reverting(from after: WhistleDetails, to before: WhistleDetails) -> (details: WhistleDetails, isWhole: Bool) {
        var details: WhistleDetails = self
        var isWhole: Bool = true
        func revert<Value: Equatable>(_ detail: WritableKeyPath<WhistleDetails, Value>) {
            if self[keyPath: detail] == after[keyPath: detail] {
                details[keyPath: detail] = before[keyPath: detail]
            } else if before[keyPath: detail] != after[keyPath: detail],
                before[keyPath: detail] != self[keyPath: detail]
            {
                isWhole = false
            }
        }
        for text in [\WhistleDetails.title, \.comment, \.envelope] { revert(text) }
        revert(\.genre)
        revert(\.recordedAt)
        revert(\.isQuestion)
        revert(\.placement)
        for name in Set(before.fields.keys).union(after.fields.keys) { revert(\.[field: name]) }
        return (details, isWhole)
    }

    /// Who can hear it. The two parts change together.
    struct Placement: Equatable {
        let visibility: Visibility
        let channel: String?
    }

    var placement: Placement {
        get { Placement(visibility: visibility, channel: channel) }
        set { (visibility, channel) = (newValue.visibility, newValue.channel) }
    }
}

extension WhistleDetails {
    init(_ row: Row) throws {
        try self.init(
            title: row["title"], comment: row["comment"], genre: row["genre"], visibility: row["visibility"],
            fields: row.texts(in: "fields"), privateFields: (row["private_fields"] as StoredJSON<[String]>?)?.value,
            recordedAt: row["recorded_at"], envelope: row["envelope"], channel: row["channel_name"])
        isQuestion = try row["is_question"]
    }

    /// Without the channel, which a row holds by its number.
    var columns: SQL.Columns {
        get throws {
            try [
                "title": title, "title_key": WhistleOrder.titleKey(title), "comment": comment, "genre": genre,
                "visibility": visibility, "fields": StoredJSON(fields),
                "private_fields": privateFields.map(StoredJSON.init),
                "recorded_at": recordedAt, "envelope": envelope, "is_question": isQuestion,
            ]
        }
    }
}

extension Whistle {
    /// Those that the caller may see.
    var details: WhistleDetails {
        get {
            WhistleDetails(
                title: title, comment: comment, genre: genre, visibility: visibility, fields: fields,
                privateFields: privateFields?.isEmpty == false ? privateFields : nil, recordedAt: recordedAt,
                envelope: envelope, channel: channel, isOnlyToHear: question == false ? true : nil)
        }
        set {
            let isOwn: Bool = origin != nil
            title = newValue.title
            comment = newValue.comment
            genre = newValue.genre
            visibility = newValue.visibility
            fields = isOwn ? newValue.fields : newValue.shownFields
            privateFields = isOwn ? newValue.privateFields ?? [] : nil
            recordedAt = newValue.recordedAt
            envelope = newValue.envelope
            channel = newValue.channel
            question = newValue.isQuestion
        }
    }

    package var detailTexts: [String: String] { details.texts }

    func with(_ details: WhistleDetails, revision: Int) -> Whistle {
        var copy: Whistle = self
        copy.details = details
        copy.revision = revision
        return copy
    }
}

extension WhistleChanges {
    /// Whether it sets or clears the detail that has this key in `detailTexts`.
    package func names(_ key: String) -> Bool {
        let isNamed: [String: Bool] = [
            "title": title != nil, "comment": comment != nil, "genre": genre != nil, "visibility": visibility != nil,
            "date": recordedAt != nil || clear?.contains(.recordedAt) == true, "channel": channel != nil,
            "private fields": shownFields != nil, "question": question != nil,
        ]
        return isNamed[key] ?? (fields ?? [:]).keys.contains { "fields." + $0.asHeading == key.asHeading }
    }
}

extension String {
    /// In lower case, with single spaces.
    var asHeading: String { lowercased().split(whereSeparator: \.isWhitespace).joined(separator: " ") }
}
