extension HTTPCall {
    /// A request's fields go in the path where it names them, and otherwise in the query or the body.
    package init(_ request: some Request, on route: Route) throws {
        var value: JSONValue = try JSONValue(encoding: request).withoutNulls
        var members: [String: JSONValue] = value.members ?? [:]
        let segments: [String] = try route.path.split(separator: "/").map { segment in
            guard segment.hasPrefix("{") else { return String(segment) }
            let name = String(segment.dropFirst().dropLast())
            guard let text: String = try members.removeValue(forKey: name)?.plainText().nonEmpty else {
                throw Problem(.invalidInput, "The \(name) is empty.", hint: "Give it at least one character.")
            }
            return text.percentEncoded
        }
        self.init(route.method.rawValue, Route.prefix + "/" + segments.joined(separator: "/"))
        guard route.method.hasBody else {
            target += try Parameters(members).queryText
            return
        }
        if value.members != nil { value = .object(members) }
        headers["Content-Type"] = "application/json"
        body = [.bytes(try JSON.bytes(value))]
    }
}

extension Parameters {
    init(fieldsOf record: some Encodable) throws {
        try self.init(JSONValue(encoding: record).withoutNulls.members ?? [:])
    }

    init(_ members: [String: JSONValue]) throws {
        self.init(try members.sorted { $0.key < $1.key }.map { ($0.key, try $0.value.plainText()) })
    }
}
