import WhistleHTTP
import WhistleKit

/// Sends zips while they are being written. Each has a thread for as long as its reader takes, so they are counted.
final class ZipDownloads: Sendable {
    private static let mostForOneSender: Int = 2
    private static let mostInAll: Int = 32

    private let senders: Locked<[Int]> = Locked([])

    func response(sending zip: ZipWriter, to sender: Int, log: AccessLog) throws -> HTTPResponse {
        try admit(sender)
        let stream = ResponseStream(blockBytes: 1 << 17)
        startThread { [self] in
            defer { release(sender) }
            do {
                try zip.write(to: stream.writeWhenReady)
                stream.finish()
            } catch {
                if !stream.isFinished { log.report(Problem(error)) }
                stream.breakOff()
            }
        }
        let headers: HTTPResponse.Headers = [
            ("Content-Type", "application/zip"), ("Cache-Control", "no-store"),
            ("Content-Disposition", "attachment; filename=whistles.zip"),
        ]
        return HTTPResponse(200, headers: headers, body: .stream(stream))
    }

    private func release(_ sender: Int) {
        senders.withLock { senders in
            if let place: Int = senders.firstIndex(of: sender) { senders.remove(at: place) }
        }
    }

    private func admit(_ sender: Int) throws {
        try senders.withLock { senders in
            let isOwnDoing: Bool = senders.count { $0 == sender } >= ZipDownloads.mostForOneSender
            guard !isOwnDoing, senders.count < ZipDownloads.mostInAll else {
                var problem = Problem(
                    .busy, isOwnDoing ? "You are downloading two zips already." : "Too many zips are being downloaded.",
                    hint: "Try again when one of them has finished.")
                problem.retryAfter = 30
                throw problem
            }
            senders.append(sender)
        }
    }
}
