import WhistleKit

/// What the API's description says of one endpoint.
struct OperationDescription: Sendable {
    enum Body {
        case json(Shape)
        /// With the shape of the details that come with it.
        case recording(Shape)
    }

    enum Result {
        case json(Int, Shape)
        case file
        case events
    }

    let name: String
    let topic: Route.Topic
    let summary: String
    /// In the path if it names them, and otherwise in the query.
    let parameters: [Shape.Field]
    var body: Body?
    let result: Result
    var takesKey: Bool = false
}

extension OperationDescription {
    init(_ route: Route, topic: Route.Topic) throws {
        let shape: Shape = try route.requestShape
        let inBody: [Shape.Field] =
            route.method.hasBody ? shape.fields.filter { !route.pathFields.contains($0.name) } : []
        var body: Body? = inBody.isEmpty ? nil : .json(.record(name: route.name, inBody))
        if case .list = shape { body = .json(shape) }
        self.init(
            name: route.name, topic: topic, summary: route.summary,
            parameters: shape.fields.filter { !inBody.contains($0) }, body: body,
            result: .json(200, try route.responseShape), takesKey: route.takesKey)
    }
}

/// Writes the OpenAPI 3.1 document from the endpoints themselves.
struct OpenAPI {
    private var components: [String: JSONValue] = [:]

    static func document(for endpoints: [Endpoint], under base: String) throws -> JSONValue {
        var writer = OpenAPI()
        var paths: [String: [String: JSONValue]] = [:]
        let failures: [String: JSONValue] = try writer.failures()
        for endpoint in endpoints {
            paths[endpoint.path, default: [:]][endpoint.method.lowercased()] = endpoint.description.map {
                writer.operation($0, at: endpoint.path, failures: failures)
            }
        }
        let about: String = """
            Anyone may read public and unlisted whistles. Writing needs a token. What you may not see is 404. \
            Responses may gain keys, and named values may be added, in later versions.
            """
        return [
            "openapi": "3.1.0", "info": ["title": "Whistle", "version": "1", "description": .text(about)],
            "servers": [["url": .text(base.nonEmpty ?? "/")]],
            "security": [["token": []], [:]], "paths": .object(paths.mapValues(JSONValue.object)),
            "tags": .list(Route.Topic.allCases.map { ["name": .text($0.rawValue), "description": .text($0.summary)] }),
            "components": [
                "schemas": .object(writer.components),
                "securitySchemes": ["token": ["type": "http", "scheme": "bearer"]],
            ],
        ]
    }

    private mutating func operation(_ described: OperationDescription, at path: String, failures: [String: JSONValue])
        -> JSONValue
    {
        var parameters: [JSONValue] = described.parameters.map { field in
            let place: String = path.includes("{\(field.name)}") ? "path" : "query"
            let schema: JSONValue = schema(field.shape.required, isInput: true)
            let isJSON: Bool =
                switch field.shape.required {
                case .map, .record: true
                default: false
                }
            var parameter: [String: JSONValue] = [
                "name": .text(field.name), "in": .text(place), "required": .flag(!field.shape.isOptional),
            ]
            if isJSON {
                parameter["content"] = ["application/json": ["schema": schema]]
            } else {
                parameter["schema"] = schema
            }
            parameter["description"] = OpenAPI.parameterDescriptions[field.name].map(JSONValue.text)
            return .object(parameter)
        }
        if described.takesKey {
            parameters.append([
                "name": "Idempotency-Key", "in": "header",
                "schema": ["type": "string", "minLength": .integer(1), "maxLength": .integer(200)],
                "description": "Sent again with the same key, the request is not done twice.",
            ])
        }
        var operation: [String: JSONValue] = [
            "operationId": .text(described.name), "summary": .text(described.summary), "parameters": .list(parameters),
            "tags": [.text(described.topic.rawValue)],
            "responses": .object(successes(described.result).merging(failures) { own, _ in own }),
        ]
        operation["requestBody"] = described.body.map { ["required": true, "content": content(of: $0)] }
        return .object(operation)
    }

