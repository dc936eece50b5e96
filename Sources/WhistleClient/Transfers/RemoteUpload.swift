import FoundationEssentials
import Glibc

extension RemoteLibrary {
    public func upload(_ upload: Upload) async throws -> UploadResult {
        try await offload { try post(upload.openForRereading($0), as: upload.submission, key: Occasion.new(), $0) }
    }

    func post(_ file: File, as submission: Submission, key: String, _ cancellation: Cancellation) throws
        -> UploadResult
    {
        let size: Int = try file.status().size
        // Through a proxy, a refusal that comes in mid-send can be lost, and would then look like a broken connection.
        if size > 1_000_000 { try run(DescribeLibrary(), cancellation).limits.checkSize(size, of: file.name) }
        var call = HTTPCall("POST", Route.prefix + "/whistles")
        // As the clock was then, which summer time may since have changed.
        let recorded: Date? = try RecordingDate.find(tags: Tags.read(file), fileName: submission.fileName)
        var submission: Submission = submission
        if submission.details.envelope == nil {
            submission.utcOffset = submission.utcOffset ?? (recorded ?? Date()).utcOffset
        }
        let fields = try Parameters(fieldsOf: submission)
        call.setForm(fields, file: file, size: size, as: "file")
        call.headers["Idempotency-Key"] = key
        call.patienceSeconds = 180
        call.onSent = {
            options.onProgress(TransferProgress(isUpload: true, bytesDone: min($0, size), bytesInAll: size))
        }
        return try decode(send(call, cancellation))
    }
}
