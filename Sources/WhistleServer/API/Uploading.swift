import WhistleHTTP
import WhistleKit

extension Endpoint {
    static func upload() throws -> Endpoint {
        let shape: Shape = try Shape(of: Submission.self)
        let description: OperationDescription = OperationDescription(
            name: "Upload",
            summary:
                "Post a recording: as the part 'file' of a form, or as the whole body with its details in the query.",
            parameters: shape.fields, body: .recording(shape), result: .json(201, try Shape(of: UploadResult.self)),
            takesKey: true)
        return Endpoint("POST", Route.prefix + "/whistles", description: description) { visit in
            try visit.receivingRecording { arrival in
                var members: [String: JSONValue] = try Parameters(visit.request.query.pairs + arrival.fields.pairs)
                    .members(for: shape)
                members["fileName"] = members["fileName"] ?? arrival.fileName.map(JSONValue.text)
                let offset: Int? = visit.request.headers["whistle-utc-offset"].flatMap { Int($0) }
                members["utcOffset"] = members["utcOffset"] ?? offset.map(JSONValue.integer)
                let submission: Submission = try Submission(members: members, shaped: shape)
                let result: UploadResult = try visit.library.accept(
                    arrival.staged, as: submission, name: submission.fileName ?? "the upload",
                    key: visit.idempotencyKey,
                    Cancellation())
                var response: HTTPResponse = try HTTPResponse(201, json: result)
                response.headers.append(("Location", "\(Route.prefix)/whistles/\(result.whistle.id)"))
                return response
            }
        }
    }

    static func identifyRecording() throws -> Endpoint {
        let search: Shape = try Shape(of: Identify.self)
        let options: Shape = .record(
            name: "IdentifyRecording", search.fields.filter { !["whistle", "notes"].contains($0.name) })
        let description: OperationDescription = OperationDescription(
            name: "IdentifyRecording", summary: "Name the melody in a recording, which is not stored.",
            parameters: options.fields,
            body: .recording(options), result: .json(200, try Shape(of: Identify.Response.self)))
        return Endpoint("POST", Route.prefix + "/identify/recording", description: description) { visit in
            try visit.receivingRecording(isKept: false, isQuery: true) { arrival in
                let fields: Parameters = Parameters(visit.request.query.pairs + arrival.fields.pairs)
                var request: Identify = try Identify(members: fields.members(for: options), shaped: options)
                request.notes = try visit.library.notes(
                    in: arrival.staged, name: arrival.fileName ?? "the recording", isQuery: true,
                    visit.request.cancellation)
                return try HTTPResponse(json: visit.perform(request))
            }
        }
    }
}

/// A recording that has been received, and the form that it came in.
struct Arrival {
    let staged: StagedAsset
    let fileName: String?
    let fields: Parameters
}

extension Visit {
    /// Streams a recording to disk, and then has a worker respond to it.
    /// Unless it `isKept` for the caller, it needs neither an account nor room in a quota.
    /// One that `isQuery` waits apart from uploads, and is dropped if its sender leaves.
    func receivingRecording(
        isKept: Bool = true, isQuery: Bool = false, then respond: @escaping @Sendable (Arrival) throws -> HTTPResponse
    )
        throws -> Reaction
    {
        try spendWrites()
        let isForm: Bool = request.contentType == "multipart/form-data"
        let receiver: RecordingReceiver = try RecordingReceiver(self, isForm: isForm, isKept: isKept)
        let finish: () -> Reaction = { [self] in
            answer(on: isQuery ? site.workers.matching : site.workers.uploading, evenIfAbandoned: !isQuery) {
                try withExtendedLifetime(receiver) { try respond(receiver.finish(durable: !isQuery)) }
            }
        }
        return isForm ? .readParts(take: receiver.take, finish: finish) : .read(take: receiver.append, finish: finish)
    }
}

/// The network's thread fills it, and then one worker finishes it.
private final class RecordingReceiver: @unchecked Sendable {
    private let visit: Visit
    private let incoming: IncomingAsset
    private let share: BodyBudget.Share
    private var fileName: String?
    private var hasFile: Bool
    private var fields: [(name: String, bytes: [UInt8])] = []
    private var fieldBytes: Int = 0

    init(_ visit: Visit, isForm: Bool, isKept: Bool) throws {
        (self.visit, hasFile) = (visit, !isForm)
        // A form's length is the file's and its details'. Only what must be too large is refused unread.
        let least: Int? = visit.request.contentLength.map {
            max(0, $0 - (isForm ? visit.site.options.maximumJSONBytes : 0))
        }
        incoming = try RecordingReceiver.refusingAsTooLarge {
            try visit.library.prepareToReceive(bytes: least, key: visit.idempotencyKey, isKept: isKept)
        }
        share = try visit.site.unfinishedBodies.share(for: visit)
    }

    func append(_ bytes: UnsafeRawBufferPointer) throws {
        try RecordingReceiver.refusingAsTooLarge {
            try visit.library.options.limits.checkSize(incoming.size + bytes.count, of: fileName ?? "the upload")
        }
        try share.take(bytes.count)
        try incoming.append(bytes)
    }

    func take(_ part: FormPart) throws {
        if part.name == "file" {
            guard !part.isStart || incoming.size == 0 else { throw Problem.givenTwice("file") }
            if part.isStart {
                let stated: String? = fields.first { $0.name == "fileName" }.map {
                    String(decoding: $0.bytes, as: UTF8.self)
                }
                (hasFile, fileName) = (true, stated ?? part.fileName?.nonEmpty)
            }
            return try append(part.bytes)
        }
        // A part can begin with a call that brings no bytes.
        let continues: Bool = fields.last.map { $0.name == part.name && (!part.isStart || $0.bytes.isEmpty) } ?? false
        fieldBytes += part.bytes.count + (continues ? 0 : part.name.utf8.count + 50)
        try visit.checkTextSize(fieldBytes)
        try share.take(part.bytes.count)
        if !continues { fields.append((part.name, [])) }
        fields[fields.count - 1].bytes += part.bytes
    }

    func finish(durable: Bool) throws -> Arrival {
        guard hasFile else {
            throw Problem(
                .invalidInput, "The form has no part called 'file'.", hint: "With curl, add -F file=@tune.wav.")
        }
        return Arrival(
            staged: try incoming.finish(durable: durable), fileName: fileName,
            fields: Parameters(fields.map { ($0.name, String(decoding: $0.bytes, as: UTF8.self)) }))
    }

    private static func refusingAsTooLarge<Value>(_ work: () throws -> Value) throws -> Value {
        do { return try work() } catch let problem as Problem where problem.code == .limitExceeded {
            throw Refusal(status: 413, problem)
        }
    }
}
