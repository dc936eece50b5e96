import FoundationEssentials

extension WhistleService {
    /// One at a time, so that they keep their order.
    func bringBack(_ files: [ExportedFile], in run: ImportRun) async throws {
        if files.isEmpty { return }
        let own: [OwnRecord] = try await ownRecords()
        // By its ID too, since an export may have unsealed it, and its plaintext must not come back beside it.
        let held: [String: Whistle.ID] = own.reduce(into: [:]) { held, record in
            for name in [record.sha256, record.whistle.id.rawValue] {
                held["\(name) \(record.whistle.createdAt.isoText)"] = record.whistle.id
            }
        }
        for file in files {
            let added: String = file.record.facts.createdAt.isoText
            var result: ImportedFile
            do {
                if let id: Whistle.ID = held["\(file.record.facts.id) \(added)"]
                    ?? held["\(file.record.facts.sha256) \(added)"]
                {
                    result = file.found.result(.duplicate, id: id)
                } else {
                    result =
                        if let verdict: ImportedFile = file.found.verdict { verdict } else {
                            try await bringBack(file, in: run)
                        }
                }
            } catch let problem as Problem where !problem.endsImport {
                result = file.found.result(.failed, reason: problem.description)
            }
            result.fromExport = true
            try run.report([result])
        }
    }

    private func bringBack(_ file: ExportedFile, in run: ImportRun) async throws -> ImportedFile {
        let found: FoundFile = file.found
        let record: ExportedFile.Record = file.record
        let bytes: File = try await offload { cancellation in
            try cancellation.check()
            let bytes: File = try File.recording(at: found.path)
            guard try Digest.of(bytes, cancellation: cancellation) == record.facts.sha256 else {
                throw Problem(
                    .invalidInput, "It has changed since it was exported.",
                    hint: "Copy the export again, or upload the file as a new whistle.")
            }
            return bytes
        }
        if run.request.isDryRun { return found.result(.imported) }
        let options: WhistleChanges = run.request.details
        var submission: Submission = record.submission(from: found.folder.description)
        submission.details.genre = options.genre ?? record.details.genre
        if record.details.envelope == nil {
            submission.details.visibility = options.visibility ?? submission.details.visibility
            submission.details.fields = (record.details.fields ?? [:]).merging(options.fields ?? [:]) { $1 }
            submission.details.shownFields = (submission.details.shownFields ?? [:]).merging(
                options.fields?.mapValues { _ in false } ?? [:]
            ) { $1 }
        }
        submission.identify = run.request.identifies
        submission.occasion = run.occasion
        let stored: UploadResult = try await upload(Upload(bytes, as: submission))
        var result: ImportedFile = found.result(stored.isDuplicate ? .duplicate : .imported, id: stored.whistle.id)
        if !stored.isDuplicate, stored.whistle.genre.comparisonKey != submission.details.genre?.comparisonKey {
            result.warnings = [
                "There is no genre '\(submission.details.genre ?? "")' here, so it is \(stored.whistle.genre)."
            ]
        }
        return result
    }
}
