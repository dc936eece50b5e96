import WhistleHTTP
import WhistleKit

extension Endpoint {
    static let audio: Endpoint = Endpoint(
        "GET", Route.prefix + "/whistles/{id}/audio",
        description: OperationDescription(
            name: "GetAudio",
            summary:
                "Listen: an MP3 with its loudness levelled, or with 'format', a plain conversion. Neither has tags.",
            parameters: [
                .init("id", .identifier), .init("format", .optional(.choice(AudioFormat.all.map(\.rawValue)))),
            ],
            result: .file),
        answerAtOnce: { visit in
            guard visit.request.query.pairs.isEmpty,
                let id: Whistle.ID = Whistle.ID(rawValue: visit.parameters["id"] ?? "")
            else { return nil }
            return try visit.site.audio.ready(.rendition(of: id), for: visit).map { response($0, as: .mp3, to: visit) }
        },
        react: { visit in
            let id: Whistle.ID = try visit.whistleID()
            let shape: Shape = .record(name: "GetAudio", [.init("format", .optional(.text))])
            try shape.check(.object(visit.request.query.members(for: shape)))
            let format: AudioFormat? = try visit.request.query["format"].map { try AudioFormat(named: $0) }
            let download: Download = format.map { Download(id, format: $0) } ?? .rendition(of: id)
            return try visit.site.audio.serve(download, to: visit) { response($0, as: format ?? .mp3, to: visit) }
        })

    private static func response(_ audio: AudioShelf.Audio, as format: AudioFormat, to visit: Visit) -> HTTPResponse {
        HTTPResponse(
            file: audio.file, size: audio.size, etag: audio.hash,
            headers: [("Content-Type", format.mediaType), revalidated], for: visit.request)
    }

    static let original: Endpoint = Endpoint(
        "GET", Route.prefix + "/whistles/{id}/original",
        description: OperationDescription(
            name: "GetOriginal", summary: "Get your own whistle's file, byte for byte.",
            parameters: [.init("id", .identifier)], result: .file)
    ) { visit in
        let id: Whistle.ID = try visit.whistleID()
        // It is hashed before it is sent, which is too slow for the readers' threads.
        return visit.answer(on: visit.site.workers.downloading) {
            let audio: DownloadedAudio = try visit.library.fetch(Download(id), visit.request.cancellation)
            let whistle: Whistle = try visit.library.run(GetWhistle(id))
            let name: String = whistle.origin?.fileName ?? "\(id).\(whistle.audio?.format ?? "sealed")"
            let headers: HTTPResponse.Headers = [
                ("Content-Type", "application/octet-stream"), revalidated,
                ("Content-Disposition", "attachment; filename*=UTF-8''\(name.prefix(200).percentEncoded)"),
            ]
            return HTTPResponse(
                file: audio.file, size: try audio.file.status().size, etag: audio.hash, headers: headers,
                for: visit.request)
        }
    }

    static let notes: Endpoint = Endpoint(
        "GET", Route.prefix + "/whistles/{id}/notes",
        description: OperationDescription(
            name: "GetNotes", summary: "Get the notes that were heard in a whistle, as a MIDI or an ABC file.",
            parameters: [.init("id", .identifier), .init("format", .choice(NoteFormat.all.map(\.rawValue)))],
            result: .file)
    ) { visit in
        try visit.answer(.read) {
            let whistle: Whistle = try visit.perform(GetWhistle(visit.whistleID()))
            let format: NoteFormat = NoteFormat(rawValue: visit.request.query["format"] ?? "")
            let bytes: [UInt8] = try format.contents(
                for: visit.perform(GetMelody(of: whistle.id)).notes, title: whistle.answer?.title ?? whistle.displayName
            )
            let headers: HTTPResponse.Headers = [
                ("Content-Type", format == .midi ? "audio/midi" : "text/vnd.abc; charset=utf-8"), revalidated,
                ("Content-Disposition", "attachment; filename=whistle-\(whistle.id).\(format.fileExtension)"),
            ]
            return HTTPResponse(200, headers: headers, body: .bytes(bytes))
        }
    }

    static let suggestionAudio: Endpoint = excerpt(
        "/suggestions/{id}/audio", "GetSuggestionAudio",
        "Listen to 15 seconds of what the matcher's suggestion came from, from the place that matched, as an MP3.", []
    ) { visit, id, _ in try visit.library.excerpt(for: Suggestion.ID(checked: id), visit.request.cancellation) }

    static let tuneAudio: Endpoint = excerpt(
        "/tunes/{id}/audio", "GetTuneAudio",
        "Listen to 15 seconds of a tune's notes on a synthetic tone, as an MP3. 'from' is in seconds.",
        [.init("from", .optional(.number))]
    ) { visit, id, query in
        try visit.library.excerpt(of: Tune.ID(checked: id), from: query["from"].map(Double.init(checked:)) ?? 0)
    }

    private static func excerpt(
        _ path: String, _ name: String, _ summary: String, _ fields: [Shape.Field],
        _ fetch: @escaping @Sendable (Visit, _ id: JSONValue, _ query: JSONValue) throws -> DownloadedAudio
    ) -> Endpoint {
        let description: OperationDescription = OperationDescription(
            name: name, summary: summary, parameters: [.init("id", .identifier)] + fields, result: .file)
        return Endpoint("GET", Route.prefix + path, description: description) { visit in
            let shape: Shape = .record(name: name, fields)
            let query: JSONValue = .object(try visit.request.query.members(for: shape))
            try shape.check(query)
            return visit.answer(on: visit.site.workers.playing) {
                let audio: DownloadedAudio = try fetch(visit, .text(visit.parameters["id"] ?? ""), query)
                return response(
                    AudioShelf.Audio(file: audio.file, size: try audio.file.status().size, hash: audio.hash), as: .mp3,
                    to: visit)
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
        case .ogg, .opus: "audio/ogg"
        default: "audio/\(rawValue)"
        }
    }
}
