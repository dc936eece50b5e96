import Glibc

extension RemoteLibrary {
    public func upload(_ upload: Upload) async throws -> UploadResult {
        try await offload { try post(upload.openForSending($0), as: upload.submission, key: Occasion.new(), $0) }
    }

    package func post(_ file: File, as submission: Submission, key: String, _ cancellation: Cancellation) throws
        -> UploadResult
    {
        let size: Int = try file.status().size
        // Through a proxy, a refusal that comes in mid-send can be lost, and would then look like a broken connection.
        if size > 1_000_000 { try run(DescribeLibrary(), cancellation).limits.checkSize(size, of: file.name) }
        var call: HTTPCall = HTTPCall("POST", Route.prefix + "/whistles")
        let fields: Parameters = try Parameters(fieldsOf: submission)
        call.setForm(fields, file: file, size: size, as: "file")
        call.headers["Idempotency-Key"] = key
        call.patienceSeconds = 180
        call.onSent = {
            options.onProgress(TransferProgress(isUpload: true, bytesDone: min($0, size), bytesInAll: size))
        }
        return try decode(send(call, cancellation))
    }
}

extension Upload {
    /// The recording as a file that can be read twice. A pipe is first copied to one with no name.
    func openForSending(_ cancellation: Cancellation) throws -> File {
        let source: File = try open()
        if try source.status().kind == .regular { return source }
        let path: LocalPath = LocalPath(environmentVariable("TMPDIR") ?? "/tmp") / "whistle-\(Occasion.new())"
        let copy: File = try File(path, flags: O_RDWR | O_CREAT | O_EXCL).named(source.name)
        try path.remove()
        var size: Int = 0
        try source.forEachBlock { block in
            size += block.count
            try cancellation.check()
            try Limits().checkSize(size, of: source.name)
            try copy.write(block)
        }
        return copy
    }
}
