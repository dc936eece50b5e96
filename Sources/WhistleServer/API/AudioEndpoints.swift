import WhistleHTTP
import WhistleKit

extension Endpoint {
    static let audio: Endpoint = Endpoint(
        "GET", Route.prefix + "/whistles/{id}/audio",
        description: OperationDescription(
            name: "GetAudio", topic: .whistles,
            summary:
                "Listen: an MP3 with its loudness levelled, or with 'format', a plain conversion or a video. None has tags.",
            parameters: [
                .init("id", .identifier), .init("format", .optional(.choice(AudioFormat.all.map(\.rawValue)))),
            ],
            result: .file),
        answerAtOnce: { context in
            guard context.request.query.pairs.isEmpty,
                let id = Whistle.ID(rawValue: context.parameters["id"] ?? "")
            else { return nil }
            return try context.server.audio.ready(.rendition(of: id), for: context).map {
                response($0, as: .mp3, to: context)
            }
        },
        react: { context in
            let id: Whistle.ID = try context.whistleID()
            let shape: Shape = .record(name: "GetAudio", [.init("format", .optional(.text))])
            try shape.check(.object(context.request.query.members(for: shape)))
            let format: AudioFormat? = try context.request.query["format"].map { try AudioFormat(named: $0) }
            let download: Download = format.map { Download(id, format: $0) } ?? .rendition(of: id)
            return try context.server.audio.serve(download, to: context) {
                response($0, as: format ?? .mp3, to: context)
            }
        })

    private static func response(_ audio: OpenAudioCache.Audio, as format: AudioFormat, to context: RequestContext)
        -> HTTPResponse
    {
        HTTPResponse(
            file: audio.file, size: audio.size, etag: audio.hash,
            headers: [("Content-Type", format.mediaType), revalidated], for: context.request)
    }

    static let original: Endpoint = Endpoint(
        "GET", Route.prefix + "/whistles/{id}/original",
        description: OperationDescription(
            name: "GetOriginal", topic: .whistles, summary: "Get your own whistle's file, byte for byte.",
            parameters: [.init("id", .identifier)], result: .file)
    ) { context in
        let id: Whistle.ID = try context.whistleID()
        // It is hashed before it is sent, which is too slow for the readers' threads.
        return context.answer(on: context.server.workers.downloading) {
            let audio: DownloadedAudio = try context.library.fetch(Download(id), context.request.cancellation)
            let whistle: Whistle = try context.library.run(GetWhistle(id))
            let name: String = whistle.origin?.fileName ?? "\(id).\(whistle.audio?.format ?? "sealed")"
            let headers: HTTPResponse.Headers = [
                ("Content-Type", "application/octet-stream"), revalidated,
                ("Content-Disposition", "attachment; filename*=UTF-8''\(name.prefix(200).percentEncoded)"),
            ]
            return HTTPResponse(
                file: audio.file, size: try audio.file.status().size, etag: audio.hash, headers: headers,
                for: context.request)
        }
    }

    static let notes: Endpoint = Endpoint(
        "GET", Route.prefix + "/whistles/{id}/notes",
        description: OperationDescription(
            name: "GetNotes", topic: .whistles,
            summary: "Get the notes that were heard in a whistle, as a MIDI or an ABC file.",
            parameters: [.init("id", .identifier), .init("format", .choice(NoteFormat.all.map(\.rawValue)))],
            result: .file)
    ) { context in
        try context.answer(.read) {
            let whistle: Whistle = try context.perform(GetWhistle(context.whistleID()))
            let format = NoteFormat(rawValue: context.request.query["format"] ?? "")
            let bytes: [UInt8] = try format.contents(
                for: context.perform(GetMelody(of: whistle.id)).notes,
                title: whistle.answer?.title ?? whistle.displayName
            )
            let headers: HTTPResponse.Headers = [
                ("Content-Type", format == .midi ? "audio/midi" : "text/vnd.abc; charset=utf-8"), revalidated,
                ("Content-Disposition", "attachment; filename=whistle-\(whistle.id).\(format.fileExtension)"),
            ]
            return HTTPResponse(200, headers: headers, body: .bytes(bytes))
        }
    }

    static let suggestionAudio: Endpoint = excerpt(
        "/suggestions/{id}/audio", "GetSuggestionAudio", .suggestions,
        "Listen to up to 20 seconds of a suggestion's source, from the place that matched, as an MP3.", []
    ) { context, id, _ in try context.library.excerpt(for: Suggestion.ID(checked: id), context.request.cancellation) }

    static let tuneAudio: Endpoint = excerpt(
        "/tunes/{id}/audio", "GetTuneAudio", .tunes,
        "Listen to 20 seconds of a tune's record if you may, or else 15 of its notes, as an MP3. 'from' is in seconds.",
        [.init("from", .optional(.number))]
    ) { context, id, query in
        try context.library.preview(
            of: Tune.ID(checked: id), from: query["from"].map(Double.init(checked:)) ?? 0, context.request.cancellation)
    }

    static let guestAudio: Endpoint = excerpt(
        "/guests/{code}/audio", "GetGuestAudio", .community, "Listen to a guest link's whistle, as an MP3.",
        by: .init("code", .text), []
    ) { context, _, _ in
        try context.library.rendition(forGuest: context.parameters["code"] ?? "", context.request.cancellation)
    }

    private static func excerpt(
        _ path: String, _ name: String, _ topic: Route.Topic, _ summary: String,
        by key: Shape.Field = .init("id", .identifier), _ fields: [Shape.Field],
        _ fetch: @escaping @Sendable (RequestContext, _ id: JSONValue, _ query: JSONValue) throws -> DownloadedAudio
    ) -> Endpoint {
        let description = OperationDescription(
            name: name, topic: topic, summary: summary, parameters: [key] + fields, result: .file)
        return Endpoint("GET", Route.prefix + path, description: description) { context in
            let shape: Shape = .record(name: name, fields)
            let query: JSONValue = .object(try context.request.query.members(for: shape))
            try shape.check(query)
            return context.answer(on: context.server.workers.playing) {
                let audio: DownloadedAudio = try fetch(context, .text(context.parameters["id"] ?? ""), query)
                return response(
                    OpenAudioCache.Audio(file: audio.file, size: try audio.file.status().size, hash: audio.hash),
                    as: .mp3,
                    to: context)
            }
        }
    }

    /// A browser may keep the bytes, but must ask before it plays them again: the whistle may have become private.
    private static let revalidated: (name: String, value: String) = ("Cache-Control", "private, no-cache")
}

extension AudioFormat {
    fileprivate var mediaType: String {
        switch self {
        case .mp3: "audio/mpeg"
        case .mp4: "video/mp4"
        case .ogg, .opus: "audio/ogg"
        default: "audio/\(rawValue)"
        }
    }
}
