/// A whistle's row: the record as the caller may see it, and the keys that stay inside the library.
struct StoredWhistle: Sendable {
    let seq: Int
    let owner: Int
    let channel: Int?
    let asset: AssetID
    let bytes: Int
    /// All of them, though the caller may not see some.
    let details: WhistleDetails
    let record: Whistle

    /// What the matcher may search for, whoever will see what it finds.
    var wordsToMatch: String? { (details.visibility == .private ? details.fields : details.shownFields)["words"] }

    static let columns: SQL = """
        w.seq, w.id, w.owner, w.asset, w.title, w.comment, w.genre, w.visibility, w.fields, w.revision, w.created_at,
        w.recorded_at, w.suggestion_count, w.file_name, w.import_folder, w.import_path, w.tags, w.envelope,
        w.private_fields, w.is_question, w.channel, w.is_hidden, (SELECT name FROM channel WHERE seq = w.channel) AS channel_name,
        p.name AS owner_name, a.bytes, a.format, a.frames, a.sample_rate, a.channels,
        answer.id AS answer_id, answer.title AS answer_title, answer.artist AS answer_artist
        """

    /// CROSS JOIN stops SQLite from starting anywhere but at the whistles, whose order a page follows.
    static let tables: SQL = """
        whistle w CROSS JOIN person p CROSS JOIN asset a
        LEFT JOIN suggestion answer ON answer.whistle = w.seq AND answer.state = 'accepted'
        """

    static let joins: SQL = "p.seq = w.owner AND a.hash = w.asset"

    init(_ row: Row, access: Access) throws {
        seq = try row["seq"]
        owner = try row["owner"]
        channel = try row["channel"]
        asset = try row["asset"]
        bytes = try row["bytes"]
        details = try WhistleDetails(row)
        let showsOriginal: Bool = access.maySeeOriginal(ownedBy: owner)
        let frames: Int = try row["frames"]
        let rate: Int = try row["sample_rate"]
        let answer: Whistle.Answer? = try (row["answer_id"] as Suggestion.ID?).map {
            try Whistle.Answer(suggestion: $0, title: row["answer_title"], artist: row["answer_artist"])
        }
        var record = try Whistle(
            id: row["id"], owner: row["owner_name"], revision: row["revision"], createdAt: row["created_at"],
            status: answer == nil ? .open : .solved,
            answer: answer, suggestionCount: row["suggestion_count"],
            audio: details.envelope != nil
                ? nil
                : Audio(
                    sha256: showsOriginal ? asset.rawValue : nil, bytes: bytes, format: row["format"],
                    seconds: Double(frames) / Double(rate), sampleRate: rate, channels: row["channels"]),
            origin: showsOriginal ? Origin(row) : nil, hidden: row["is_hidden"], sealed: details.envelope != nil)
        record.details = details
        self.record = record
    }
}

extension Origin {
    init(_ row: Row) throws {
        try self.init(
            fileName: row["file_name"], folder: row["import_folder"], path: row["import_path"],
            tags: row.texts(in: "tags"))
    }
}

extension Row {
    /// Most whistles have no fields or tags, and a JSON decoder is slow to start.
    func texts(in column: StaticString) throws -> [String: String] {
        try self[column] == "{}" ? [:] : (self[column] as StoredJSON).value
    }
}

extension Access {
    /// `action` completes "can … it".
    func requireOwner(of whistle: StoredWhistle, to action: String) throws {
        try requireAccount()
        guard isPerson(whistle.owner) else {
            throw Problem(
                .forbidden, "Whistle \(whistle.record.id) belongs to \(whistle.record.owner).",
                hint: "Only its owner can \(action).")
        }
    }
}
