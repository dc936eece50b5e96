extension Library {
    /// Makes a new, private whistle of part of one of the caller's, with its details. The original stays as it is.
    package func savePart(_ part: Range<Double>, of id: Whistle.ID, _ cancellation: Cancellation) throws -> Whistle {
        let original: File = try fetch(Download(id), cancellation).file
        let whistle: Whistle = try run(GetWhistle(id))
        guard let audio: Audio = whistle.audio else { throw Problem.needsPassphrase(id) }
        var conversion = Conversion(format: .flac)
        conversion.part = part
        let trimmed: File = try File.temporary(name: "the part")
        try decoder.convert(original, seconds: audio.seconds, to: conversion, into: trimmed, cancellation: cancellation)
        var details: WhistleDetails = whistle.details
        details.placement = .init(visibility: .private, channel: nil)
        var submission = Submission(details.asChanges)
        let name: String = whistle.origin?.fileName.map { LocalPath($0).stem } ?? id.rawValue
        submission.fileName = "\(name) (part).flac"
        submission.importFolder = whistle.origin?.folder
        submission.importPath = whistle.origin?.path.map {
            ($0.split(separator: "/").dropLast() + ["\(name) (part).flac"]).joined(separator: "/")
        }
        submission.identify = false
        submission.skipDuplicate = true
        let staged: StagedAsset = try StagingArea(in: stagingFolder).stage(trimmed) { _ in try cancellation.check() }
        return try accept(staged, as: submission, name: trimmed.name, cancellation).whistle
    }
}