    private mutating func content(of body: OperationDescription.Body) -> JSONValue {
        switch body {
        case .json(let shape): return ["application/json": ["schema": schema(shape, isInput: true)]]
        case .recording(let details):
            var parts: [String: JSONValue] = ["file": ["type": "string", "format": "binary"]]
            for field in details.fields { parts[field.name] = schema(field.shape.required, isInput: true) }
            return [
                "multipart/form-data": [
                    "schema": ["type": "object", "required": ["file"], "properties": .object(parts)]
                ],
                "application/octet-stream": ["schema": ["type": "string", "format": "binary"]],
            ]
        }
    }

    private mutating func failures() throws -> [String: JSONValue] {
        let sides: [Shape.Field] = try Shape(of: Conflict.self).fields.map {
            .init($0.name, .optional($0.shape.required))
        }
        let problem: Shape = .record(name: "Problem", try Shape(of: Problem.self).fields + sides)
        let failure: JSONValue = json("The cause and the remedy.", .record(name: "Failure", [.init("error", problem)]))
        // libmicrohttpd answers these two itself, before Whistle sees the request.
        return [
            "414": ["description": "The address is over about 32 KB. The body is not JSON."],
            "431": ["description": "The address and headers are over about 32 KB. The body is not JSON."],
            "default": failure,
        ]
    }

    private mutating func successes(_ result: OperationDescription.Result) -> [String: JSONValue] {
        switch result {
        case .json(let status, let shape): return [String(status): json("Done.", shape)]
        case .events:
            let stream: JSONValue = [
                "description": "Each event's data is a Change.", "content": ["text/event-stream": [:]],
            ]
            return ["200": stream]
        case .file:
            let bytes: JSONValue = [
                "audio/*": [:], "video/mp4": [:], "text/vnd.abc": [:], "application/octet-stream": [:],
            ]
            return [
                "200": ["description": "The bytes. The ETag is their SHA-256.", "content": bytes],
                "206": ["description": "The range that was asked for.", "content": bytes],
                "304": ["description": "You have these bytes."], "416": ["description": "The range is past the end."],
            ]
        }
    }

    private mutating func json(_ description: String, _ shape: Shape) -> JSONValue {
        ["description": .text(description), "content": ["application/json": ["schema": schema(shape, isInput: false)]]]
    }

    /// Input is closed, since the server refuses what it does not know. Output is open, since it may grow.
    private mutating func schema(_ shape: Shape, isInput: Bool) -> JSONValue {
        switch shape {
        case .text: return ["type": "string"]
        case .choice(let names):
            return ["type": "string", isInput ? "enum" : "examples": .list(names.map(JSONValue.text))]
        case .identifier: return ["type": "string", "pattern": "^[0-9a-tv-zA-TV-Z]{12}$"]
        case .date: return ["type": "string", "format": "date-time"]
        case .integer: return ["type": "integer", "format": "int64"]
        case .number: return ["type": "number"]
        case .flag: return ["type": "boolean"]
        case .anything: return [:]
        case .optional(let inner): return ["anyOf": [schema(inner, isInput: isInput), ["type": "null"]]]
        case .list(let item): return ["type": "array", "items": schema(item, isInput: isInput)]
        case .map(let value): return ["type": "object", "additionalProperties": schema(value, isInput: isInput)]
        case .record(let name, let fields):
            var properties: [String: JSONValue] = [:]
            for field in fields {
                var members: [String: JSONValue] = schema(field.shape, isInput: isInput).members ?? [:]
                members["description"] = OpenAPI.fieldDescriptions[name]?[field.name].map(JSONValue.text)
                properties[field.name] = .object(members)
            }
            let record: JSONValue = [
                "type": "object", "properties": .object(properties), "additionalProperties": .flag(!isInput),
                "required": .list(fields.filter { !$0.shape.isOptional }.map { .text($0.name) }),
            ]
            if isInput { return record }
            components[name] = record
            return ["$ref": "#/components/schemas/\(name)"]
        }
    }
}
