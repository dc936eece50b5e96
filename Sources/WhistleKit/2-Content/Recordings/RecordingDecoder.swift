/// All the decoding that a library does. A server puts its own in, to move that work out of its process.
package protocol RecordingDecoder: Sendable {
    /// Measures a recording that is to be stored, and refuses it if it is outside the limits.
    func inspect(_ file: File, limits: Limits, cancellation: Cancellation) throws -> Analysis
    /// `inspect` for several files, which may share some of the work.
    func inspect(_ files: [File], limits: Limits, cancellation: Cancellation) -> [Result<Analysis, any Error>]
    /// `inspect` for a record, of which only the notes, the peaks and the tags are to be kept.
    func inspect(record: File, limits: Limits, cancellation: Cancellation) throws -> Analysis

    /// Only decodes a record, which is enough to know it again.
    func measure(record: File, cancellation: Cancellation) throws -> AudioMeasurement

    /// As much of a recording as a search uses.
    func listen(toQuery file: File, limits: Limits, cancellation: Cancellation) throws -> HeardClip
    /// The same for a stored recording, whose notes are known.
    func peaks(of file: File, cancellation: Cancellation) throws -> Peaks

    /// `seconds` is the recording's length.
    func convert(
        _ file: File, seconds: Double, to conversion: Conversion, into target: File, cancellation: Cancellation)
        throws
}

extension RecordingDecoder {
    package func measure(record: File, cancellation: Cancellation) throws -> AudioMeasurement {
        try AudioDecoder(record: record, cancellation).measure()
    }

    package func listen(toQuery file: File, limits: Limits, cancellation: Cancellation) throws -> HeardClip {
        try HeardClip(file, limits: limits, cancellation)
    }

    package func peaks(of file: File, cancellation: Cancellation) throws -> Peaks {
        try HeardClip(file, tracksPitch: false, cancellation).peaks
    }

    package func inspect(_ files: [File], limits: Limits, cancellation: Cancellation) -> [Result<Analysis, any Error>] {
        files.map { file in Result { try inspect(file, limits: limits, cancellation: cancellation) } }
    }
}

package struct InProcessDecoder: RecordingDecoder {
    package init() {}

    package func inspect(_ file: File, limits: Limits, cancellation: Cancellation) throws -> Analysis {
        try inspect(file, ahead: nil, limits: limits, cancellation)
    }

    package func inspect(_ files: [File], limits: Limits, cancellation: Cancellation) -> [Result<Analysis, any Error>] {
        zip(files, FFmpegBatch.decode(files, cancellation)).map { file, ahead in
            Result { try inspect(file, ahead: ahead, limits: limits, cancellation) }
        }
    }

    package func inspect(record: File, limits: Limits, cancellation: Cancellation) throws -> Analysis {
        let analysis = try Analysis(ofRecord: AudioDecoder(record: record, limits: limits, cancellation))
        try limits.checkWorthKeeping(analysis.audio, name: record.name)
        return analysis
    }

    private func inspect(_ file: File, ahead: DecodedAhead?, limits: Limits, _ cancellation: Cancellation) throws
        -> Analysis
    {
        // Checked as it goes, since a tiny file can hold hours.
        let decoder: AudioDecoder = try AudioDecoder(file, ahead: ahead, cancellation: cancellation) {
            layout, seconds in
            try limits.check(layout, secondsSoFar: seconds, of: file.name)
        }
        let analysis = try Analysis(decoder)
        try limits.checkWorthKeeping(analysis.audio, name: file.name)
        return analysis
    }

    package func convert(
        _ file: File, seconds: Double, to conversion: Conversion, into target: File, cancellation: Cancellation
    ) throws {
        try AudioDecoder(file, part: conversion.part, cancellation: cancellation).convert(
            to: conversion.format, levelled: conversion.isLevelled, into: target)
    }
}

extension AudioDecoder {
    fileprivate init(record: File, limits: Limits? = nil, _ cancellation: Cancellation) throws {
        try self.init(record, cancellation: cancellation) { layout, seconds in
            try limits?.check(layout, secondsSoFar: seconds, of: record.name)
            guard seconds > Melody.mostSeconds else { return }
            throw Problem(
                .tooLong, "'\(record.name)' is longer than a tune can be, \(TimeSpan.text(Melody.mostSeconds)).",
                hint: "Split it into its songs.")
        }
    }
}

extension Library {
    /// The whole melody of a recording that is not kept.
    package func notes(in staged: StagedAsset, name: String, _ cancellation: Cancellation) throws -> [Note] {
        try decoder.inspect(File(staged.path).named(name), limits: options.limits, cancellation: cancellation).melody
            .notes
    }

    package func listen(toQuery staged: StagedAsset, name: String, _ cancellation: Cancellation) throws -> HeardClip {
        try decoder.listen(toQuery: File(staged.path).named(name), limits: options.limits, cancellation: cancellation)
    }
}
