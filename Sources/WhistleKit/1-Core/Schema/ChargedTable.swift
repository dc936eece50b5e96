/// A table whose text counts towards someone's quota. Triggers keep `text_usage`, since they see cascades too.
struct ChargedTable {
    let name: String
    /// The first of these columns that is not null.
    let payers: [String]
    let texts: [String]
    var total: String = "text_bytes"

    static let ofHosting: [ChargedTable] = [
        ChargedTable(
            name: "whistle", payers: ["owner"],
            texts: [
                "title", "comment", "fields", "tags", "file_name", "import_folder", "import_path", "noted_cells",
                "envelope",
            ]),
        ChargedTable(name: "suggestion", payers: ["written_by"], texts: ["title", "artist"]),
        ChargedTable(name: "vote", payers: ["voter", "quoted_by"], texts: ["note", "link", "quoted_name"]),
        ChargedTable(name: "message", payers: ["author"], texts: ["body"]),
        ChargedTable(name: "channel", payers: ["owner"], texts: ["name"]),
        ChargedTable(name: "report", payers: ["reporter"], texts: ["reason", "quotation"]),
        ChargedTable(name: "revision", payers: ["owner"], texts: ["details"], total: "history_bytes"),
        ChargedTable(name: "receipt", payers: ["person"], texts: ["response"], total: "history_bytes"),
    ]

    /// Also counts the rows that are there already.
    func triggers(in dialect: Schema.Dialect) -> String {
        let refund: String = charge("OLD", sign: "-", in: dialect)
        let payment: String = charge("NEW", in: dialect)
        let update: String = "UPDATE OF \((payers + texts).joined(separator: ", "))"
        let existing: String = charge("r", from: name, in: dialect)
        switch dialect {
        case .sqlite:
            return """
                \(existing)
                CREATE TRIGGER \(name)_added AFTER INSERT ON \(name) BEGIN \(payment) END;
                CREATE TRIGGER \(name)_changed AFTER \(update) ON \(name) BEGIN \(refund) \(payment) END;
                CREATE TRIGGER \(name)_deleted AFTER DELETE ON \(name) BEGIN \(refund) END;
                """
        case .postgres:
            // Inserts are summed by the statement, since updating one row again and again slows a bulk copy to a crawl.
            return """
                \(existing)
                CREATE FUNCTION charge_for_\(name)() RETURNS TRIGGER LANGUAGE plpgsql AS $$ BEGIN
                    IF TG_OP = 'INSERT' THEN \(charge("r", from: "added", in: dialect)) ELSE \(refund) END IF;
                    IF TG_OP = 'UPDATE' THEN \(payment) END IF;
                    RETURN NULL;
                END $$;
                CREATE TRIGGER \(name)_added AFTER INSERT ON \(name) REFERENCING NEW TABLE AS added
                    FOR EACH STATEMENT EXECUTE FUNCTION charge_for_\(name)();
                CREATE TRIGGER \(name)_changed AFTER \(update) OR DELETE ON \(name)
                    FOR EACH ROW EXECUTE FUNCTION charge_for_\(name)();
                """
        }
    }

    /// For one row, or with a table, for all of its rows.
    private func charge(_ row: String, sign: String = "", from table: String? = nil, in dialect: Schema.Dialect)
        -> String
    {
        let payer: String = "coalesce(\(payers.map { "\(row).\($0)" }.joined(separator: ", ")), NULL)"
        let lengths: [String] = texts.map {
            dialect == .sqlite ? "length(CAST(\(row).\($0) AS BLOB))" : "octet_length(\(row).\($0))"
        }
        // A record takes room even when it says little. A receipt stays for good, and only its reply can be freed.
        let size: String = (lengths.map { "coalesce(\($0), 0)" } + (name == "receipt" ? [] : ["200"])).joined(
            separator: " + ")
        let amounts: String =
            table.map { "sum(\(size)) FROM \($0) \(row) WHERE \(payer) IS NOT NULL GROUP BY 1" }
            ?? "\(sign)(\(size)) WHERE \(payer) IS NOT NULL"
        return """
            INSERT INTO text_usage (person, \(total)) SELECT \(payer), \(amounts)
            ON CONFLICT (person) DO UPDATE SET \(total) = text_usage.\(total) + excluded.\(total);
            """
    }
}
