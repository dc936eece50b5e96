import FoundationEssentials

/// Something found in a folder that is being imported, and the outcomes that it can have.
package struct FoundFile: Sendable {
    /// As the caller would write it.
    package let path: LocalPath
    /// The imported folder, from the root.
    let folder: LocalPath
    let relativePath: LocalPath
    package var size: Int = 0
    /// Stands for a regular file's whole path, size and times. It is 0 for anything else.
    var stamp: Int = 0
    /// Whether the caller named this very file, and not a folder that holds it.
    var isNamed: Bool = false
    /// Set when it is clear without opening it that it cannot be imported.
    package var verdict: ImportedFile?
    var notes: FileNotes?

    var wholePath: LocalPath { folder / relativePath }

    package static let mendedWarning: String = "The library's copy was damaged, and has been mended from this file."

    package func result(_ outcome: ImportedFile.Outcome, id: Whistle.ID? = nil, reason: String? = nil) -> ImportedFile {
        ImportedFile(path: path.description, outcome: outcome, id: id, reason: reason)
    }

    package var deletedBefore: ImportedFile {
        result(.skipped, reason: "You deleted it after an earlier import. Use --again to bring it back.")
    }

    /// For a dry run, in which the earlier file has no ID.
    package var repeated: ImportedFile { result(.duplicate, reason: "It is the same as an earlier file.") }

    func outOfReach(_ outcome: ImportedFile.Outcome, _ advice: String) -> ImportedFile {
        var file: ImportedFile = result(outcome, reason: advice)
        file.outOfReach = true
        return file
    }

    /// A recording that is refused has failed, and anything else is skipped.
    package func refused(_ problem: Problem, _ signature: FileSignature) -> ImportedFile {
        // What decoded and was then refused is audio, whatever its name.
        let isAudio: Bool =
            [.silent, .tooShort, .tooLong].contains(problem.code)
            || (problem.code == .noSoundTrack
                ? FileSignature.isAudio(fileExtension: path.fileExtension)
                : signature.claimsMedia(fileExtension: path.fileExtension))
        // Some placeholders have no bytes, and some have their full size in zeros.
        let isBlank: Bool =
            [.emptyFile, .unreadableAudio].contains(problem.code) && signature.head.allSatisfy { $0 == 0 }
        if let advice: String = OutOfReach.advice(for: path, starting: signature.head, isEmpty: isBlank) {
            return outOfReach(isAudio ? .failed : .skipped, isBlank ? "\(problem.message) \(advice)" : advice)
        }
        return isAudio
            ? result(.failed, reason: problem.description)
            : result(.skipped, reason: problem.code == .system ? problem.message : "It is not a recording.")
    }

    package func submission(in run: ImportRun, modified: Date) -> Submission {
        var submission = Submission(run.request.details)
        submission.notes = notes?.cells
        submission.fileName = path.name
        submission.modifiedAt = modified
        submission.importFolder = folder.description
        submission.importPath = relativePath.description
        submission.identify = run.request.identifies
        submission.skipDuplicate = true
        submission.occasion = run.occasion
        return submission
    }
}
