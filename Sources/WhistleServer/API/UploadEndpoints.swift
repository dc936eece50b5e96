import WhistleHTTP
import WhistleKit

extension Endpoint {
    static func upload() throws -> Endpoint {
        let shape = try Shape(of: Submission.self)
        let description = OperationDescription(
            name: "Upload", topic: .whistles,
            summary:
                "Post a recording: as the part 'file' of a form, or as the whole body with its details in the query.",
            parameters: shape.fields, body: .recording(shape), result: .json(201, try Shape(of: UploadResult.self)),
            takesKey: true)
        return Endpoint("POST", Route.prefix + "/whistles", description: description) { context in
            try context.receivingRecording { recording in
                var members: [String: JSONValue] = try Parameters(context.request.query.pairs + recording.fields.pairs)
                    .members(for: shape)
                members["fileName"] = members["fileName"] ?? recording.fileName.map(JSONValue.text)
                let submission = try Submission(members: members, shaped: shape)
                let result: UploadResult = try context.library.accept(
                    recording.staged, as: submission, name: submission.fileName ?? "the upload",
                    key: context.idempotencyKey,
                    Cancellation())
                var response = try HTTPResponse(201, json: result)
                response.headers.append(("Location", "\(Route.prefix)/whistles/\(result.whistle.id)"))
                return response
            }
        }
    }

    static func identifyRecording() throws -> Endpoint {
        let search = try Shape(of: Identify.self)
        let options: Shape = .record(
            name: "IdentifyRecording", search.fields.filter { !["whistle", "notes", "peaks"].contains($0.name) })
        let description = OperationDescription(
            name: "IdentifyRecording", topic: .tunes,
            summary: "Name the song in a hum or an excerpt, which is not stored.",
            parameters: options.fields,
            body: .recording(options), result: .json(200, try Shape(of: Identify.Response.self)))
        return Endpoint("POST", Route.prefix + "/identify/recording", description: description) { context in
            try context.receivingRecording(isKept: false, isQuery: true) { recording in
                let fields = Parameters(context.request.query.pairs + recording.fields.pairs)
                var request = try Identify(members: fields.members(for: options), shaped: options)
                let clip: HeardClip = try context.library.listen(
                    toQuery: recording.staged, name: recording.fileName ?? "the recording", context.request.cancellation
                )
                request.notes = clip.notes
                request.peaks = clip.peaks
                return try HTTPResponse(json: context.perform(request))
            }
        }
    }
}

/// A recording that has been received, and the form that it came in.
struct ReceivedRecording {
    let staged: StagedAsset
    let fileName: String?
    let fields: Parameters
}

extension RequestContext {
    /// Streams a recording to disk, and then has a worker respond to it.
    /// Unless it `isKept` for the caller, it needs neither an account nor room in a quota.
    /// One that `isQuery` waits apart from uploads, and is dropped if its sender leaves.
    func receivingRecording(
        isKept: Bool = true, isQuery: Bool = false,
        then respond: @escaping @Sendable (ReceivedRecording) throws -> HTTPResponse
    ) throws -> Reaction {
        try spendWrites()
        let isForm: Bool = request.contentType == "multipart/form-data"
        let receiver = try RecordingReceiver(self, isForm: isForm, isKept: isKept)
        let finish: () -> Reaction = { [self] in
            answer(on: isQuery ? server.workers.matching : server.workers.uploading, evenIfAbandoned: !isQuery) {
                try withExtendedLifetime(receiver) { try respond(receiver.finish(durable: !isQuery)) }
            }
        }
        return isForm ? .readParts(take: receiver.take, finish: finish) : .read(take: receiver.append, finish: finish)
    }
}

/// The network's thread fills it, and then one worker finishes it.
private final class RecordingReceiver: @unchecked Sendable {
    private let context: RequestContext
    private let incoming: IncomingAsset
    private let share: BodyBudget.Share
    private var fileName: String?
    private var hasFile: Bool
    private var fields: [(name: String, bytes: [UInt8])] = []
    private var fieldBytes: Int = 0

    init(_ context: RequestContext, isForm: Bool, isKept: Bool) throws {
        self.context = context
        hasFile = !isForm
        // A form's length is the file's and its details'. Only what must be too large is refused unread.
        let least: Int? = context.request.contentLength.map {
            max(0, $0 - (isForm ? context.server.options.maximumJSONBytes : 0))
        }
        incoming = try RecordingReceiver.refusingAsTooLarge {
            try context.library.prepareToReceive(bytes: least, key: context.idempotencyKey, isKept: isKept)
        }
        share = try context.server.unfinishedBodies.share(for: context)
    }

    func append(_ bytes: UnsafeRawBufferPointer) throws {
        try RecordingReceiver.refusingAsTooLarge {
            try context.library.options.limits.checkSize(incoming.size + bytes.count, of: fileName ?? "the upload")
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
                hasFile = true
                fileName = stated ?? part.fileName?.nonEmpty
            }
            return try append(part.bytes)
        }
        // A part can begin with a call that brings no bytes.
        let continues: Bool = fields.last.map { $0.name == part.name && (!part.isStart || $0.bytes.isEmpty) } ?? false
        fieldBytes += part.bytes.count + (continues ? 0 : part.name.utf8.count + 50)
        try context.checkTextSize(fieldBytes)
        try share.take(part.bytes.count)
        if !continues { fields.append((part.name, [])) }
        fields[fields.count - 1].bytes += part.bytes
    }

    func finish(durable: Bool) throws -> ReceivedRecording {
        guard hasFile else {
            throw Problem(
                .invalidInput, "The form has no part called 'file'.", hint: "With curl, add -F file=@tune.wav.")
        }
        return ReceivedRecording(
            staged: try incoming.finish(durable: durable), fileName: fileName,
            fields: Parameters(fields.map { ($0.name, String(decoding: $0.bytes, as: UTF8.self)) }))
    }

    private static func refusingAsTooLarge<Value>(_ work: () throws -> Value) throws -> Value {
        do { return try work() } catch let problem as Problem where problem.code == .limitExceeded {
            throw Refusal(status: 413, problem)
        }
    }
}
