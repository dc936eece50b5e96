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
