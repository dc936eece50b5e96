import WhistleKit

extension Option {
    fileprivate static let limit: Option = Option(
        "limit", letter: "n", value: "N", "Show this many. A terminal gets 50 otherwise.")
    fileprivate static let all: Option = Option("all", "Show every one.")
    fileprivate static let after: Option = Option(
        "after", value: "CURSOR", "Carry on from where an earlier list stopped.")
    fileprivate static let ids: Option = Option("ids", "Print only the IDs.")
    static let paging: [Option] = [.limit, .all, .after, .ids]
}

extension Session {
    /// Prints a list page by page, as the paging options ask.
    func list<Asked: PagedRequest>(
        _ request: Asked, in columns: [Table.Column], ifEmpty: Text,
        fetch: ((Asked) async throws -> Page<Asked.Item>)? = nil,
        row: (Asked.Item) -> [Text]
    ) async throws where Asked.Item: Identifiable, Asked.Item.ID: CustomStringConvertible {
        try input.forbid(.limit, with: .all)
        try input.forbid(.ids, with: .json)
        // An unset variable in a script must not select everything for the command that follows.
        if let empty: Option = input.command.options.first(where: {
            $0.value != nil && input.texts($0).contains { $0.trimmed.isEmpty }
        }) {
            throw Problem(
                .usage, "--\(empty.name) is empty, so nothing was selected.", hint: "Give it a value, or leave it out.")
        }
        // A pipeline that edits or deletes must not silently get only the first page.
        let showsAll: Bool = input.has(.all) || console.terminalWidth == nil
        let wanted: Int = try input.count(.limit) ?? (showsAll ? .max : 50)
        let library: any WhistleService = try await library()
        let pageSize: Int = try await limits(of: library).pageSize
        var request: Asked = request
        var table = Table(columns)
        var shown: Int = 0
        request.after = input.text(.after)
        repeat {
            request.limit = min(wanted - shown, pageSize)
            let page: Page<Asked.Item> =
                if let fetch { try await fetch(request) } else { try await library.perform(request) }
            shown += page.items.count
            request.after = page.next
            if console.printsJSON {
                // Standard error is for errors alone here, so the last line carries the cursor.
                let last: Asked.Item.ID? = shown == wanted && page.next != nil ? page.items.last?.id : nil
                try console.print(
                    json: page.items.map { JSONWithExtraKeys($0, $0.id == last ? ["next": page.next] : [:]) })
            } else if input.has(.ids) {
                try console.print(page.items.map { "\($0.id)" })
            } else {
                try table.print(page.items.map(row), on: console)
            }
        } while request.after != nil && shown < wanted && !console.isOutputClosed

        guard console.terminalWidth != nil else { return }
        if let next: String = request.after {
            console.explain("\("There are more. Add --all, or --after \(next)", .dim)")
        }
        if shown == 0 { console.note(ifEmpty) }
    }
}
