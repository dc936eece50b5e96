import TestSupport
import WhistleClient

/// The OpenAPI document that a server gives, for holding its replies to it.
struct Description {
    private let document: JSONValue
    private let operations: [String: JSONValue]

    init(_ hosted: Hosted) async throws {
        document = try await hosted.call("GET", "openapi.json").json
        let all = (document["paths"]?.members ?? [:]).values.flatMap { ($0.members ?? [:]).values }
        operations = Dictionary(uniqueKeysWithValues: try all.map { (try $0["operationId"]?.plainText() ?? "", $0) })
    }

    var operationNames: Set<String> { Set(operations.keys) }

    func choices(for parameter: String, of name: String) throws -> [String] {
        guard case .list(let parameters) = operations[name]?["parameters"],
            case .list(let values) = parameters.first(where: { $0["name"] == .text(parameter) })?["schema"]?["enum"]
        else { return [] }
        return try values.compactMap { try $0.plainText() }
    }

    func flaws(in reply: HTTPReply, to name: String) -> [String] {
        let responses = operations[name]?["responses"]
        guard let response = responses?[String(reply.status)] ?? (reply.status >= 400 ? responses?["default"] : nil)
        else { return ["\(reply.status) is not described"] }
        guard let content = response["content"] else {
            return reply.status >= 300 ? [] : ["the body of \(reply.status) is not described"]
        }
        let type = reply.headers["content-type"] ?? ""
        guard let described = content[type] ?? content[type.prefix { $0 != "/" } + "/*"] else {
            return ["\(type) is not described"]
        }
        return described["schema"].map { flaws(in: reply.json, $0, at: "") } ?? []
    }

    /// Stricter than the document: a key that it does not name is a flaw.
    private func flaws(in value: JSONValue, _ schema: JSONValue, at path: String) -> [String] {
        if case .text(let link) = schema["$ref"] {
            let target = link.split(separator: "/").dropFirst().reduce(document) {
                $0[String($1)] ?? ["type": "missing"]
            }
            return flaws(in: value, target, at: path)
        }
        if case .list(let choices) = schema["anyOf"] {
            return choices.map { flaws(in: value, $0, at: path) }.min { $0.count < $1.count } ?? []
        }
        switch (schema["type"], value) {
        case (nil, _), ("null", .null), ("string", .text), ("boolean", .flag), ("integer", .integer),
            ("number", .integer),
            ("number", .number):
            return []
        case ("array", .list(let items)):
            return items.flatMap { flaws(in: $0, schema["items"] ?? [:], at: path + "[]") }
        case ("object", .object(let members)):
            let required: [JSONValue] = if case .list(let names) = schema["required"] { names } else { [] }
            return required.filter { !members.keys.map(JSONValue.text).contains($0) }.map { "\(path) lacks \($0)" }
                + members.flatMap { key, member in
                    let rule = schema["properties"] == nil ? schema["additionalProperties"] : schema["properties"]?[key]
                    return flaws(in: member, rule ?? ["type": "unknown"], at: "\(path).\(key)")
                }
        default: return ["\(path) is not \(schema["type"] ?? .null)"]
        }
    }
}
