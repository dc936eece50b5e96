import WhistleSystem

/// Decodes a whole file, whatever its name: with libsndfile where that is reliable, and otherwise with ffmpeg.
package struct AudioDecoder {
    /// Called before the first block and after each, with the seconds decoded so far. It throws to stop.
    package typealias Checkpoint = (StreamLayout, Double) throws -> Void

    private let file: File
    private let signature: FileSignature
    private let checkpoint: Checkpoint
    private let ahead: DecodedAhead?
    /// The seconds that sinks are given; nil for all.
    private let part: Range<Double>?
    var name: String { file.name }

    package init(
        _ file: File, ahead: DecodedAhead? = nil, part: Range<Double>? = nil, cancellation: Cancellation? = nil,
        checkpoint: @escaping Checkpoint = { _, _ in }
    ) throws {
        let status: FileStatus = try file.status()
        guard status.kind == .regular else { throw Problem.notAFile(file.name, status.kind) }
        guard status.size > 0 else {
            throw Problem(.emptyFile, "'\(file.name)' is empty.", hint: "Save or copy the recording again.")
        }
        self.file = file
        self.checkpoint = { layout, seconds in
            try cancellation?.check()
            try checkpoint(layout, seconds)
        }
        self.ahead = ahead?.log.soundTracks == [0] ? ahead : nil
        self.part = part?.clamped(to: 0..<Double.infinity)
        signature = try FileSignature(file)
        guard try !CopyProtection.isOn(file, signature) else {
            throw Problem(
                .unreadableAudio, "'\(file.name)' is copy-protected, so only the app that downloaded it can play it.",
                hint: "Use a copy that you have bought or ripped without protection.")
        }
    }

    package func checkPart(isWithin seconds: Double) throws {
        guard let part, min(seconds, part.upperBound) - part.lowerBound < 0.001 else { return }
        throw Problem(
            .invalidInput, "The part is empty. '\(name)' ends at \(TimeSpan.text(seconds)).", hint: "Start it earlier.")
    }

    func tags(besides decoders: Tags.Found) throws -> Tags.Reading {
        try Tags.read(file, as: signature.container, besides: decoders)
    }

    /// Sends every frame to a sink. A second decoder starts from the beginning, so `makeSink` may be called again.
    func decode<Sink: AudioSink>(into makeSink: (StreamLayout) throws -> Sink) throws -> (Sink, DecodeReport) {
        guard let source: SndfileSource = try SndfileSource(file, signature: signature) else {
            if signature.isSomethingElse { throw notAudio }
            // Whether a short one is damaged depends on warnings that only a run of its own can give.
            if let ahead, case let decoded = try decodeWithFFmpeg(from: ahead, into: makeSink), !decoded.1.isIncomplete
            {
                return decoded
            }
            return try decodeWithFFmpeg(into: makeSink)
        }
        var report: DecodeReport = source.report
        let sink: Sink = try pump(source, into: makeSink, report: &report)
        if report.isStoppedAfterPart { return (sink, report) }
        report.isIncomplete = try source.isIncomplete(frames: report.frames)
        // A whole FLAC with an ID3v1 trailer reports the same error as a cut one.
        let broke: Bool = source.hadReadError && !source.isWhole(frames: report.frames)
        let leftUnread: Bool = try source.leftAudioUnread()
        guard report.frames == 0 || broke || leftUnread else { return (sink, report) }
        if ChildProcess.find("ffmpeg") == nil {
            // What came before the break is all there is to have. Unread audio, though, would be lost silently.
            if broke, report.frames > 0, report.isIncomplete { return (sink, report) }
            if report.frames == 0, try file.status().size < 1024 { throw noAudio }
        }
        var (secondSink, second): (Sink, DecodeReport) = try decodeWithFFmpeg(
            pastStatedLength: leftUnread && report.format == "wav", into: makeSink)
        second.isIncomplete =
            try second.isIncomplete || (!second.isStoppedAfterPart && source.isIncomplete(frames: second.frames))
        second.isHighResolution = report.isHighResolution
        second.format = report.format
        return (secondSink, second)
    }

    private func decodeWithFFmpeg<Sink: AudioSink>(
        from ahead: DecodedAhead? = nil, pastStatedLength: Bool = false, into makeSink: (StreamLayout) throws -> Sink
    ) throws -> (Sink, DecodeReport) {
        guard let program: LocalPath = ChildProcess.find("ffmpeg") else {
            throw Problem(
                .missingProgram, "Reading '\(name)' needs ffmpeg, which is not installed.",
                hint: "Install the ffmpeg package (sudo apt install ffmpeg), or export the file as WAV or FLAC.")
        }
        do {
            let source: FFmpegSource =
                try ahead.map(FFmpegSource.started)
                ?? FFmpegSource.started(program, reading: file, pastStatedLength: pastStatedLength)
            var report = DecodeReport(format: signature.container ?? "mp3")
            report.isHighResolution = try source.log().isHighResolution
            let sink: Sink = try pump(source, into: makeSink, report: &report)
            if report.isStoppedAfterPart { return (sink, report) }
            let (tags, log): (Tags.Found, FFmpegLog) = try source.finish()
            report.tags = tags
            report.isIncomplete =
                try signature.statedBytes ?? 0 > file.status().size
                || log.showsLoss(afterDecoding: Double(report.frames) / Double(source.layout.sampleRate))
            guard report.frames > 0 else { throw noAudio }
            return (sink, report)
        } catch let failure as FFmpegSource.Failure {
            throw explain(failure)
        }
    }

    private func pump<Sink: AudioSink>(
        _ source: some AudioSource, into makeSink: (StreamLayout) throws -> Sink, report: inout DecodeReport
    ) throws -> Sink {
        let layout: StreamLayout = source.layout
        try checkpoint(layout, 0)
        let sink: Sink = try makeSink(layout)
        let buffer: UnsafeMutableBufferPointer<Float> = .allocate(capacity: StreamLayout.blockFrames * layout.channels)
        defer { buffer.deallocate() }
        func frame(at seconds: Double) -> Int { Int((min(seconds, 1e9) * Double(layout.sampleRate)).rounded()) }
        let wanted: Range<Int> = frame(at: part?.lowerBound ?? 0)..<frame(at: part?.upperBound ?? .infinity)
        // Headers lie about length, so frames are counted and nothing is allocated from them.
        while !report.isStoppedAfterPart, case let frames = try source.read(into: buffer), frames > 0 {
            let block: UnsafeMutableBufferPointer<Float> = .init(rebasing: buffer[..<(frames * layout.channels)])
            report.spoiledSamples += AudioDecoder.zeroSpoiledSamples(in: block)
            let kept: Range<Int> = (wanted.lowerBound - report.frames..<wanted.upperBound - report.frames)
                .clamped(to: 0..<frames)
            report.frames += frames
            report.isStoppedAfterPart = report.frames > wanted.upperBound
            try checkpoint(layout, Double(report.frames) / Double(layout.sampleRate))
            if kept.isEmpty { continue }
            try sink.take(
                UnsafeBufferPointer(
                    rebasing: block[kept.lowerBound * layout.channels..<kept.upperBound * layout.channels]))
        }
        return sink
    }

    /// One NaN or infinity would abort the process inside the MP3 encoder, and a huge value would soon become one.
    private static func zeroSpoiledSamples(in block: UnsafeMutableBufferPointer<Float>) -> Int {
        let largest: UInt32 = Float(1e12).bitPattern
        // This loop is vectorised, and nearly always the only one.
        var top: UInt32 = 0
        for index in 0..<block.count { top = max(top, block[index].bitPattern & 0x7FFF_FFFF) }
        if top <= largest { return 0 }
        var spoiled: Int32 = 0
        for index in 0..<block.count {
            let isSpoiled: Bool = block[index].bitPattern & 0x7FFF_FFFF > largest
            block[index] = isSpoiled ? 0 : block[index]
            spoiled &+= isSpoiled ? 1 : 0
        }
        return Int(spoiled)
    }

    private func explain(_ failure: FFmpegSource.Failure) -> Problem {
        if failure.log.complains(of: "matches no streams") {
            return Problem(.noSoundTrack, "'\(name)' has no sound track.", hint: "Choose a file with sound in it.")
        }
        if failure.log.complains(of: "moov atom not found") {
            return Problem(
                .unreadableAudio, "'\(name)' is incomplete: the index at its end is missing.",
                hint: "Copy it again from the phone or app that recorded it.")
        }
        guard let container: String = signature.container else { return notAudio }
        return Problem(
            .unreadableAudio, "'\(name)' begins as \(container.uppercased()) but cannot be decoded.",
            hint: "It may be damaged. Copy it again, or export it as WAV, FLAC or MP3.")
    }

    private var notAudio: Problem {
        Problem(
            .unreadableAudio, "'\(name)' is not audio that Whistle can read.",
            hint: "Choose a recording, such as a WAV, FLAC, MP3, M4A, Ogg or WebM file.")
    }

    private var noAudio: Problem {
        Problem(.emptyFile, "'\(name)' has a header but no audio.", hint: "Record or export it again.")
    }
}

extension Problem {
    package static func notAFile(_ name: String, _ kind: FileStatus.Kind) -> Problem {
        kind == .folder
            ? Problem(
                .invalidInput, "'\(name)' is a folder.",
                advice: "Name a file in it, or use \(command: "whistle import").")
            : Problem(.invalidInput, "'\(name)' is a pipe or a device.", hint: "Save the recording to a file first.")
    }
}
